//! The session in virtual time. Each test plays the gateway and the zones.

mod dungeons;
mod fighting;
mod groups;

use std::sync::LazyLock;

use rand::SeedableRng;
use waystone_game::{Body, Content, Vec2};
use waystone_proto::{
    CloseReason, Gait, Input, Refused, Yaw,
    limits::TICK,
    snapshot,
    v1::{to_client::Message, *},
};

use super::*;
use crate::GatewayError;

const NORTH: Input = Input::moving(Gait::Run, Yaw::NORTH);
const INBOX_START: u64 = 40;
const FIRST: LinkId = LinkId(1);
const SECOND: LinkId = LinkId(2);

static LAND: LazyLock<Arc<Land>> =
    LazyLock::new(|| Arc::new(Land::build(Content::built_in(), "Meadows", 1101).unwrap()));

struct Rig {
    session: Session,
    now: Instant,
    zone_tick: u32,
}

fn zone(name: &str) -> ZoneAddress {
    ZoneAddress { zone: name.into(), ..Default::default() }
}

fn passage(to: &str) -> Passage {
    Passage { to: Some(zone(to)), ticket: vec![7], way: Way::Gate.into() }
}

fn refusal(kind: Refusal) -> Event {
    Event::Routed(Err(GatewayError::Refused(Refused::new(kind, "no"))))
}

fn after(steps: u32) -> Body {
    let mut body = Body::start();
    (0..steps).for_each(|_| {
        body.step(NORTH, &LAND, LAND.content.items.weapon_or_starting(Default::default()), drop)
    });
    body
}

impl Rig {
    fn new() -> Self {
        let now = Instant::now();
        Self {
            session: Session::new("Ember".into(), SmallRng::seed_from_u64(1), now),
            now,
            zone_tick: 0,
        }
    }

    /// Running north, with the first input sent with the ticket.
    fn playing() -> Self {
        let mut rig = Self::new();
        rig.session.hold(NORTH);
        rig.handle(Event::Routed(Ok(passage("one"))));
        rig.handle(Event::Linked(FIRST, LAND.clone()));
        rig.welcome(FIRST);
        rig.actions();
        rig
    }

    fn handle(&mut self, event: Event) {
        self.session.handle(event, self.now);
    }

    fn welcome(&mut self, link: LinkId) {
        self.handle(Event::Message(
            link,
            Message::Welcome(Box::new(Welcome {
                heard_inbox: Some(INBOX_START),
                unit: 1,
                own: Some(Body::start().own_state()),
                ..Welcome::default()
            })),
        ));
    }

    fn snapshot(&mut self, link: LinkId, input_ack: u32, body: Body) {
        self.zone_tick += 1;
        let head = SnapshotHead {
            tick: self.zone_tick,
            input_ack,
            own: Some(body.own_state()),
            ..SnapshotHead::default()
        };
        self.handle(Event::Snapshot(link, snapshot::Encoder::default().encode(&head, &[])));
    }

    fn ticks(&mut self, count: u32) {
        for _ in 0..count {
            self.now += TICK;
            self.session.tick(self.now);
        }
    }

    fn actions(&mut self) -> Vec<Action> {
        self.session.actions.drain(..).collect()
    }

    fn next_route(&mut self) -> Wanted {
        for _ in 0..100 {
            self.ticks(1);
            if let Some(Action::Route(wanted)) = self.actions().pop() {
                return wanted;
            }
        }
        panic!("it never asked the gateway");
    }

    fn position(&self) -> Vec2 {
        self.session.scene().unwrap().body().position
    }
}

#[test]
fn a_late_snapshot_that_agrees_changes_nothing() {
    let mut rig = Rig::playing();
    rig.ticks(9);
    assert_eq!(rig.position(), after(10).position);
    rig.snapshot(FIRST, 4, after(4));
    assert_eq!(rig.position(), after(10).position);

    rig.ticks(1);
    let Some(Action::Inputs(FIRST, inputs)) = rig.actions().pop() else { panic!() };
    assert_eq!((inputs.newest, inputs.packed.len()), (11, 7), "5 to 11 are still unacknowledged");
}

#[test]
fn a_snapshot_that_disagrees_wins_and_is_eased_in() {
    let mut rig = Rig::playing();
    rig.ticks(9);
    let shown = |rig: &Rig, later| rig.session.scene().unwrap().own_pose(rig.now + later).position;
    let before = shown(&rig, Duration::ZERO);
    rig.snapshot(FIRST, 4, after(2));
    assert_eq!(rig.position(), after(8).position);
    assert!(shown(&rig, Duration::ZERO).distance(before) < 1e-5);
    assert!(shown(&rig, Duration::from_secs(1)).distance(after(8).position) < 1e-3);
}

#[test]
fn a_zone_that_comes_back_to_the_first_guess_corrects_the_second() {
    let mut rig = Rig::playing();
    rig.ticks(9);
    rig.snapshot(FIRST, 4, after(2));
    rig.snapshot(FIRST, 5, after(5));
    assert_eq!(rig.position(), after(10).position);
}

#[test]
fn a_link_that_was_dialled_ahead_is_kept_when_the_zone_renews_its_certificate_for_browsers() {
    let mut rig = Rig::playing();
    let before = ZoneAddress { browser_certificates: vec![vec![1], vec![2]], ..zone("two") };
    for to in [before, zone("two")] {
        rig.handle(Event::Message(FIRST, Message::GateAhead(GateAhead { to: Some(to) })));
    }
    rig.handle(Event::Message(FIRST, Message::Depart(passage("two"))));
    assert!(matches!(rig.actions()[..], [Action::Dial(SECOND, _), Action::HangUp(FIRST)]));
}

#[test]
fn a_trip_uses_the_link_that_was_dialled_ahead_and_sends_the_held_input_with_the_ticket() {
    let mut rig = Rig::playing();
    rig.handle(Event::Message(FIRST, Message::GateAhead(GateAhead { to: Some(zone("two")) })));
    assert_eq!(rig.actions(), [Action::Dial(SECOND, zone("two"))]);
    rig.handle(Event::Linked(SECOND, LAND.clone()));
    rig.snapshot(FIRST, 1, after(1));
    rig.ticks(1);
    rig.snapshot(FIRST, 1, after(1));
    rig.actions();

    rig.handle(Event::Message(FIRST, Message::Depart(passage("two"))));
    let join = Join {
        ticket: vec![7],
        inputs: Some(Inputs { newest: 1, packed: vec![NORTH.pack()], ..Inputs::default() }),
        heard: Some(0),
        heard_inbox: Some(INBOX_START),
    };
    assert_eq!(
        rig.actions(),
        [Action::HangUp(FIRST), Action::Send(SECOND, to_zone::Message::Join(join))]
    );

    rig.welcome(SECOND);
    rig.ticks(1);
    rig.snapshot(SECOND, 1, after(1));
    assert!(rig.actions().contains(&Action::Measure(Sample::Handoff(2 * TICK))));
    assert_eq!(rig.position(), after(2).position);
}

#[test]
fn a_destination_that_cannot_be_reached_is_named_to_the_gateway() {
    let mut rig = Rig::playing();
    rig.handle(Event::Message(FIRST, Message::Depart(passage("two"))));
    rig.handle(Event::Lost(SECOND, Loss::Broken("silence".into())));
    assert!(rig.actions().contains(&Action::Measure(Sample::HandoffFailed("silence".into()))));
    assert_eq!(rig.next_route().unreachable_zones, ["two"]);
}

#[test]
fn two_seconds_of_silence_send_the_client_back_to_the_gateway() {
    let mut rig = Rig::playing();
    rig.ticks(40);
    assert!(rig.session.is_playing());
    rig.ticks(1);
    assert!(rig.actions().contains(&Action::HangUp(FIRST)));
    assert!(rig.next_route().unreachable_zones.is_empty());

    rig.handle(Event::Lost(FIRST, Loss::Closed(CloseReason::Replaced)));
    assert_eq!(rig.session.ending(), None, "our own rejoin replaced that link");
}

#[test]
fn being_replaced_is_final() {
    let mut rig = Rig::playing();
    rig.handle(Event::Lost(FIRST, Loss::Closed(CloseReason::Replaced)));
    rig.ticks(200);
    assert_eq!(rig.actions().pop(), Some(Action::Notify(Notice::Closed(Ending::Replaced))));
}

#[test]
fn a_land_that_stays_down_offers_the_first_land_and_ends_with_its_cause() {
    let mut rig = Rig::new();
    rig.handle(refusal(Refusal::LandDown));
    assert!(rig.session.trouble(rig.now).unwrap().may_go_home);
    assert!(!rig.next_route().or_first_land);
    rig.session.go_home();

    let mut tries = 0;
    while {
        rig.handle(refusal(Refusal::LandDown));
        rig.session.ending().is_none()
    } {
        assert!(rig.next_route().or_first_land);
        tries += 1;
    }
    assert!((75..160).contains(&tries), "{tries}");
    assert_eq!(rig.session.ending().unwrap().to_string(), "gave up after five minutes: no");
}

#[test]
fn what_is_shown_stays_smooth_through_a_push_a_stun_and_a_slow_that_were_not_foreseen() {
    let mut rig = Rig::playing();
    let restraints = Restraints {
        push_ticks: 8,
        push_x: 0.5,
        stun_ticks: 16,
        slow_ticks: 40,
        slow_to: 0.5,
        ..Default::default()
    };
    let (mut truth, sword) = (
        Body { restraints, ..after(1) },
        LAND.content.items.weapon_or_starting(Default::default()),
    );
    rig.ticks(3);

    let shown = |rig: &Rig, later| rig.session.scene().unwrap().own_pose(rig.now + later).position;
    let mut last = shown(&rig, Duration::ZERO);
    for ack in 1..60 {
        let predicted = rig.position();
        rig.snapshot(FIRST, ack, truth);
        assert!(
            ack == 1 || rig.position() == predicted,
            "only the first news of it corrects anything"
        );
        for frame in 0..5 {
            let now = shown(&rig, TICK * frame / 5);
            assert!(now.distance(last) < 0.3, "a jump of {} m in 10 ms", now.distance(last));
            last = now;
        }
        rig.ticks(1);
        truth.step(NORTH, &LAND, sword, drop);
    }
}

#[test]
fn an_attack_tapped_between_two_ticks_is_sent_once() {
    let mut rig = Rig::playing();
    rig.session.hold(Input::ATTACK);
    rig.session.hold(Input::default());
    rig.ticks(2);
    let Some(Action::Inputs(_, inputs)) = rig.actions().pop() else { panic!() };
    assert_eq!(inputs.packed[1..], [Input::ATTACK.pack(), Input::default().pack()]);
}

#[test]
fn what_a_zone_has_not_answered_is_asked_of_the_next_with_our_place_in_the_chat() {
    let mut rig = Rig::playing();
    let [answered, _] = ["one", "two"].map(|text| rig.session.ask(Ask::Shout(text.into())));
    rig.handle(Event::Message(FIRST, Message::Answer(Answer { id: 1, ..Answer::default() })));
    assert_eq!(rig.actions().pop(), Some(Action::Notify(Notice::Answered(answered, Ok(None)))));
    rig.handle(Event::Message(
        FIRST,
        Message::Chat(Chat { lines: Vec::new(), heard: 77, heard_inbox: 0 }),
    ));

    rig.handle(Event::Message(FIRST, Message::Depart(passage("two"))));
    rig.session.ask(Ask::Who);
    rig.handle(Event::Linked(SECOND, LAND.clone()));
    rig.welcome(SECOND);
    let sent = rig.actions().into_iter().filter_map(|action| match action {
        Action::Send(SECOND, to_zone::Message::Join(join)) => join.heard,
        Action::Send(SECOND, to_zone::Message::Request(request)) => Some(request.id.into()),
        _ => None,
    });
    assert_eq!(sent.collect::<Vec<_>>(), [77, 2, 3]);
}

#[test]
fn the_next_zone_is_told_where_the_inbox_began_although_no_line_has_come() {
    let mut rig = Rig::playing();
    rig.handle(Event::Message(FIRST, Message::Depart(passage("two"))));
    rig.handle(Event::Linked(SECOND, LAND.clone()));
    let told = rig.actions().into_iter().find_map(|action| match action {
        Action::Send(SECOND, to_zone::Message::Join(join)) => join.heard_inbox,
        _ => None,
    });
    assert_eq!(told, Some(INBOX_START));
}

#[test]
fn a_request_is_not_repeated_after_a_lost_connection_as_it_may_have_happened() {
    let mut rig = Rig::playing();
    let asked = rig.session.ask(Ask::Who);
    rig.handle(Event::Lost(FIRST, Loss::Broken("cut".into())));
    assert!(
        rig.actions().contains(&Action::Notify(Notice::Answered(asked, Err(AskError::Unanswered))))
    );
}

#[test]
fn a_correction_is_measured_as_how_far_a_snapshot_moves_the_predicted_body() {
    let mut rig = Rig::playing();
    rig.ticks(9);
    rig.snapshot(FIRST, 4, after(4));
    rig.snapshot(FIRST, 6, after(4));
    let centimetres = rig.actions().into_iter().filter_map(|action| match action {
        Action::Measure(Sample::Snapshot { correction_m, .. }) => {
            Some((correction_m * 100.0).round())
        }
        _ => None,
    });
    assert_eq!(centimetres.collect::<Vec<_>>(), [0.0, 31.0]);
}
