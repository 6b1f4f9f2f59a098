//! Issue, claim, save and release.

use waystone_game::Content;
use waystone_proto::{CharacterId, ZoneId, limits::TICKET_LIFE, same_name};
use waystone_records::{
    Checkpoint, Claim, Claimed, Issue, Release, Released, Save, Saved, Stamp, Whereabouts,
};

use super::{Commit, Database, Ticket};
use crate::Guard;

impl Database {
    pub fn whereabouts(&self, character: CharacterId) -> Whereabouts {
        let row = self.row(character);
        Whereabouts {
            character,
            epoch: row.stamp.epoch,
            login: row.login,
            land: row.land.clone(),
            holder: row.holder.clone().map(|(zone, _)| zone),
            origin_land: row.origin.clone().map(|(land, _)| land),
        }
    }

    pub fn issue(&mut self, issue: &Issue) -> bool {
        let (needs_epoch, keeps_login) =
            (self.has(Guard::IssueEpoch), self.has(Guard::NewestLogin));
        let expires = self.now + issue.life;
        let row = self.row_mut(issue.character);
        let succeeds = (row.stamp.epoch == issue.epoch || !needs_epoch) && row.login <= issue.login;
        if succeeds {
            row.login = if keeps_login { issue.login } else { 0 };
            row.ticket =
                Some(Ticket { hash: issue.ticket_hash, zone: issue.zone.clone(), expires });
        }
        succeeds
    }

    pub fn claim(&mut self, claim: &Claim, checkpoint: Option<&Checkpoint>) -> Option<Claimed> {
        let row = self.row(claim.character);
        if row.holder != Some((claim.zone.clone(), claim.attempt)) {
            let fits = |it: &Ticket| {
                it.hash == claim.ticket_hash && it.zone == claim.zone && it.expires > self.now
            };
            if self.has(Guard::ClaimTicket) && !row.ticket.as_ref().is_some_and(fits) {
                return None;
            }
            self.swap(claim, checkpoint);
        }
        let copy = claim.copy_life.map(|life| self.enter_copy(claim, life)).unwrap_or_default();
        let row = self.row(claim.character);
        Some(Claimed {
            copy,
            contacts: self.contacts(&[claim.character]).into(),
            epoch: row.stamp.epoch,
            name: row.name.clone(),
            state: row.state.clone(),
            belongings: row.belongings.clone(),
            ..Claimed::default()
        })
    }

    pub fn save(&mut self, batch: &[Save]) -> Saved {
        let mut saved = Saved::default();
        for &Save { character, stamp, ref state } in batch {
            if self.is_fenced(character, stamp, Guard::SaveEpoch) {
                saved.fenced.push(character);
            } else if let Some(state) = state
                && !self.is_overtaken(character, stamp, Guard::SaveStamp)
            {
                self.store(character, stamp, state);
            }
        }
        saved
    }

    pub fn release(&mut self, release: &Release, zone: &ZoneId, content: &Content) -> Released {
        let &Release { character, stamp, ref state, ref trip } = release;
        let row = self.row(character);
        let ticket = row.ticket.as_ref().map(|ticket| ticket.hash);
        let has_our_ticket = trip.as_ref().is_none_or(|trip| ticket == Some(trip.ticket_hash));
        if row.stamp.epoch == stamp.epoch + 1 && row.holder.is_none() && has_our_ticket {
            return Released::Done;
        } else if self.is_fenced(character, stamp, Guard::ReleaseEpoch) {
            return Released::Fenced;
        } else if self.is_overtaken(character, stamp, Guard::ReleaseStamp) {
            return Released::Cancelled;
        }
        if let Some(fare) = trip.as_ref().and_then(|trip| trip.fare.as_ref()) {
            if self.pay(character, fare, zone, content).is_err() {
                return Released::Cancelled;
            }
            self.commits.push(Commit::Transacted(character, stamp, fare.reason()));
        }
        self.store(character, stamp, state);
        let expires = self.now + TICKET_LIFE;
        let row = self.row_mut(character);
        row.stamp = Stamp { epoch: row.stamp.epoch + 1, sequence: 0 };
        (row.left, row.origin) = (row.holder.take().map(|(zone, _)| zone), None);
        if let Some(trip) = trip {
            let from = std::mem::replace(&mut row.land, trip.land.clone());
            row.origin = trip.origin.map(|place| (from, place));
            row.ticket = Some(Ticket { hash: trip.ticket_hash, zone: trip.zone.clone(), expires });
        }
        self.commits.push(Commit::Released(character, stamp));
        Released::Done
    }

    fn swap(&mut self, claim: &Claim, checkpoint: Option<&Checkpoint>) {
        let (raises, compares) =
            (self.has(Guard::ClaimRaisesEpoch), self.has(Guard::ClaimNewerCheckpoint));
        let forgotten = match self.without {
            Some(Guard::DayOnRow) => |key: &str| key.ends_with(".day"),
            Some(Guard::SkillOnRow) => |key: &str| key.starts_with("skill."),
            _ => |_: &str| false,
        };
        let row = self.row_mut(claim.character);
        row.belongings.sheet.entries.retain(|key, _| !forgotten(key));
        let checkpoint = checkpoint.filter(|it| !compares || it.newer_than(row.stamp).is_some());
        row.state = match checkpoint {
            Some(checkpoint) if compares => checkpoint.or_stored(row.stamp, row.state.clone()),
            Some(checkpoint) => checkpoint.state.clone(),
            None => row.state.clone(),
        };
        let origin = row.origin.take().filter(|(land, _)| same_name(land, &claim.land));
        if !same_name(&row.land, &claim.land) {
            row.state.place = origin.map(|(_, place)| place);
        }
        row.land = claim.land.clone();
        row.stamp = Stamp { epoch: row.stamp.epoch + i64::from(raises), sequence: 0 };
        (row.holder, row.ticket) = (Some((claim.zone.clone(), claim.attempt)), None);
        let (character, took_checkpoint) = (claim.character, checkpoint.is_some());
        self.commits.push(Commit::Claimed { character, took_checkpoint });
    }
}
