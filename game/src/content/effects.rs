use waystone_proto::{content as schema, digest};

use super::{Colour, check::At};

const MAX_EFFECTS: usize = 1024;

/// A hash of the effect's name, so that no other entry in the catalogue can change it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct EffectId(pub u32);

impl EffectId {
    pub fn of(name: &str) -> Self {
        let [a, b, c, d, ..] = digest(name.trim().to_lowercase().as_bytes());
        Self(u32::from_be_bytes([a, b, c, d]))
    }
}

/// A burst of sparks.
#[derive(Debug, Clone)]
pub struct Effect {
    pub id: EffectId,
    pub name: String,
    pub colour: Colour,
    pub sparks: u32,
    pub spread: f32,
}

pub(super) fn check(raw: &schema::Effects, at: &At<'_>) -> Vec<Effect> {
    let mut effects: Vec<Effect> = Vec::new();
    for (at, raw) in at.each("effect", &raw.effect, MAX_EFFECTS) {
        let id = EffectId::of(&raw.name);
        if let Some(other) = effects.iter().find(|other| other.id == id) {
            at.flaw("name", format!("{:?} already has this name's id; choose another", other.name));
        }
        effects.push(Effect {
            id,
            name: at.name(&raw.name, [].iter()),
            colour: at.colour("colour", &raw.colour),
            sparks: at.within("sparks", raw.sparks, 0..=100),
            spread: at.within("spread", raw.spread, 0.0..=10.0),
        });
    }
    effects
}
