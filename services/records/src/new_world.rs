//! Whether a world that does not exist may be made.

use waystone_proto::{near_miss, same_name};

/// How surely an operator has said that a world is meant to be new. Players see every world,
/// so a slip of the keyboard must not make one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NewWorld {
    /// Only a cluster's first world is made.
    Unsaid,
    /// It is made unless its name is nearly that of another.
    Implied,
    Wanted,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no world called {name:?}; {advice}. To make it, add --new-world")]
pub struct UnknownWorld {
    name: String,
    advice: String,
}

impl NewWorld {
    pub fn check(self, name: &str, existing: &[String]) -> Result<(), UnknownWorld> {
        let is_known = existing.iter().any(|world| same_name(world, name));
        if self == Self::Wanted || existing.is_empty() || is_known {
            return Ok(());
        }
        let advice = match near_miss(name, existing) {
            Some(meant) => format!("{meant} is probably meant"),
            None if self == Self::Implied => return Ok(()),
            None => format!("this cluster has {}", existing.join(", ")),
        };
        Err(UnknownWorld { name: name.to_owned(), advice })
    }
}
