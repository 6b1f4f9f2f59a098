//! A group's move between two zones, with the test as the database and the network.

use request::Kind;
use waystone_proto::UnitId;

use super::*;
use crate::{Layer, MoveId, Note};

pub(super) fn other_layer() -> ZoneAddress {
    ZoneAddress { zone: "other".into(), land: "MEADOWS".into(), ..Default::default() }
}

impl Rig {
    pub(super) fn offer_layer(&mut self, capacity: usize) {
        only(taken!(self, Action::FindLayers => ()));
        self.handle(Event::LayersFound(vec![Layer {
            address: other_layer(),
            players: 0,
            capacity,
        }]));
    }

    pub(super) fn group_releases(&mut self) -> Vec<Vec<Release>> {
        taken!(self, Action::ReleaseGroup(releases) => releases)
    }

    /// Alice has hurt the first skeleton, and Bob has come to help.
    fn fighting() -> Self {
        let home = MEADOWS.spawns()[0].home;
        let mut rig = Self::with_alice_at(home.x, home.y);
        rig.enter(BOB, SECOND, 1, home + Vec2::X);
        let units = [ALICE, BOB].map(|character| rig.zone.realms[character].id);
        let realm = rig.zone.realms.locate(ALICE).0;
        for _ in 0..20 {
            realm.begin_tick();
            units.into_iter().for_each(|unit| realm.step(unit, Input::ATTACK));
            realm.finish_tick();
        }
        assert!((1..50).contains(&rig.skeleton_health()));
        rig
    }

    fn skeleton_health(&self) -> u32 {
        self.zone.realm()[UnitId(1)].health
    }

    fn welcomes(&mut self) -> Vec<(ConnectionId, Option<Resumed>)> {
        taken!(self, Action::Send(to, ToClient::Welcome(welcome)) => (to, welcome.resumed))
    }

    fn fights_lost(&mut self) -> usize {
        taken!(self, Action::Note(Note::FightLost) => ()).len()
    }
}

struct Move {
    from: Rig,
    to: Rig,
    id: MoveId,
    tickets: Vec<Ticket>,
    releases: Vec<Release>,
}

impl Move {
    /// The zone is drained, and its one group is halted and being released.
    fn out_of(mut from: Rig) -> Self {
        let mut to = if from.zone.land().is_dungeon() { Rig::barrow() } else { Rig::new(10) };
        from.handle(Event::Drain);
        from.wait(TICK);
        from.offer_layer(10);
        from.wait(TICK * 9);
        let (id, tickets) =
            only(taken!(from, Action::SeatGroup { id, tickets, .. } => (id, tickets)));
        let hashes: Vec<_> =
            tickets.iter().map(|ticket| (ticket.character(), ticket.hash())).collect();
        assert_eq!(to.zone.reserve_group(&hashes, false, &None, to.now), Seating::Reserved);
        from.handle(Event::GroupSeated(id, Ok(())));
        from.wait(TICK);
        let releases = only(from.group_releases());
        Self { from, to, id, tickets, releases }
    }

    fn commit(&mut self, outcomes: [Released; 2]) -> HandOverRequest {
        self.from.handle(Event::GroupReleased(ALICE, Ok(outcomes.into())));
        *only(taken!(self.from, Action::HandOver(_, _, group) => group))
    }

    fn hand_over(&mut self) {
        let group = self.commit([Released::Done; 2]);
        assert!(self.to.zone.take_over(group.clone(), self.to.now));
        assert!(!self.to.zone.take_over(group, self.to.now), "it is taken once");
        self.from.handle(Event::HandedOver(self.id, true));
        self.grant_claims();
    }

    fn grant_claims(&mut self) {
        for Claim { character, .. } in self.to.claims() {
            let state =
                self.releases.iter().find(|it| it.character == character).unwrap().state.clone();
            let mut claimed =
                waystone_records::Claimed { epoch: 3, state, ..claimed(character, Vec2::ZERO) };
            claimed.belongings.bag = self.from.bag.clone();
            (claimed.copy, claimed.contacts) =
                (self.from.copy.clone(), self.from.contacts.clone().into());
            self.to.handle(Event::Claimed(character, Ok(Some(claimed))));
        }
    }
}

#[test]
fn a_fight_goes_on_in_the_other_zone_once_every_client_has_come() {
    let mut step = Move::out_of(Rig::fighting());
    let health = step.from.skeleton_health();
    step.hand_over();
    assert_eq!(taken!(step.from, Action::Send(to, ToClient::Depart(_)) => to), [FIRST, SECOND]);
    assert_eq!([step.from.skeleton_health(), step.to.skeleton_health()], [50, 50]);

    step.to.present(FIRST, step.tickets[0]);
    step.to.wait(TICK * 5);
    assert!(step.to.welcomes().is_empty());
    step.to.present(SECOND, step.tickets[1]);
    assert!(matches!(step.to.welcomes()[..], [(FIRST, Some(_)), (SECOND, Some(_))]));
    assert!(step.to.skeleton_health() == health && step.to.claims().is_empty());

    step.to.present(ConnectionId(3), step.tickets[1]);
    assert_eq!(step.to.closed(), [(ConnectionId(3), CloseReason::BadTicket)]);
}

#[test]
fn a_fight_waits_only_a_moment_for_a_slow_client_whose_body_is_in_it_meanwhile() {
    let mut step = Move::out_of(Rig::fighting());
    step.hand_over();
    step.to.present(FIRST, step.tickets[0]);
    step.to.wait(TICK * 6);
    assert!(step.to.welcomes().len() == 1 && step.to.skeleton_health() < 50);
    step.to.wait(seconds(2));
    assert!(step.to.zone.realms[BOB].is_in_a_fight());
    step.to.present(SECOND, step.tickets[1]);
    assert!(matches!(step.to.welcomes()[..], [(SECOND, Some(_))]));
}

#[test]
fn members_whose_clients_never_come_are_released_and_their_tickets_are_then_no_good() {
    let mut step = Move::out_of(Rig::fighting());
    step.hand_over();
    step.to.wait(seconds(7));
    step.to.handle(Event::Saved(vec![ALICE, BOB], Ok(Saved::default())));
    step.to.wait(TICK);
    assert_eq!(step.to.releases().len(), 2);
    step.to.handle(Event::Released(ALICE, Ok(Released::Done)));
    step.to.present(FIRST, step.tickets[0]);
    assert_eq!(step.to.closed(), [(FIRST, CloseReason::BadTicket)]);
}

#[test]
fn if_the_hand_over_is_lost_the_players_arrive_alone_and_the_fight_is_not_taken_later() {
    let mut step = Move::out_of(Rig::fighting());
    let group = step.commit([Released::Done; 2]);
    step.from.handle(Event::HandedOver(step.id, false));
    assert_eq!(taken!(step.from, Action::Send(_, ToClient::Depart(_)) => ()).len(), 2);
    assert_eq!((step.from.fights_lost(), step.from.skeleton_health()), (1, 50));

    step.to.present(FIRST, step.tickets[0]);
    step.to.present(SECOND, step.tickets[1]);
    step.grant_claims();
    assert_eq!(step.to.welcomes(), [(FIRST, None), (SECOND, None)]);
    assert!(!step.to.zone.take_over(group, step.to.now));
}

#[test]
fn if_the_release_gets_no_answer_the_fight_goes_on_where_it_is_and_newer_saves_settle_it() {
    let Move { mut from, releases, .. } = Move::out_of(Rig::fighting());
    let (health, alices) = (from.skeleton_health(), from.alice().unwrap().health);
    from.wait(seconds(2) + TICK);
    assert_eq!(
        (from.alice().unwrap().health, &*from.alice().unwrap().state),
        (alices, "travelling")
    );
    from.handle(Event::GroupReleased(ALICE, Err(Unknown)));
    from.wait(TICK);
    let saves = from.saves();
    assert!(releases.iter().all(|it| {
        saves.iter().any(|save| save.character == it.character && save.stamp > it.stamp)
    }));
    assert_eq!((from.skeleton_health(), &*from.alice().unwrap().state), (health, "playing"));
    assert!(taken!(from, Action::HandOver(..) => ()).is_empty());
}

#[test]
fn a_member_who_has_been_claimed_away_costs_the_others_nothing() {
    let mut step = Move::out_of(Rig::fighting());
    let group = step.commit([Released::Fenced, Released::Done]);
    assert_eq!(step.from.closed(), [(FIRST, CloseReason::Moved)]);
    assert!(step.to.zone.take_over(group, step.to.now));
    step.grant_claims();
    step.to.present(SECOND, step.tickets[1]);
    assert!(step.to.skeleton_health() < 50);
}

#[test]
fn a_group_is_seated_whole_or_not_at_all() {
    let mut rig = Rig::with_alice_at(0.0, 0.0);
    let seats = |count| (2..).take(count).map(|id| (CharacterId(id), [7; 32])).collect::<Vec<_>>();
    assert_eq!(rig.zone.reserve_group(&seats(10), false, &None, rig.now), Seating::Full);
    assert_eq!(rig.zone.status().seats, 0);
    assert_eq!(rig.zone.reserve_group(&seats(10), true, &None, rig.now), Seating::Reserved);
}

#[test]
fn a_duel_goes_on() {
    let mut rig = Rig::with_alice_and_bob(1.0);
    rig.ask_duel(FIRST, "player2");
    rig.ask_duel(SECOND, "player1");
    rig.duels();
    let mut step = Move::out_of(rig);
    step.hand_over();
    step.to.present(FIRST, step.tickets[0]);
    step.to.present(SECOND, step.tickets[1]);
    step.to.wait(seconds(3));
    assert!(step.from.duels().is_empty() && step.to.welcomes()[0].1.as_ref().unwrap().is_duelling);
    assert_eq!(step.to.duels()[2..], [(FIRST, DuelState::Fighting), (SECOND, DuelState::Fighting)]);
}

#[test]
fn an_open_trade_goes_on_and_its_agreement_stands_only_if_nothing_has_changed() {
    for is_changed in [false, true] {
        let potions = |count| {
            [(Object::plain(ObjectId(1), ItemId(2), count), Parent::Character { slot: 0 })]
                .into_iter()
                .collect()
        };
        let mut rig = Rig { bag: potions(5), ..Rig::new(10) };
        rig.enter(ALICE, FIRST, 1, Vec2::ONE);
        rig.enter(BOB, SECOND, 1, Vec2::ONE);
        rig.ask(FIRST, Kind::AskTrade(AskTrade { name: "player2".into() }));
        rig.ask(SECOND, Kind::AskTrade(AskTrade { name: "player1".into() }));
        rig.ask(FIRST, Kind::OfferObject(OfferObject { object: 1, count: Some(3) }));
        let shown =
            |rig: &mut Rig| taken!(rig, Action::Send(FIRST, ToClient::Trade(trade)) => trade).pop();
        let revision = shown(&mut rig).unwrap().revision;
        rig.ask(SECOND, Kind::Agree(Agree { revision }));
        let before = shown(&mut rig);

        let mut step = Move::out_of(rig);
        step.from.bag = potions(if is_changed { 2 } else { 5 });
        step.hand_over();
        step.to.present(FIRST, step.tickets[0]);
        step.to.present(SECOND, step.tickets[1]);
        step.to.wait(TICK);
        let after = shown(&mut step.to).unwrap();
        assert_eq!((shown(&mut step.from), after.state()), (None, TradeState::Open));
        assert_eq!(
            (after.theirs.as_ref().unwrap().agreed, Some(after) == before),
            (!is_changed, !is_changed)
        );
    }
}

#[test]
fn a_copy_of_a_dungeon_goes_on_without_the_monsters_that_are_gone_from_it() {
    let mut rig = Rig::barrow();
    rig.enter_copy(ALICE, 1, 7, Vec2::ZERO);
    rig.enter_copy(BOB, 1, 7, Vec2::ZERO);
    let boss = rig
        .zone
        .land()
        .spawns()
        .iter()
        .find(|it| it.creature.boss.is_some())
        .unwrap()
        .creature
        .milestone();
    let realm = rig.zone.realms.locate(ALICE).0;
    realm.reach(boss);
    for _ in 0..300 {
        realm.begin_tick();
        realm.finish_tick();
    }
    let ids = |rig: &Rig| {
        rig.zone.realm().units().map(|unit| unit.id).collect::<std::collections::BTreeSet<_>>()
    };
    let before = ids(&rig);
    assert!(before.len() < rig.zone.land().spawns().len());

    let mut step = Move::out_of(rig);
    step.hand_over();
    assert_eq!(ids(&step.to), before);
    let run = |state: Option<Sheet>| state.unwrap().get("copy_run");
    assert_eq!(
        run(step.to.zone.realms[ALICE].saved_state().progress),
        run(step.releases[0].state.progress.clone())
    );
}
