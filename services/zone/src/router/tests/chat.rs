use super::*;

impl Rig {
    fn say(&mut self, channel: Channel, text: &str) {
        self.ask(
            FIRST,
            request::Kind::Say(Say {
                channel: channel.into(),
                text: text.into(),
                to: String::new(),
            }),
        );
    }

    fn heard(&mut self) -> Vec<(ConnectionId, String)> {
        let chats = taken!(self, Action::Send(id, ToClient::Chat(chat)) => (id, chat.lines));
        chats
            .into_iter()
            .flat_map(|(id, lines)| lines.into_iter().map(move |line| (id, line.text)))
            .collect()
    }

    fn news(&mut self, lines: &[(u64, Channel, &str, &str)]) {
        let line = |&(number, channel, to, text): &(u64, Channel, &str, &str)| {
            (
                number,
                Line {
                    channel: channel.into(),
                    from: "x".into(),
                    text: text.into(),
                    to: to.into(),
                    countdown: None,
                },
            )
        };
        self.handle(Event::ChatRead(Ok(lines.iter().map(line).collect())));
    }
}

#[test]
fn five_lines_may_be_said_at_once_and_then_one_every_two_seconds() {
    let mut rig = Rig::with_alice_at(0.0, 0.0);
    for (pause, allowed) in [(Duration::ZERO, 5), (TICK * 39, 0), (TICK, 1), (seconds(60), 5)] {
        rig.wait(pause);
        (0..8).for_each(|_| rig.say(Channel::Nearby, "hello"));
        assert_eq!(rig.answers().iter().filter(|answer| answer.is_none()).count(), allowed);
    }
}

#[test]
fn a_nearby_line_carries_64_m_and_a_bad_one_nowhere() {
    let mut rig = Rig::with_alice_at(0.0, 0.0);
    let mut far = (0..100).map(|step| Vec2::new(0.0, 65.0 + step as f32));
    rig.enter(BOB, SECOND, 1, far.find(|at| MEADOWS.is_walkable(*at)).unwrap());
    for (channel, text) in
        [(Channel::Nearby, "hi"), (Channel::Nearby, "\u{1b}[2J"), (Channel::Announcement, "obey")]
    {
        rig.say(channel, text);
    }
    assert_eq!(rig.heard(), [(FIRST, "hi".into())]);
    assert_eq!(rig.answers(), [None, Some(Denial::Unprintable), Some(Denial::UnknownRequest)]);
}

#[test]
fn a_traveller_hears_each_line_once_whether_this_zone_is_behind_or_ahead() {
    let mut rig = Rig::new(10);
    rig.news(&[
        (1, Channel::World, "", "old"),
        (2, Channel::Private, "player1", "missed"),
        (3, Channel::Private, "other", "secret"),
    ]);
    rig.heard = Some(1);
    rig.enter(ALICE, FIRST, 1, Vec2::ZERO);
    assert_eq!(rig.heard(), [(FIRST, "missed".into())]);

    rig.heard = Some(4);
    rig.enter(BOB, SECOND, 1, Vec2::ZERO);
    rig.news(&[(4, Channel::World, "", "known to Bob")]);
    assert_eq!(rig.heard(), [(FIRST, "known to Bob".into())]);
}

#[test]
fn old_lines_are_not_replayed_to_someone_who_comes_from_a_newer_zone() {
    let mut rig = Rig { heard: Some(0), ..Rig::new(10) };
    rig.news(&[(1, Channel::World, "", "old")]);
    rig.wait(seconds(121));
    rig.news(&[]);
    rig.enter(ALICE, FIRST, 1, Vec2::ZERO);
    assert_eq!(rig.heard(), []);
}

#[test]
fn a_departure_waits_for_the_answer_to_a_shout() {
    let (mut rig, ticket) = Rig::with_alice_in_the_gate();
    rig.say(Channel::World, "farewell");
    let requester = only(taken!(rig, Action::Post { requester, .. } => requester));
    rig.handle(Event::Seated(ticket, Ok(ashlands())));
    assert!(rig.releases().is_empty());
    rig.handle(Event::Relayed(requester, Ok(None)));
    assert_eq!((rig.answers(), rig.releases().len()), (vec![None], 1));
}
