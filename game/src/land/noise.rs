//! Seeded noise from integer hashes and basic arithmetic.
//!
//! Stored positions depend on every island staying as it is, on every platform and in every
//! release. A noise crate promises neither, so these few lines are ours.

use glam::Vec2;
use waystone_proto::content::Range;

#[derive(Clone, Copy)]
pub(super) struct Noise(u64);

impl Noise {
    /// Each `purpose` gives noise unrelated to the others'.
    pub(super) fn new(seed: u64, purpose: u64) -> Self {
        Self(mix(mix(seed) ^ purpose))
    }

    /// From 0 to 1, unrelated to its neighbours.
    pub(super) fn white(self, x: i32, z: i32) -> f32 {
        let point = u64::from(x.cast_unsigned()) << 32 | u64::from(z.cast_unsigned());
        (mix(self.0 ^ point) >> 40) as f32 / (1 << 24) as f32
    }

    /// From -1 to 1, with features about `size` across and finer ones laid over them.
    pub(super) fn rolling(self, at: Vec2, size: f32, octaves: u64) -> f32 {
        let (mut sum, mut total, mut weight, mut at) = (0.0, 0.0, 1.0, at / size);
        for octave in 0..octaves {
            sum += weight * Self::new(self.0, octave).smooth(at);
            total += weight;
            weight *= 0.5;
            // Turning each octave hides the grid.
            at = Vec2::new(1.6 * at.x - 1.2 * at.y + 0.37, 1.2 * at.x + 1.6 * at.y + 0.71);
        }
        2.0 * sum / total - 1.0
    }

    fn smooth(self, at: Vec2) -> f32 {
        let (x, z) = (at.x.floor() as i32, at.y.floor() as i32);
        let (u, v) = (ease(0.0, 1.0, at.x - x as f32), ease(0.0, 1.0, at.y - z as f32));
        let row = |z| lerp(self.white(x, z), self.white(x + 1, z), u);
        lerp(row(z), row(z + 1), v)
    }
}

/// A seeded stream of rolls.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(1);
        lerp(low, high, Noise(self.0).white(0, 0))
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(1);
        mix(self.0)
    }

    /// Either end may come up.
    pub(crate) fn within(&mut self, Range { from, to }: Range) -> u32 {
        (from + self.between(0.0, (to - from + 1) as f32) as u32).min(to)
    }

    pub(crate) fn direction(&mut self) -> Vec2 {
        crate::heading(waystone_proto::Yaw(self.between(0.0, 65535.0) as u16))
    }
}

/// The SplitMix64 finaliser.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

pub(super) fn lerp(from: f32, to: f32, part: f32) -> f32 {
    from + (to - from) * part
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
pub(super) fn ease(low: f32, high: f32, value: f32) -> f32 {
    let t = ((value - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
