//! The snapshot datagram: a protobuf head, then units packed at a fixed size.
//!
//! An entry asserts a unit's whole state and its course, and holds until the next one.

use bitflags::bitflags;
use bytes::{Buf, BufMut, Bytes, BytesMut};
use prost::Message;

use crate::{
    UnitId, Yaw,
    v1::{Sighting, Sightings, SnapshotHead},
};

pub const UNIT_BYTES: usize = 16;
/// Positions travel as 16 bits, which at this scale span a 512 m island.
const STEPS_PER_METRE: f32 = 128.0;
/// Strides travel as 12 bits, which at this scale reach 10 m a second. With 8, rounding alone took
/// a runner off course every few seconds.
const STRIDE_STEPS_PER_METRE: f32 = 4096.0;
const STRIDE_BITS: u32 = 12;
const STRIDE_ZERO: f32 = 2048.0;

pub type PackedUnit = [u8; UNIT_BYTES];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Motion {
    #[default]
    Idle,
    Walk,
    Run,
    Attack,
    Dead,
    /// A dodge or a charge.
    Dash,
    Cast,
}

impl Motion {
    pub fn from_code(code: u32) -> Self {
        match code {
            1 => Self::Walk,
            2 => Self::Run,
            3 => Self::Attack,
            4 => Self::Dead,
            5 => Self::Dash,
            6 => Self::Cast,
            _ => Self::Idle,
        }
    }
}

bitflags! {
    /// Which status effects show on a unit.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Afflictions: u8 {
        const POISONED = 1;
        const BURNING = 2;
        const SLOWED = 4;
        const STUNNED = 8;
        const SHIELDED = 16;
    }
}

impl Afflictions {
    /// As the console prints them.
    pub fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_lowercase())
    }
}

/// A unit's full health, which says how its health is packed into an entry's 16 bits.
///
/// Up to 65,535 a step is one point. Above that, a step is the fewest points that make it fit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HealthScale(pub u32);

impl HealthScale {
    /// Rounded up, so that only the dead have none.
    pub fn steps(self, health: u32) -> u16 {
        health.min(self.0).div_ceil(self.step()) as u16
    }

    pub fn health(self, steps: u16) -> u32 {
        u32::from(steps).saturating_mul(self.step()).min(self.0)
    }

    fn step(self) -> u32 {
        self.0.div_ceil(u16::MAX.into()).max(1)
    }
}

impl Sighting {
    pub fn health_scale(&self) -> HealthScale {
        HealthScale(self.full_health.unwrap_or(self.max_health).max(1))
    }
}

/// What others see of a unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct UnitState {
    pub id: UnitId,
    pub x: f32,
    pub z: f32,
    /// How far it goes each tick, in x and z.
    pub stride: [f32; 2],
    pub yaw: Yaw,
    pub motion: Motion,
    pub afflictions: Afflictions,
    /// See [`HealthScale`].
    pub health_steps: u16,
    /// How far through its swing it is, in 256ths.
    pub swing: u8,
}

impl UnitState {
    /// Where both ends take it to be, for as long as nothing more is said.
    pub fn after(self, ticks: f32) -> Self {
        Self { x: self.x + self.stride[0] * ticks, z: self.z + self.stride[1] * ticks, ..self }
    }

    pub fn pack(&self) -> PackedUnit {
        let mut packed = [0; UNIT_BYTES];
        let mut out = &mut packed[..];
        out.put_u32_le(self.id.0);
        out.put_i16_le((self.x * STEPS_PER_METRE).round() as i16);
        out.put_i16_le((self.z * STEPS_PER_METRE).round() as i16);
        let [x, z] = self.stride.map(|stride| {
            ((stride * STRIDE_STEPS_PER_METRE + STRIDE_ZERO).round() as u64)
                .min((1 << STRIDE_BITS) - 1)
        });
        out.put_uint_le(x | z << STRIDE_BITS, 3);
        out.put_u8((self.yaw.0.wrapping_add(128) >> 8) as u8);
        out.put_u8(self.motion as u8 | self.afflictions.bits() << 3);
        out.put_u16_le(self.health_steps);
        out.put_u8(self.swing);
        packed
    }

    pub fn unpack(packed: &PackedUnit) -> Self {
        let mut bytes = &packed[..];
        Self {
            id: UnitId(bytes.get_u32_le()),
            x: f32::from(bytes.get_i16_le()) / STEPS_PER_METRE,
            z: f32::from(bytes.get_i16_le()) / STEPS_PER_METRE,
            stride: unpack_stride(bytes.get_uint_le(3)),
            yaw: Yaw(u16::from(bytes.get_u8()) << 8),
            motion: Motion::from_code((bytes[0] & 0b111).into()),
            afflictions: Afflictions::from_bits_truncate(bytes.get_u8() >> 3),
            health_steps: bytes.get_u16_le(),
            swing: bytes.get_u8(),
        }
    }
}

fn unpack_stride(bits: u64) -> [f32; 2] {
    [bits % (1 << STRIDE_BITS), bits >> STRIDE_BITS]
        .map(|steps| (steps as f32 - STRIDE_ZERO) / STRIDE_STEPS_PER_METRE)
}

pub fn id_of(packed: &PackedUnit) -> UnitId {
    UnitId((&packed[..]).get_u32_le())
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed snapshot")]
pub struct Malformed;

/// How many units fit after `head` in a datagram of `limit` bytes.
pub fn room_for_units(head: &SnapshotHead, limit: usize) -> usize {
    limit.saturating_sub(head_bytes(head)) / UNIT_BYTES
}

/// Cuts datagrams from one buffer, which it uses again once they have all been sent.
#[derive(Default)]
pub struct Encoder(BytesMut);

impl Encoder {
    /// A datagram that waits on a congested path keeps this much alive.
    const BUFFER_BYTES: usize = 16 << 10;

    pub fn encode(&mut self, head: &SnapshotHead, units: &[PackedUnit]) -> Bytes {
        let length = head_bytes(head) + size_of_val(units);
        if self.0.capacity() < length {
            self.0.reserve(length.max(Self::BUFFER_BYTES));
        }
        head.encode_length_delimited(&mut self.0).expect("the buffer grows");
        self.0.extend_from_slice(units.as_flattened());
        self.0.split().freeze()
    }
}

fn head_bytes(head: &SnapshotHead) -> usize {
    let length = head.encoded_len();
    prost::length_delimiter_len(length) + length
}

pub fn decode(mut datagram: &[u8]) -> Result<(SnapshotHead, &[PackedUnit]), Malformed> {
    let head = SnapshotHead::decode_length_delimited(&mut datagram).map_err(|_| Malformed)?;
    match datagram.as_chunks() {
        (units, []) => Ok((head, units)),
        _ => Err(Malformed),
    }
}

impl Sightings {
    /// As far as they can be read.
    pub fn appeared(&self) -> impl Iterator<Item = (Sighting, &PackedUnit)> {
        let mut unread = &self.appeared[..];
        let states = self.states.as_chunks().0.iter();
        states.map_while(move |state| {
            Some((Sighting::decode_length_delimited(&mut unread).ok()?, state))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_unit_arrives_within_four_millimetres(x in -255.9f32..255.9, z in -255.9f32..255.9) {
            let sent = UnitState {
                id: UnitId(9), x, z, stride: [0.125, -0.5], yaw: Yaw::NORTH, motion: Motion::Dead,
                afflictions: Afflictions::all(), health_steps: 60_000, swing: 200,
            };
            let got = UnitState::unpack(&sent.pack());
            prop_assert!((got.x - x).abs() < 0.004 && (got.z - z).abs() < 0.004);
            prop_assert_eq!(UnitState { x, z, ..got }, sent);
        }

        #[test]
        fn health_is_exact_up_to_65_535_and_above_that_never_looks_dead_or_overfull(
            full in prop_oneof![1..=65_535u32, 65_536..=u32::MAX], lost: u32,
        ) {
            let (scale, health) = (HealthScale(full), full - lost % full);
            let shown = scale.health(scale.steps(health));
            prop_assert!((health..=full).contains(&shown) && shown - health <= (full - 1) / 65_535);
            prop_assert_eq!((scale.steps(0), scale.health(scale.steps(full))), (0, full));
        }

        #[test]
        fn a_full_snapshot_keeps_to_its_limit(tick: u32, limit in 100usize..1200) {
            let head = SnapshotHead { tick, ..Default::default() };
            let units = vec![[1; UNIT_BYTES]; room_for_units(&head, limit)];
            let datagram = Encoder::default().encode(&head, &units);
            prop_assert!(datagram.len() <= limit && datagram.len() + UNIT_BYTES > limit);
            let (got, got_units) = decode(&datagram).unwrap();
            prop_assert_eq!((got, got_units.len()), (head, units.len()));
        }

        #[test]
        fn any_bytes_decode_to_finite_units_or_are_refused(bytes: Vec<u8>) {
            if let Ok((_, units)) = decode(&bytes) {
                prop_assert!(units.iter().map(UnitState::unpack).all(|unit| unit.x.is_finite() && unit.z.is_finite()));
            }
        }
    }

    #[test]
    fn a_cut_off_unit_is_refused() {
        let datagram = Encoder::default().encode(&SnapshotHead::default(), &[[1; UNIT_BYTES]]);
        assert!(decode(&datagram[..datagram.len() - 1]).is_err());
    }
}
