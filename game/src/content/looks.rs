use glam::Vec3;
use waystone_proto::content as schema;

use super::check::At;

const MAX_LOOKS: usize = 256;

/// Red, green, blue and alpha, in sRGB.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|d| d.chars().all(|c| c.is_ascii_hexdigit()))?;
        let value = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Self((value << 8 | 0xff).to_be_bytes())),
            8 => Some(Self(value.to_be_bytes())),
            _ => None,
        }
    }
}

/// How a land is lit and coloured. The schema documents each field.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Look {
    pub name: String,
    pub sky: Colour,
    pub fog_near: f32,
    pub fog_far: f32,
    /// Of unit length.
    pub sun: Vec3,
    pub sunlight: Colour,
    pub ambient: Colour,
    pub sand: Colour,
    pub grass: Colour,
    pub rock: Colour,
    pub snow: Colour,
    pub sea: Colour,
    pub tree_tint: Colour,
    pub snow_glow: f32,
    pub sea_glow: f32,
}

pub(super) fn check(raw: &schema::Looks, at: &At<'_>) -> Vec<Look> {
    let mut looks: Vec<Look> = Vec::new();
    for (at, raw) in at.each("look", &raw.look, MAX_LOOKS) {
        if raw.fog_far <= raw.fog_near {
            at.flaw("fog_far", "fog_far must be beyond fog_near");
        }
        let sun = raw.sun.and_then(|sun| Vec3::new(sun.x, sun.y, sun.z).try_normalize());
        if sun.is_none() {
            at.flaw("sun", "sun must be a direction, such as { x: 1 y: 0.5 z: 0 }");
        }
        looks.push(Look {
            name: at.name(&raw.name, looks.iter().map(|look| &look.name)),
            sky: at.colour("sky", &raw.sky),
            fog_near: at.within("fog_near", raw.fog_near, 0.0..=500.0),
            fog_far: at.within("fog_far", raw.fog_far, 0.0..=500.0),
            sun: sun.unwrap_or_default(),
            sunlight: at.colour("sunlight", &raw.sunlight),
            ambient: at.colour("ambient", &raw.ambient),
            sand: at.colour("sand", &raw.sand),
            grass: at.colour("grass", &raw.grass),
            rock: at.colour("rock", &raw.rock),
            snow: at.colour("snow", &raw.snow),
            sea: at.colour("sea", &raw.sea),
            tree_tint: at.colour("tree_tint", &raw.tree_tint),
            snow_glow: at.within("snow_glow", raw.snow_glow, 0.0..=1.0),
            sea_glow: at.within("sea_glow", raw.sea_glow, 0.0..=1.0),
        });
    }
    looks
}
