use std::f32::consts::TAU;

use crate::limits::{MOVING_HOLD, STANDING_HOLD};

/// A direction, 65536 to a turn. Every bit pattern is a direction, so none can be NaN.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Yaw(pub u16);

impl Yaw {
    pub const NORTH: Self = Self(1 << 15);
    const STEP: f32 = TAU / 65536.0;

    pub fn from_radians(radians: f32) -> Self {
        // The second cast wraps, as angles do.
        Self((radians / Self::STEP).round() as i64 as u16)
    }

    pub fn radians(self) -> f32 {
        f32::from(self.0) * Self::STEP
    }

    /// Part of the way to `other`, by the shorter side.
    pub fn lerp(self, other: Self, part: f32) -> Self {
        let turn = f32::from(other.0.wrapping_sub(self.0).cast_signed());
        Self(self.0.wrapping_add_signed((turn * part) as i16))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Gait {
    #[default]
    Stand,
    Walk,
    Run,
}

/// What a player intends for one tick. It has no speed, distance or time: those are the zone's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Input {
    pub gait: Gait,
    /// Ignored while standing.
    pub yaw: Yaw,
    pub attack: bool,
    /// Towards `yaw`, or while standing, backwards.
    pub dodge: bool,
}

impl Input {
    pub const ATTACK: Self = Self { gait: Gait::Stand, yaw: Yaw(0), attack: true, dodge: false };

    pub const fn moving(gait: Gait, yaw: Yaw) -> Self {
        Self { gait, yaw, attack: false, dodge: false }
    }

    /// For how many ticks a zone may assume it again. It never assumes a blow or a dodge.
    pub fn longest_hold(self) -> u32 {
        match self.gait {
            _ if self.attack || self.dodge => 0,
            Gait::Stand => STANDING_HOLD,
            Gait::Walk | Gait::Run => MOVING_HOLD,
        }
    }

    pub fn pack(self) -> u32 {
        u32::from(self.yaw.0)
            | (self.gait as u32) << 16
            | u32::from(self.attack) << 18
            | u32::from(self.dodge) << 19
    }

    pub fn unpack(bits: u32) -> Self {
        let gait = match bits >> 16 & 0b11 {
            1 => Gait::Walk,
            2 => Gait::Run,
            _ => Gait::Stand,
        };
        Self {
            gait,
            yaw: Yaw(bits as u16),
            attack: bits >> 18 & 1 == 1,
            dodge: bits >> 19 & 1 == 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_bits_are_an_input_that_survives_packing(bits: u32) {
            let input = Input::unpack(bits);
            prop_assert!(input.yaw.radians().is_finite());
            prop_assert_eq!(Input::unpack(input.pack()), input);
        }

        #[test]
        fn a_yaw_survives_being_saved_as_radians(yaw: u16) {
            prop_assert_eq!(Yaw::from_radians(Yaw(yaw).radians()), Yaw(yaw));
        }
    }

    #[test]
    fn turning_takes_the_shorter_side() {
        assert_eq!(Yaw(65000).lerp(Yaw(1464), 0.5), Yaw(464));
        assert_eq!(Yaw::from_radians(-TAU / 4.0), Yaw(49152));
    }
}
