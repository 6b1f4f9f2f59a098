use std::fmt;

use sha2::{Digest as _, Sha256};

use crate::CharacterId;

pub type Digest = [u8; 32];

/// SHA-256. Tickets and sessions are random, so a fast hash is enough to store them by.
pub fn digest(bytes: &[u8]) -> Digest {
    Sha256::digest(bytes).into()
}

/// Admits one character to one zone, once. It names the character, so that a zone can put the
/// claim in line with that character's other writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ticket {
    character: CharacterId,
    secret: [u8; 24],
}

impl Ticket {
    pub fn new(character: CharacterId, secret: [u8; 24]) -> Self {
        Self { character, secret }
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (character, secret) = bytes.split_first_chunk()?;
        Some(Self::new(CharacterId(i64::from_be_bytes(*character)), secret.try_into().ok()?))
    }

    pub fn to_bytes(self) -> Vec<u8> {
        [&self.character.0.to_be_bytes()[..], &self.secret].concat()
    }

    pub fn character(self) -> CharacterId {
        self.character
    }

    pub fn hash(self) -> Digest {
        digest(&self.to_bytes())
    }
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ticket").field("character", &self.character).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_is_exactly_32_bytes() {
        let ticket = Ticket::new(CharacterId(7), [9; 24]);
        let bytes = ticket.to_bytes();
        assert_eq!(Ticket::from_bytes(&bytes), Some(ticket));
        assert_eq!(Ticket::from_bytes(&bytes[..31]), None);
        assert_eq!(Ticket::from_bytes(&[0; 33]), None);
    }

    #[test]
    fn debug_output_keeps_the_secret() {
        assert!(!format!("{:?}", Ticket::new(CharacterId(7), [99; 24])).contains("99"));
    }
}
