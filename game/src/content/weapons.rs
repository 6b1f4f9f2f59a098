//! Weapons, and the parts of a blow that skills share with them. The schema documents each field.

use waystone_proto::{ItemId, content as schema};

use super::{Colour, Effect, EffectId, check::At};

const MAX_DAMAGE: u32 = 10_000;

#[derive(Debug, Clone, Copy, Default)]
pub struct Weapon {
    pub item: ItemId,
    pub reach: f32,
    pub swing_ms: u32,
    /// From 1 to `swing_ms`.
    pub hit_at_ms: u32,
    pub impact: EffectId,
    pub blow: Blow,
}

/// What a weapon or a skill does to a foe.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Blow {
    pub damage: Damage,
    pub projectile: Option<Projectile>,
    pub blast: f32,
    pub poison: Option<Lingering>,
    pub burn: Option<Lingering>,
    /// The share of speed that is left, and for how many ticks.
    pub slow: Option<(f32, u32)>,
    pub push: f32,
    pub stun_ticks: u32,
}

pub type Damage = schema::Damage;
pub type Lingering = schema::Lingering;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Projectile {
    pub speed: f32,
    pub gravity: f32,
    pub returns: bool,
    pub radius: f32,
    pub colour: Colour,
}

impl Blow {
    /// With its damage, poison and burning multiplied.
    #[must_use]
    pub fn times(self, factor: f32) -> Self {
        let times = |amount: u32| (amount as f32 * factor).round() as u32;
        let dose = |dose: Lingering| Lingering { per_second: times(dose.per_second), ..dose };
        let Damage { physical, magical, poison } = self.damage;
        let [physical, magical, poison] = [physical, magical, poison].map(times);
        Self {
            damage: Damage { physical, magical, poison },
            poison: self.poison.map(dose),
            burn: self.burn.map(dose),
            ..self
        }
    }
}

pub(super) fn check(item: ItemId, raw: &schema::Weapon, effects: &[Effect], at: &At<'_>) -> Weapon {
    if raw.hit_at > raw.swing && raw.swing > 0.0 {
        at.flaw(
            "hit_at",
            format!("the hit at {} s comes after the swing's end at {} s", raw.hit_at, raw.swing),
        );
    }
    let impact_name = format!("{} impact", raw.material.trim());
    let impact = EffectId::of(&impact_name);
    if raw.material.is_empty() {
        at.flaw("material", "material is missing");
    } else if effects.iter().all(|effect| effect.id != impact) {
        at.against("effects")
            .flaw("material", format!("effects.txtpb has no effect called {impact_name:?}"));
    }
    let milliseconds = |field, seconds, least| {
        (at.within(field, seconds, least..=60.0) * 1000.0f32).round() as u32
    };
    Weapon {
        item,
        reach: at.within("reach", raw.reach, 0.5..=40.0),
        swing_ms: milliseconds("swing", raw.swing, 0.2),
        hit_at_ms: milliseconds("hit_at", raw.hit_at, 0.05),
        impact,
        blow: check_blow(raw, at),
    }
}

pub(super) fn check_blow(raw: &schema::Weapon, at: &At<'_>) -> Blow {
    let (damage, in_damage) = (raw.damage.unwrap_or_default(), at.inside("damage", 0));
    for (kind, amount) in
        [("physical", damage.physical), ("magical", damage.magical), ("poison", damage.poison)]
    {
        in_damage.within(kind, amount, 0..=MAX_DAMAGE);
    }
    let lingering = |field, raw: Lingering| {
        let at = at.inside(field, 0);
        at.within("per_second", raw.per_second, 1..=MAX_DAMAGE);
        at.within("seconds", raw.seconds, 1..=600);
        raw
    };
    let in_slow = at.inside("slow", 0);
    Blow {
        damage,
        projectile: raw
            .projectile
            .as_ref()
            .map(|raw| check_projectile(raw, &at.inside("projectile", 0))),
        blast: at.within("blast", raw.blast, 0.0..=10.0),
        poison: raw.poison.map(|raw| lingering("poison", raw)),
        burn: raw.burn.map(|raw| lingering("burn", raw)),
        slow: raw.slow.map(|raw| {
            (
                in_slow.within("to", raw.to, 0.1..=1.0),
                in_slow.ticks("seconds", raw.seconds, 0.05..=600.0),
            )
        }),
        push: at.within("push", raw.push, 0.0..=4.0),
        stun_ticks: at.ticks("stun", raw.stun, 0.0..=10.0),
    }
}

fn check_projectile(raw: &schema::Projectile, at: &At<'_>) -> Projectile {
    Projectile {
        speed: at.within("speed", raw.speed, 4.0..=300.0),
        gravity: at.within("gravity", raw.gravity, 0.0..=30.0),
        returns: raw.returns,
        radius: at.within("radius", raw.radius, 0.01..=1.0),
        colour: at.colour("colour", &raw.colour),
    }
}
