use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Quality {
    Low,
    Medium,
    High,
}

/// What a quality stands for.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    /// The land is drawn at most this tall, and stretched to the window.
    pub(crate) most_rows: u32,
    /// Anti-aliasing, bloom, and lamplight for each pixel and not each vertex.
    pub(crate) is_rich: bool,
    /// The side of the shadow map, or 0 for none.
    pub(crate) shadow_texels: u32,
    pub(crate) shadow_reach_m: f32,
    pub(crate) undergrowth_m: f32,
    /// Fog that ends further away than this is moved nearer.
    pub(crate) furthest_m: f32,
}

impl Quality {
    pub(crate) const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub(crate) fn detail(self) -> Detail {
        let (most_rows, shadow_texels, shadow_reach_m, undergrowth_m, furthest_m) = match self {
            Self::Low => (480, 0, 0.0, 18.0, 90.0),
            Self::Medium => (1440, 2048, 44.0, 36.0, 500.0),
            Self::High => (4320, 4096, 72.0, 58.0, 500.0),
        };
        let is_rich = self != Self::Low;
        Detail { most_rows, is_rich, shadow_texels, shadow_reach_m, undergrowth_m, furthest_m }
    }
}

impl FromStr for Quality {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_it = |quality: &Self| format!("{quality:?}").eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_it).ok_or("expected low, medium or high")
    }
}

impl TryFrom<String> for Quality {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
