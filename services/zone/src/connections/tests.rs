use std::collections::BTreeSet;

use proptest::prelude::*;
use waystone_game::{Vec2, objects::ObjectTree};
use waystone_proto::{
    ObjectId, PROTOCOL, Ticket,
    v1::{Hello, Join, Passage, Request, Use, Who, to_zone::Message as ToZone},
};
use waystone_records::MapKeys;

use super::*;
use crate::fixtures::*;

const BOTH: Lanes = Lanes { talk: true, ordered: true };

/// Alice is playing on the first link.
fn attached() -> (Connections, Realms, Context) {
    let ((mut realms, mut cx), mut connections) = (meadows(), Connections::default());
    realms.add(ALICE, &claimed(ALICE, Vec2::ZERO), &mut cx);
    connections.add(ALICE);
    join(&mut connections, FIRST, &realms, &mut cx);
    (connections, realms, cx)
}

fn join(connections: &mut Connections, id: ConnectionId, realms: &Realms, cx: &mut Context) {
    let hello = Hello { protocol: PROTOCOL, ..Hello::default() };
    let join = Join { ticket: Ticket::new(ALICE, [0; 24]).to_bytes(), ..Join::default() };
    connections.on_connected(id, cx);
    for message in [ToZone::Hello(hello), ToZone::Join(join)] {
        connections.on_message(id, message, &MEADOWS, cx);
    }
    connections.attach(ALICE, id, Default::default(), 0, realms, cx);
}

#[test]
fn talk_overtakes_requests_that_wait_for_a_write() {
    let (mut connections, _, mut cx) = attached();
    let asked = [Kind::Use(Use { object: 1 }), Kind::Who(Who {}), Kind::Use(Use { object: 2 })];
    for kind in asked.clone() {
        let request = ToZone::Request(Request { id: 1, kind: Some(kind) });
        connections.on_message(FIRST, request, &MEADOWS, &mut cx);
    }
    let only_talk = Lanes { ordered: false, ..BOTH };
    let served = [only_talk, only_talk, BOTH, BOTH]
        .map(|open| connections.next_request(ALICE, open, &mut cx).map(|(_, kind)| kind));
    let [first, who, second] = asked.map(Some);
    assert_eq!(served, [who, None, first, second]);
}

#[test]
fn a_link_that_is_replaced_is_closed_without_detaching_the_player_and_gets_no_late_answer() {
    let (mut connections, realms, mut cx) = attached();
    join(&mut connections, SECOND, &realms, &mut cx);
    assert_eq!(
        take!(cx.actions, Action::Close(id, why) => (id, why)),
        [(FIRST, CloseReason::Replaced)]
    );
    assert!(!cx.signals.contains(&Signal::Detached(ALICE)));

    cx.actions.clear();
    connections.answer(ASKED, Ok(None), &mut cx);
    assert_eq!(cx.actions, []);
}

#[test]
fn a_client_that_has_its_ticket_is_left_five_seconds_to_hang_up() {
    let (mut connections, realms, mut cx) = attached();
    connections.part(ALICE, &mut cx);
    connections.send_off(ALICE, Passage::default(), &mut cx);
    connections.remove(ALICE, CloseReason::Done, &mut cx);
    let open_ticks = (0..200).take_while(|_| {
        cx.advance();
        connections.tick(&realms, &mut cx);
        connections.has_handoffs()
    });
    assert_eq!(open_ticks.count(), 99);
}

/// A client's picture of the ground, kept as the real one keeps it.
struct Watcher {
    realms: Realms,
    cx: Context,
    view: GroundView,
    seen: ObjectTree,
}

impl Watcher {
    fn new() -> Self {
        let (mut realms, mut cx) = meadows();
        realms.add(ALICE, &claimed(ALICE, Vec2::ZERO), &mut cx);
        Self { realms, cx, view: GroundView::default(), seen: ObjectTree::default() }
    }

    fn put(&mut self, id: i64, at: Option<Vec2>) {
        let keys = MapKeys { things: [ObjectId(id)].into(), ..MapKeys::default() };
        let truth = at.map(|at| pouch_at(id, at)).into_iter().collect();
        self.realms.on_committed(Default::default(), keys, &truth, &mut self.cx);
    }

    /// Gives how many things the client was told of.
    fn look(&mut self, here: Vec2) -> usize {
        let news = self.view.update(self.realms.ground_of(ALICE), here, 64.0).unwrap_or_default();
        self.seen.see(&news);
        news.objects.len() + news.gone.len()
    }
}

#[test]
fn a_pickup_from_a_great_heap_is_one_change_and_the_rest_of_the_heap_comes_into_view_in_time() {
    let mut watcher = Watcher::new();
    (1..=1000).for_each(|id| watcher.put(id, Some(Vec2::X * id as f32 / 100.0)));
    assert_eq!(watcher.look(Vec2::ZERO), 512);
    watcher.put(1, None);
    assert_eq!(watcher.look(Vec2::ZERO), 1);
    for beyond_the_heap in [Some(Vec2::Y * 20.0), None] {
        watcher.put(2000, beyond_the_heap);
        assert_eq!(watcher.look(Vec2::ZERO), 1);
    }

    for id in 2..=1000 {
        assert!(watcher.seen.get(ObjectId(id)).is_some(), "the nearest is always shown");
        watcher.put(id, None);
        watcher.look(Vec2::ZERO);
    }
    assert!(watcher.seen.is_empty());
}

#[test]
fn a_heap_that_grows_round_a_player_is_never_shown_beyond_the_limit() {
    let mut watcher = Watcher::new();
    for id in 1..=1000 {
        watcher.put(id, Some(Vec2::X * 100.0 / (id + 10) as f32));
        watcher.look(Vec2::ZERO);
        assert!(watcher.seen.len() <= 576);
    }
    watcher.look(Vec2::ZERO);
    assert!(watcher.seen.get(ObjectId(1000)).is_some());
}

fn spot() -> impl Strategy<Value = Vec2> {
    (-90.0f32..90.0, -90.0f32..90.0).prop_map(Vec2::from)
}

proptest! {
    #[test]
    fn a_client_is_shown_all_that_is_in_sight_and_nothing_that_is_gone(
        steps in prop::collection::vec((prop::collection::vec((1i64..30, prop::option::of(spot())), 0..5), spot()), 1..60),
    ) {
        let (mut watcher, mut here) = (Watcher::new(), Vec2::ZERO);
        for (changes, stride) in steps {
            changes.into_iter().for_each(|(id, at)| watcher.put(id, at));
            here += stride / 40.0;
            watcher.look(here);
            let truth = watcher.realms.ground_of(ALICE).things();
            let in_sight = truth.lying().filter(|(_, at)| at.distance(here) <= 64.0);
            let shown: BTreeSet<_> = watcher.seen.iter().map(|(thing, _)| thing.id).collect();
            prop_assert!(in_sight.into_iter().all(|(thing, _)| shown.contains(&thing.id)));
            prop_assert!(watcher.seen.iter().all(|node| truth.get(node.0.id) == Some(node)));
        }
    }
}
