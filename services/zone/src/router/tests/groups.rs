use waystone_proto::GroupId;
use waystone_records::{GroupRecord, Membership, Person, Ties};

use super::*;

/// Bob leads it, and is in the Meadows too.
fn party_with_bob_in(zone: &str) -> Contacts {
    let member = |character: CharacterId, zone: &str, rank| {
        let (name, land) = (format!("player{}", character.0), "Meadows".into());
        Membership {
            person: Person { character, name, land, zone: Some(zone.into()) },
            rank,
            is_unseen: false,
        }
    };
    let members =
        vec![member(BOB, zone, MemberRank::Leader), member(ALICE, "here", MemberRank::Member)];
    let ties = Ties { party: Some(GroupId(7)), ..Ties::default() };
    Contacts {
        ties: [(ALICE, ties.clone()), (BOB, ties)].into(),
        groups: [(GroupId(7), GroupRecord { members, ..GroupRecord::default() })].into(),
    }
}

fn line(from: &str, text: &str) -> Line {
    Line { channel: Channel::Party.into(), from: from.into(), text: text.into(), ..Line::default() }
}

impl Rig {
    fn with_alice_knowing(contacts: Contacts) -> Self {
        let mut rig = Self { contacts, ..Self::new(10) };
        rig.enter(ALICE, FIRST, 1, Vec2::ZERO);
        rig
    }

    fn notify(&mut self, notices: Notices) {
        self.handle(Event::NoticesRead(Ok(vec![(1, notices)])));
    }

    fn lines_heard(&mut self) -> Vec<String> {
        let lines = taken!(self, Action::Send(FIRST, ToClient::Chat(chat)) => chat.lines);
        lines.concat().into_iter().map(|line| line.text).collect()
    }
}

#[test]
fn a_full_zone_has_a_little_room_but_only_for_those_whose_party_is_in_it() {
    let mut rig = Rig::new(1);
    rig.enter(ALICE, FIRST, 1, Vec2::ZERO);
    let mut seat = |character, companion| {
        rig.zone.reserve(CharacterId(character), [0; 32], &[companion], None, rig.now)
    };
    assert_eq!(seat(10, BOB), Seating::Full);
    assert_eq!([11, 12, 13, 14].map(|it| seat(it, ALICE)), [Seating::Reserved; 4]);
    assert_eq!(seat(15, ALICE), Seating::Full);
}

#[test]
fn a_member_who_is_apart_from_the_party_seeks_its_layer_and_cannot_lead_it_elsewhere() {
    for (bobs_zone, sought) in [("here", vec![]), ("there", vec!["there".into()])] {
        let mut rig = Rig::with_alice_knowing(party_with_bob_in(bobs_zone));
        assert_eq!(taken!(rig, Action::FindLayer(ALICE, zone) => zone), sought);
        rig.ask(FIRST, request::Kind::Follow(Follow { name: "stranger".into() }));
        assert_eq!(rig.answers(), [Some(Denial::LeaderChoosesLayer)]);
    }
}

#[test]
fn an_order_to_change_layer_takes_the_whole_party() {
    let mut rig = Rig::with_alice_knowing(party_with_bob_in("here"));
    rig.enter(BOB, SECOND, 1, Vec2::ZERO);
    let to = ZoneAddress { land: "Meadows".into(), ..ashlands() };
    rig.handle(Event::Order(crate::OrderId(1), ALICE, order_request::Order::ChangeLayer(to)));
    rig.wait(TICK);
    assert_eq!(taken!(rig, Action::Send(id, ToClient::GateAhead(_)) => id), [FIRST, SECOND]);
}

#[test]
fn members_in_other_zones_are_told_how_one_is_doing_and_the_other_way_round() {
    let mut rig = Rig::with_alice_knowing(party_with_bob_in("there"));
    rig.wait(seconds(1));
    let (to, notices) = only(taken!(rig, Action::PostNotices(to, notices) => (to, notices)));
    assert_eq!(
        (to.as_str(), notices.look_again, notices.conditions[&ALICE.0].level),
        ("there", vec![BOB.0], 1)
    );

    let hurt = Condition { health: 3, ..Condition::default() };
    rig.notify(Notices { conditions: [(BOB.0, hurt)].into(), ..Notices::default() });
    rig.wait(seconds(1));
    let frames = taken!(rig, Action::Send(_, ToClient::Party(party)) => party).pop().unwrap();
    assert_eq!(frames.members[0].condition, Some(hurt));
}

#[test]
fn a_change_is_shown_before_it_is_answered_and_never_from_an_older_read() {
    let mut rig = Rig::with_alice_knowing(Contacts::default());
    rig.notify(Notices { look_again: vec![ALICE.0], ..Notices::default() });
    rig.wait(TICK);
    rig.ask(FIRST, request::Kind::ChangeGroup(ChangeGroup::default()));
    let requester = only(taken!(rig, Action::ChangeContacts(requester, ..) => requester));
    rig.handle(Event::ContactsChanged(requester, Ok(())));
    rig.handle(Event::ContactsRead(Ok(Contacts::default())));
    rig.wait(TICK);
    assert_eq!(rig.answers(), []);

    rig.zone.cx.actions.clear();
    rig.handle(Event::ContactsRead(Ok(party_with_bob_in("here"))));
    let sent = taken!(rig, Action::Send(_, message) => message);
    assert!(matches!(&sent[..], [ToClient::Party(_), ToClient::Answer(_)]), "{sent:?}");
}

#[test]
fn an_inbox_is_read_once_the_player_is_marked_as_here_and_then_only_when_a_notice_comes() {
    let mut rig = Rig::with_alice_knowing(Contacts::default());
    let reads = |rig: &mut Rig| taken!(rig, Action::ReadInboxes(inboxes) => inboxes).concat();
    assert_eq!(reads(&mut rig), []);
    rig.handle(Event::PresencePut);
    assert_eq!(reads(&mut rig), [("player1".to_owned(), 0)]);
    rig.handle(Event::InboxesRead(vec![Ok(vec![(5, line("x", "missed"))])]));
    assert_eq!(rig.lines_heard(), ["missed"]);

    for (name, wanted) in [("stranger", vec![]), ("player1", vec![("player1".to_owned(), 5)])] {
        rig.notify(Notices { mail: vec![name.into()], ..Notices::default() });
        assert_eq!(reads(&mut rig), wanted);
    }
}

#[test]
fn one_who_has_been_saved_for_a_trip_hears_their_inbox_in_the_next_zone() {
    let (mut rig, _) = Rig::with_alice_frozen();
    rig.handle(Event::PresencePut);
    rig.handle(Event::InboxesRead(vec![Ok(vec![(5, line("x", "later"))])]));
    assert_eq!(rig.lines_heard(), [""; 0]);
}

#[test]
fn nothing_from_an_ignored_player_gets_through() {
    let ties = Ties { ignored: vec!["player2".into()], ..Ties::default() };
    let mut rig =
        Rig::with_alice_knowing(Contacts { ties: [(ALICE, ties)].into(), ..Contacts::default() });
    rig.enter(BOB, SECOND, 1, Vec2::ZERO);
    rig.handle(Event::PresencePut);
    let lines = |channel: Channel| {
        let said = |number, from| (number, Line { channel: channel.into(), ..line(from, from) });
        vec![said(1, "player2"), said(2, "friend")]
    };
    rig.handle(Event::InboxesRead(vec![Ok(lines(Channel::Guild))]));
    rig.handle(Event::ChatRead(Ok(lines(Channel::World))));
    let say = Say { channel: Channel::Nearby.into(), text: "boo".into(), to: String::new() };
    rig.ask(SECOND, request::Kind::Say(say));
    rig.ask(SECOND, request::Kind::AskTrade(AskTrade { name: "player1".into() }));
    assert_eq!(rig.lines_heard(), ["friend"; 2]);
    assert_eq!(rig.answers(), [None, Some(Denial::NobodyNear)]);
}
