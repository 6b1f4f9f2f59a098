use crate::v1::Refusal;

/// Why the gateway refused a call: a kind for programs and a sentence for the player.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refused {
    pub kind: Refusal,
    pub message: String,
    /// In the queue for a full land, from 1.
    pub position: Option<u32>,
    /// The character's land is down or full, and asking for the first land would not help.
    pub has_no_way_home: bool,
    /// The caller named something that does not exist, so this is no fault of the cluster's.
    pub is_not_found: bool,
}

impl Refused {
    /// The keys of a gRPC status's metadata.
    pub const KIND_KEY: &str = "waystone-refusal";
    pub const POSITION_KEY: &str = "waystone-queue-position";
    pub const FIRST_LAND_KEY: &str = "waystone-first-land";

    /// `None` if the status came from the network and not from a gateway.
    pub fn from_metadata(
        message: &str,
        is_not_found: bool,
        value: impl Fn(&str) -> Option<String>,
    ) -> Option<Self> {
        Some(Self {
            kind: Refusal::from_str_name(&value(Self::KIND_KEY)?).unwrap_or_default(),
            message: message.to_owned(),
            position: value(Self::POSITION_KEY).and_then(|position| position.parse().ok()),
            has_no_way_home: value(Self::FIRST_LAND_KEY).is_some(),
            is_not_found,
        })
    }

    pub fn new(kind: Refusal, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { kind, message, position: None, has_no_way_home: false, is_not_found: false }
    }
}
