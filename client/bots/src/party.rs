//! Bots that play in parties: who belongs with whom, where they are bound, and whether the cluster
//! keeps them in one layer. That is judged by where each bot itself is, and not by what zones say.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};

use waystone_proto::ZoneId;
use waystone_session::Session;
use waystone_tactics::Recruiter;

use crate::measure::{PartyCounts, Recorder};

/// Members who are moved to another layer arrive one by one. Any longer apart is a split.
const MOMENT_OF_A_MOVE: Duration = Duration::from_secs(2);
/// One who has just joined a party may be in any layer, and is given this long to be fetched.
const TIME_TO_GATHER: Duration = Duration::from_secs(30);

/// Bots are put in parties in the order that they start.
pub(crate) struct Parties {
    size: u64,
    all: Mutex<BTreeMap<u64, Weak<Mutex<Party>>>>,
}

#[derive(Default)]
struct Party {
    /// Of the bots that have joined the game and not left it. The first leads.
    names: Vec<String>,
    members: BTreeMap<String, Member>,
    /// The land that they should all be in.
    bound_for: Option<String>,
    has_formed: bool,
    apart_since: Option<Instant>,
    is_split: bool,
}

/// A bot that the server has in the party.
struct Member {
    /// Its land and zone, while it is in play.
    place: Option<(String, ZoneId)>,
    joined: Instant,
    /// From here on, it is never to be in another layer than the rest.
    is_gathered: bool,
}

/// One bot's place in its party, which it gives up when this is dropped.
pub(crate) struct Membership {
    name: String,
    party: Arc<Mutex<Party>>,
    recruiter: Recruiter,
}

/// What its party means for a bot's travels.
pub(crate) enum Orders {
    /// It leads, and the others are with it.
    Free,
    Stay,
    GoTo(String),
}

impl Parties {
    pub(crate) fn new(size: u32) -> Self {
        Self { size: size.into(), all: Mutex::default() }
    }

    /// `None` in a run with no parties.
    pub(crate) fn join(&self, nth: u64, name: &str) -> Option<Membership> {
        let number = (self.size > 1).then(|| nth / self.size)?;
        let mut all = lock(&self.all);
        // Churn ends the oldest first.
        while all.first_key_value().is_some_and(|(_, party)| party.strong_count() == 0) {
            all.pop_first();
        }
        let party = all.get(&number).and_then(Weak::upgrade).unwrap_or_default();
        all.insert(number, Arc::downgrade(&party));
        lock(&party).names.push(name.to_owned());
        Some(Membership { name: name.to_owned(), party, recruiter: Recruiter::default() })
    }
}

impl Membership {
    /// To be called whenever the bot thinks.
    pub(crate) fn think(
        &mut self,
        session: &mut Session,
        recorder: &Recorder,
        now: Instant,
    ) -> Orders {
        let mut party = lock(&self.party);
        self.recruiter.think(session, &party.names, now);
        let Some(scene) = session.scene() else { return Orders::Stay };
        let land = scene.land.name();
        if scene.groups.party().is_empty() {
            party.members.remove(&self.name);
        } else {
            let place = session.is_playing().then(|| (land.to_owned(), scene.zone.clone()));
            party.see(&self.name, place, now);
        }
        recorder.with(|tally| party.review(now, &mut tally.outcomes.parties));
        party.orders(&self.name, land)
    }

    /// The leader says this as it sets out, and so does whoever finds the gate shut.
    pub(crate) fn head_for(&self, land: &str) {
        lock(&self.party).bound_for = Some(land.to_owned());
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let mut party = lock(&self.party);
        party.names.retain(|name| *name != self.name);
        party.members.remove(&self.name);
    }
}

impl Member {
    fn is_apart_from(&self, other: &Self) -> bool {
        let places = self.place.as_ref().zip(other.place.as_ref());
        places.is_some_and(|((land, zone), (their_land, their_zone))| {
            land == their_land && zone != their_zone
        })
    }
}

impl Party {
    fn see(&mut self, name: &str, place: Option<(String, ZoneId)>, now: Instant) {
        let new = || Member { place: None, joined: now, is_gathered: false };
        self.members.entry(name.to_owned()).or_insert_with(new).place = place;
    }

    fn review(&mut self, now: Instant, counts: &mut PartyCounts) {
        let is_apart = |all: &[&Member]| all.iter().any(|a| all.iter().any(|b| a.is_apart_from(b)));
        let all: Vec<_> = self.members.values().collect();
        let is_together =
            all.len() > 1 && all.iter().all(|member| member.place.is_some()) && !is_apart(&all);
        counts.formed += u64::from(all.len() > 1 && !std::mem::replace(&mut self.has_formed, true));
        for member in self.members.values_mut() {
            member.is_gathered |=
                is_together || now.saturating_duration_since(member.joined) > TIME_TO_GATHER;
        }
        if is_apart(&Vec::from_iter(self.members.values().filter(|member| member.is_gathered))) {
            let is_long = now.saturating_duration_since(*self.apart_since.get_or_insert(now))
                > MOMENT_OF_A_MOVE;
            counts.split += u64::from(is_long && !std::mem::replace(&mut self.is_split, true));
        } else if let Some(since) = self.apart_since.take() {
            counts.apart.record(now.saturating_duration_since(since));
            self.is_split = false;
        }
    }

    fn orders(&mut self, name: &str, land: &str) -> Orders {
        let bound_for = self.bound_for.get_or_insert_with(|| land.to_owned());
        let is_here = |member: &Member| {
            member.is_gathered && member.place.as_ref().is_some_and(|(theirs, _)| theirs == land)
        };
        match &self.names[..] {
            _ if bound_for != land => Orders::GoTo(bound_for.clone()),
            [_] => Orders::Free,
            all @ [leader, ..]
                if leader == name
                    && all.iter().all(|it| self.members.get(it).is_some_and(is_here)) =>
            {
                Orders::Free
            }
            _ => Orders::Stay,
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where two members are from each second on, as a land's letter and a layer's digit, or `-`
    /// for out of play. Gives the splits, and the spells apart that have ended.
    fn judge(course: &[(u64, &str, &str)]) -> (u64, u64) {
        let (mut party, mut counts, began) =
            (Party::default(), PartyCounts::default(), Instant::now());
        for &(second, ann, bob) in course {
            let now = began + Duration::from_secs(second);
            for (name, zone) in [("Ann", ann), ("Bob", bob)] {
                party.see(name, (zone != "-").then(|| (zone[..1].to_owned(), zone.into())), now);
            }
            party.review(now, &mut counts);
        }
        assert_eq!(counts.formed, 1);
        (counts.split, counts.apart.len())
    }

    #[test]
    fn two_layers_of_one_land_are_a_split_once_a_move_would_be_over() {
        let start = (0, "m1", "m1");
        assert_eq!(judge(&[start, (1, "a1", "m1"), (9, "a1", "-"), (20, "a1", "a1")]), (0, 0));
        assert_eq!(judge(&[start, (1, "m2", "m1"), (2, "m2", "m1"), (3, "m2", "m2")]), (0, 1));
        assert_eq!(judge(&[start, (1, "a1", "a2"), (4, "a1", "a2"), (9, "a1", "a2")]), (1, 0));
    }

    #[test]
    fn a_new_party_has_time_to_gather_and_is_split_if_it_never_does() {
        assert_eq!(judge(&[(0, "m1", "m2"), (20, "m1", "m2"), (21, "m1", "m1")]), (0, 0));
        assert_eq!(judge(&[(0, "m1", "m2"), (31, "m1", "m2"), (34, "m1", "m2")]), (1, 0));
    }
}
