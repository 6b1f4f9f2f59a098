use waystone_game::Content;
use waystone_records::{PartyPlace, Ties};

use super::*;

const LASTS: Duration = Duration::from_secs(900);

impl Rig {
    pub(super) fn barrow() -> Self {
        Self::serving(Arc::new(Land::build(Content::built_in(), "Barrow", 0).unwrap()), 10)
    }

    pub(super) fn enter_copy(&mut self, character: CharacterId, epoch: i64, copy: i64, at: Vec2) {
        (self.copy.id, self.contacts) = (CopyId(copy), owning(character, copy));
        self.enter(character, ConnectionId((character.0 + 10 * (epoch - 1)) as u64), epoch, at);
    }

    fn log_alice_out(&mut self, id: ConnectionId) {
        self.handle(Event::Message(id, ToZone::Leave(Leave {})));
        self.progress = only(self.releases()).state.progress;
        self.handle(Event::Released(ALICE, Ok(Released::Done)));
    }

    fn copies(&self) -> (u32, u32) {
        (self.zone.status().copies, self.zone.status().busy_copies)
    }

    fn living_bosses(&self) -> usize {
        let units = self.zone.realm().units();
        units.filter(|unit| unit.sighting().phase > 0 && !unit.body.is_dead()).count()
    }
}

fn owning(character: CharacterId, copy: i64) -> Contacts {
    let place = PartyPlace {
        zone: "here".into(),
        copy: Some(CopyId(copy)),
        lapses_ms: 0,
        time_left: LASTS,
    };
    Contacts {
        ties: [(character, Ties { place: Some(place), ..Ties::default() })].into(),
        ..Contacts::default()
    }
}

#[test]
fn players_in_different_copies_neither_see_nor_hear_nor_trade_with_each_other() {
    for (bobs_copy, are_together) in [(1, true), (2, false)] {
        let mut rig = Rig::barrow();
        rig.enter_copy(ALICE, 1, 1, Vec2::ZERO);
        rig.enter_copy(BOB, 1, bobs_copy, Vec2::ZERO);
        rig.wait(TICK);
        let seen = taken!(rig, Action::Send(FIRST, ToClient::Sightings(it)) => it);
        let sees_bob =
            seen.iter().flat_map(Sightings::appeared).any(|(it, _)| it.name == "player2");
        let say = Say { channel: Channel::Nearby.into(), text: "hello".into(), to: String::new() };
        rig.ask(SECOND, request::Kind::Say(say));
        let hears = !taken!(rig, Action::Send(FIRST, ToClient::Chat(_)) => ()).is_empty();
        rig.ask(FIRST, request::Kind::AskTrade(AskTrade { name: "player2".into() }));
        let may_trade = rig.answers() == [None, None];
        assert_eq!([sees_bob, hears, may_trade], [are_together; 3]);
    }
}

#[test]
fn a_player_comes_back_to_where_they_were_only_while_that_copy_has_gone_on() {
    let mut rig = Rig::barrow();
    let hall = rig
        .zone
        .land()
        .spawns()
        .iter()
        .map(|it| it.home)
        .min_by_key(|at| at.length() as u32)
        .unwrap();
    let mut is_in_the_hall_after = |away: Duration, epoch, copy| {
        rig.wait(away);
        rig.enter_copy(ALICE, epoch, copy, hall);
        let is_there = (rig.alice_z() - hall.y).abs() < 0.1;
        rig.log_alice_out(ConnectionId(1 + 10 * (epoch as u64 - 1)));
        (is_there, rig.copies())
    };
    assert_eq!(is_in_the_hall_after(TICK, 1, 1), (false, (1, 0)));
    assert_eq!(is_in_the_hall_after(LASTS, 2, 1), (true, (1, 0)));
    assert_eq!(is_in_the_hall_after(TICK, 3, 2), (false, (2, 0)));
    assert_eq!(is_in_the_hall_after(LASTS * 2, 4, 2), (false, (1, 0)));
}

#[test]
fn an_empty_copy_asks_nothing_of_the_stores_and_a_busy_one_is_renewed() {
    let mut rig = Rig::barrow();
    rig.enter_copy(ALICE, 1, 1, Vec2::ZERO);
    rig.log_alice_out(FIRST);
    rig.enter_copy(BOB, 1, 2, Vec2::ZERO);
    rig.wait(seconds(5));
    assert_eq!(taken!(rig, Action::RenewCopies(copies) => copies), [[CopyId(2)]]);
    assert_eq!(taken!(rig, Action::ReadMap(copy, _) => copy), [CopyId(2)]);
}

#[test]
fn what_a_claim_says_is_done_stays_done() {
    let mut rig = Rig::barrow();
    rig.enter_copy(ALICE, 1, 1, Vec2::ZERO);
    assert_eq!(rig.living_bosses(), 2);
    let land = rig.zone.land();
    rig.copy.milestones = vec![land.doors()[0].milestone];
    rig.enter_copy(BOB, 1, 1, Vec2::ZERO);
    rig.wait(TICK);
    assert!(rig.zone.realm().land().is_open(0));
    let told = taken!(rig, Action::Send(FIRST, ToClient::Milestones(it)) => it.reached);
    assert!(only(told).contains(&rig.copy.milestones[0].0));
}

#[test]
fn whoever_no_longer_owns_their_copy_is_put_outside() {
    let mut rig = Rig::barrow();
    rig.enter_copy(ALICE, 1, 1, Vec2::ZERO);
    for (read, trips) in
        [(Ok(owning(ALICE, 1)), 0), (Err(Unknown), 0), (Ok(Contacts::default()), 1)]
    {
        rig.wait(seconds(5));
        only(taken!(rig, Action::ReadContacts(_) => ()));
        rig.handle(Event::ContactsRead(read));
        assert_eq!(taken!(rig, Action::Seat { land, .. } => land), vec!["Mire"; trips]);
    }
}
