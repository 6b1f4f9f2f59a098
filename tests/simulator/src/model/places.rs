//! Parties' layers, and copies of dungeons.

use std::time::Duration;

use waystone_game::Content;
use waystone_proto::{CharacterId, CopyId, ZoneId, limits::TICKET_LIFE, same_name};
use waystone_records::{
    COPY_GRACE, ChooseZone, Claim, Company, CopyRecord, PartyPlace, PlaceOwner, Release, Released,
};

use super::Database;
use crate::Guard;

pub(super) struct Place {
    zone: ZoneId,
    copy: Option<CopyId>,
    lapses: Duration,
}

/// The name that the model keeps a copy's ground by.
pub fn ground_of(land: &str, copy: CopyId) -> String {
    if copy == CopyId::OPEN { land.to_owned() } else { format!("{land}#{}", copy.0) }
}

impl Database {
    pub fn add_dungeon(&mut self, land: &str) {
        self.dungeons.insert(land.to_lowercase());
    }

    pub fn company(&self, character: CharacterId, land: &str) -> Company {
        let party = self.party_of(character).map(|(_, party)| party.members());
        let has_owner = party.is_some() || self.dungeons.contains(&land.to_lowercase());
        let owner = has_owner.then(|| self.owner(character));
        let members = party.unwrap_or_default().iter().map(|&(member, _)| {
            (member, self.zone_of(member).filter(|_| same_name(&self.row(member).land, land)))
        });
        Company {
            owner,
            place: owner.and_then(|owner| self.place(owner, land)),
            members: members.collect(),
            left: self.row(character).left.clone(),
        }
    }

    pub fn choose_zone(&mut self, ChooseZone { owner, land, zone, seen }: &ChooseZone) -> bool {
        let stored = self.place(*owner, land);
        let version = |place: &Option<PartyPlace>| place.as_ref().map(|it| it.lapses_ms);
        let is_overtaken =
            stored.as_ref().is_some_and(|it| it.zone != *zone) && version(&stored) != version(seen);
        if is_overtaken && self.has(Guard::PlaceSwap) {
            return false;
        }
        let lasting = stored.filter(|it| !it.time_left.is_zero());
        let time_left =
            lasting.as_ref().map_or(Duration::ZERO, |it| it.time_left + Duration::from_millis(1));
        let (copy, lapses) =
            (lasting.and_then(|it| it.copy), self.now + time_left.max(TICKET_LIFE));
        self.places
            .insert((*owner, land.to_lowercase()), Place { zone: zone.clone(), copy, lapses });
        true
    }

    /// A group is released to another layer, and the places that named its zone go with it.
    pub fn release_group(
        &mut self,
        releases: &[Release],
        from: &ZoneId,
        content: &Content,
    ) -> Vec<Released> {
        let release = |release: &Release| {
            let was_held = self.row(release.character).stamp.epoch == release.stamp.epoch;
            let released = self.release(release, from, content);
            if let Some(trip) =
                release.trip.as_ref().filter(|_| was_held && released == Released::Done)
                && let key = (self.owner(release.character), trip.land.to_lowercase())
                && let Some(place) = self.places.get_mut(&key).filter(|place| place.zone == *from)
            {
                place.zone = trip.zone.clone();
                place.lapses =
                    (place.lapses + Duration::from_millis(1)).max(self.now + TICKET_LIFE);
            }
            released
        };
        releases.iter().map(release).collect()
    }

    pub fn renew_copies(&mut self, copies: &[CopyId], life: Duration) {
        let renewed =
            self.places.values_mut().filter(|it| it.copy.is_some_and(|it| copies.contains(&it)));
        renewed.for_each(|place| place.lapses = self.now + life + COPY_GRACE);
    }

    pub(super) fn enter_copy(&mut self, claim: &Claim, life: Duration) -> CopyRecord {
        let owner = self.owner(claim.character);
        let lasting = self.place(owner, &claim.land).filter(|it| !it.time_left.is_zero());
        let (zone, copy) = lasting.map_or((claim.zone.clone(), None), |it| (it.zone, it.copy));
        let id = copy.unwrap_or_else(|| CopyId(self.new_id()));
        let place = Place { zone, copy: Some(id), lapses: self.now + life + COPY_GRACE };
        self.places.insert((owner, claim.land.to_lowercase()), place);
        let mut milestones: Vec<_> =
            self.milestones.iter().filter(|it| it.0 == id).map(|it| it.1).collect();
        milestones.dedup();
        CopyRecord { id, milestones }
    }

    pub(super) fn hand_over_copies(&mut self, from: PlaceOwner, to: PlaceOwner) {
        let theirs: Vec<_> = self.places.extract_if(.., |(owner, _), _| *owner == from).collect();
        let copies = theirs.into_iter().filter(|(_, place)| place.copy.is_some());
        self.places.extend(copies.map(|((_, land), place)| ((to, land), place)));
    }

    pub(super) fn owner(&self, character: CharacterId) -> PlaceOwner {
        PlaceOwner(self.party_of(character).map_or(character.0, |(party, _)| party.0))
    }

    pub(super) fn place(&self, owner: PlaceOwner, land: &str) -> Option<PartyPlace> {
        let Place { zone, copy, lapses } = self.places.get(&(owner, land.to_lowercase()))?;
        let (lapses_ms, time_left) = (lapses.as_millis() as i64, lapses.saturating_sub(self.now));
        Some(PartyPlace { zone: zone.clone(), copy: *copy, lapses_ms, time_left })
    }
}
