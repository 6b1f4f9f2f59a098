//! What a player's figure looks like under its gear. Players call this their looks; a
//! `content::Look` is a land's.

use std::fmt;

use waystone_proto::{
    CharacterId,
    v1::{Denial, Sheet},
};

use crate::{
    sheet,
    transaction::{Step, Transaction},
};

/// Set in every packed appearance, so that none is 0, which means that none was chosen.
const CHOSEN: u64 = 1;
const BITS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Build,
    Skin,
    Hair,
    Beard,
    HairColour,
    Cloak,
    Tunic,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub name: &'static str,
    /// In sRGB, for a feature that is a colour.
    pub rgb: Option<u32>,
}

const fn shape(name: &'static str) -> Choice {
    Choice { name, rgb: None }
}

const fn colour(name: &'static str, rgb: u32) -> Choice {
    Choice { name, rgb: Some(rgb) }
}

// A choice is stored by its place in its list, so a list may only grow at its end, up to 16.
const BUILDS: &[Choice] =
    &[shape("medium"), shape("slight"), shape("broad"), shape("tall"), shape("stocky")];
const SKINS: &[Choice] = &[
    colour("pale", 0xf8dcc4),
    colour("fair", 0xf0bd94),
    colour("golden", 0xe2b078),
    colour("olive", 0xc9a070),
    colour("tan", 0xc08458),
    colour("bronze", 0xa56a42),
    colour("brown", 0x855234),
    colour("dark", 0x603c2a),
];
const HAIRS: &[Choice] = &[
    shape("short"),
    shape("long"),
    shape("ponytail"),
    shape("bun"),
    shape("braids"),
    shape("curls"),
    shape("crest"),
    shape("none"),
];
const BEARDS: &[Choice] = &[shape("none"), shape("moustache"), shape("short"), shape("long")];
const HAIR_COLOURS: &[Choice] = &[
    colour("black", 0x2a2428),
    colour("brown", 0x74421f),
    colour("auburn", 0x94381e),
    colour("ginger", 0xd9702a),
    colour("blond", 0xe8c468),
    colour("grey", 0x9a9aa0),
    colour("white", 0xeeeae2),
    colour("blue", 0x3a6ad0),
    colour("green", 0x3f9a58),
    colour("pink", 0xe86aa0),
];
const CLOTHS: &[Choice] = &[
    colour("red", 0xc8433a),
    colour("blue", 0x3f78c8),
    colour("teal", 0x2f9a9a),
    colour("gold", 0xe0a030),
    colour("violet", 0x8a56b8),
    colour("rose", 0xb83a66),
    colour("orange", 0xe0742e),
    colour("indigo", 0x4f5fb0),
    colour("green", 0x4c8a44),
    colour("slate", 0x6f7a8a),
    colour("brown", 0x8a5c34),
    colour("black", 0x3a3844),
    colour("white", 0xe8e2d4),
];

impl Feature {
    pub const ALL: [Self; 7] = [
        Self::Build,
        Self::Skin,
        Self::Hair,
        Self::Beard,
        Self::HairColour,
        Self::Cloak,
        Self::Tunic,
    ];

    pub fn name(self) -> &'static str {
        ["build", "skin", "hair", "beard", "hair colour", "cloak", "tunic"][self as usize]
    }

    pub fn choices(self) -> &'static [Choice] {
        [BUILDS, SKINS, HAIRS, BEARDS, HAIR_COLOURS, CLOTHS, CLOTHS][self as usize]
    }

    fn shift(self) -> usize {
        BITS * (self as usize + 1)
    }
}

/// One choice for each feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Appearance([u8; Feature::ALL.len()]);

impl Appearance {
    /// For one who has not chosen. This must never change: players know each other by it, and
    /// 0.1.0 gives the same cloak.
    pub fn for_name(name: &str) -> Self {
        let step = |hash: u32, byte: u8| mix(hash ^ u32::from(byte).wrapping_mul(0x9e37_79b9));
        Self::from_seed(name.bytes().fold(0, step))
    }

    /// Natural hair, no beard, and a quiet tunic under a bright cloak.
    pub fn from_seed(seed: u32) -> Self {
        let pick = |salt: u32, count: u32| (mix(mix(seed) ^ salt) % count) as u8;
        let (cloak, tunic) = ((mix(seed) >> 29) as u8, 8 + pick(5, 5));
        Self([pick(1, 4), pick(2, 8), pick(3, 6), 0, pick(4, 5), cloak, tunic])
    }

    /// As a player is shown. What was never chosen, or is a newer release's, comes from the name.
    pub fn of(name: &str, packed: u64) -> Self {
        Self::for_name(name).overlaid(packed)
    }

    /// What a client asks for, which must all be known.
    pub fn unpack(packed: u64) -> Result<Self, Denial> {
        let known = Self(Default::default()).overlaid(packed);
        (known.pack() == packed).then_some(known).ok_or(Denial::NoSuchLooks)
    }

    pub fn pack(self) -> u64 {
        let bits = Feature::ALL.map(|feature| (self.index(feature) as u64) << feature.shift());
        bits.into_iter().sum::<u64>() | CHOSEN
    }

    /// Packed, or 0 if the character has not chosen.
    pub fn stored(sheet: &Sheet) -> u64 {
        sheet.get(sheet::LOOKS).cast_unsigned()
    }

    pub fn index(self, feature: Feature) -> usize {
        self.0[feature as usize].into()
    }

    pub fn choice(self, feature: Feature) -> Choice {
        feature.choices()[self.index(feature)]
    }

    /// An index past the last choice goes round to the first.
    #[must_use]
    pub fn with(mut self, feature: Feature, index: usize) -> Self {
        self.0[feature as usize] = (index % feature.choices().len()) as u8;
        self
    }

    fn overlaid(self, packed: u64) -> Self {
        let features = Feature::ALL.into_iter().filter(|_| packed & CHOSEN != 0);
        features.fold(self, |all, feature| match (packed >> feature.shift()) % (1 << BITS) {
            index if (index as usize) < feature.choices().len() => {
                all.with(feature, index as usize)
            }
            _ => all,
        })
    }
}

impl fmt::Display for Appearance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [build, skin, hair, beard, colour, cloak, tunic] =
            Feature::ALL.map(|feature| self.choice(feature).name);
        write!(f, "{build} build, {skin} skin, ")?;
        match hair {
            "none" => write!(f, "no hair, "),
            "short" | "long" => write!(f, "{hair} {colour} hair, "),
            _ => write!(f, "{colour} {hair}, "),
        }?;
        match beard {
            "none" => Ok(()),
            "moustache" => write!(f, "{colour} moustache, "),
            _ => write!(f, "{beard} {colour} beard, "),
        }?;
        write!(f, "{cloak} cloak, {tunic} tunic")
    }
}

impl Transaction {
    /// It happens once for a character.
    pub fn choose_looks(character: CharacterId, looks: Appearance) -> Self {
        let (key, to) = (sheet::LOOKS.to_owned(), looks.pack().cast_signed());
        let choose = Step::Swap { key, from: 0, to, denial: Denial::LooksChosen };
        Self::new("looks", character).then(character, choose)
    }
}

fn mix(value: u32) -> u32 {
    let value = value.wrapping_add(0x6d2b_79f5);
    let value = (value ^ value >> 16).wrapping_mul(0x85eb_ca6b);
    let value = (value ^ value >> 13).wrapping_mul(0xc2b2_ae35);
    value ^ value >> 16
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_choice_survives_packing_and_anything_else_is_refused() {
        let usual = Appearance::for_name("Alice");
        for feature in Feature::ALL {
            let count = feature.choices().len();
            for looks in (0..count).map(|index| usual.with(feature, index)) {
                assert_eq!(Appearance::unpack(looks.pack()), Ok(looks));
                assert_eq!(Appearance::of("Bob", looks.pack()), looks);
            }
            let unknown = usual.with(feature, 0).pack() | (count as u64) << feature.shift();
            assert_eq!(Appearance::unpack(unknown), Err(Denial::NoSuchLooks));
            assert_eq!(Appearance::of("Alice", unknown), usual);
        }
        for packed in [0, 2, usual.pack() | 1 << 40, u64::MAX] {
            assert_eq!(Appearance::unpack(packed), Err(Denial::NoSuchLooks));
        }
    }

    #[test]
    fn a_name_always_gives_the_same_looks_and_few_names_share_them() {
        assert_eq!(
            Appearance::of("Alice", 0).to_string(),
            "broad build, fair skin, ginger bun, violet cloak, black tunic"
        );
        let bots = (0..100).map(|number| Appearance::for_name(&format!("Bot{number}")).pack());
        assert!(bots.collect::<BTreeSet<_>>().len() >= 98);
    }
}
