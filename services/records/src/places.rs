//! Where in a land a party belongs: its layer, and in a dungeon its copy.

use std::time::Duration;

use waystone_proto::{CharacterId, CopyId, Milestone, ZoneId};

/// A zone renews its busy copies twice in this time, which is added to how long they last.
pub const COPY_GRACE: Duration = Duration::from_secs(10);

/// A party's id, or in a dungeon, that of a character who has no party.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlaceOwner(pub i64);

/// The zone that was last chosen for a party.
#[derive(Debug, Clone, PartialEq)]
pub struct PartyPlace {
    pub zone: ZoneId,
    pub copy: Option<CopyId>,
    /// By the database's clock. It changes with every write, and so also serves as a version.
    pub lapses_ms: i64,
    /// Until it lapses, it stands even if nobody is there.
    pub time_left: Duration,
}

/// All that placing one character in one land goes by.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Company {
    /// `None` for one who goes alone to an open land.
    pub owner: Option<PlaceOwner>,
    pub place: Option<PartyPlace>,
    /// The party in the order that they joined, each with their zone if they are in that land.
    pub members: Vec<(CharacterId, Option<ZoneId>)>,
    /// The zone that last released the character.
    pub left: Option<ZoneId>,
}

/// Makes a zone the owner's, unless someone else has chosen another since `seen` was read.
#[derive(Debug, Clone, PartialEq)]
pub struct ChooseZone {
    pub owner: PlaceOwner,
    pub land: String,
    pub zone: ZoneId,
    pub seen: Option<PartyPlace>,
}

/// The copy that a claim in a dungeon has found or begun.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CopyRecord {
    pub id: CopyId,
    pub milestones: Vec<Milestone>,
}

impl Company {
    /// The zones that the party belongs in, the best first. Everyone who asks gets the same order.
    pub fn zones(&self) -> Vec<&ZoneId> {
        let stands = |place: &&PartyPlace| !place.time_left.is_zero() || self.is_in(&place.zone);
        let mut zones = Vec::from_iter(self.place.as_ref().filter(stands).map(|place| &place.zone));
        for zone in self.members.iter().filter_map(|(_, zone)| zone.as_ref()) {
            if !zones.contains(&zone) {
                zones.push(zone);
            }
        }
        zones
    }

    pub fn is_in(&self, zone: &ZoneId) -> bool {
        self.members.iter().any(|(_, theirs)| theirs.as_ref() == Some(zone))
    }

    pub fn companions_of(&self, character: CharacterId) -> Vec<CharacterId> {
        self.members.iter().map(|(member, _)| *member).filter(|it| *it != character).collect()
    }
}
