use waystone_records::Maintenance;

use super::*;

impl Rig {
    /// What clients are told when SQL says that maintenance begins in so many seconds.
    fn read_maintenance(&mut self, left: Option<u64>) -> Vec<(ConnectionId, String)> {
        let plan = left.map(|left| Maintenance {
            starts_ms: 1,
            starts_in: seconds(left),
            message: "back soon".into(),
        });
        self.handle(Event::MaintenanceRead(plan));
        taken!(self, Action::Send(id, ToClient::Chat(chat)) => (id, chat.lines[0].text.clone()))
    }
}

#[test]
fn players_are_warned_at_once_and_at_each_mark_and_newcomers_as_they_come() {
    let mut rig = Rig::with_alice_at(0.0, 0.0);
    let closes =
        |to, time| vec![(to, format!("The server closes for maintenance in {time}: back soon"))];
    assert_eq!(rig.read_maintenance(None), []);
    assert_eq!(rig.read_maintenance(Some(420)), closes(FIRST, "7 minutes"));
    assert_eq!(rig.read_maintenance(Some(301)), []);
    assert_eq!(rig.read_maintenance(Some(299)), closes(FIRST, "5 minutes"));
    rig.enter(BOB, SECOND, 1, Vec2::ZERO);
    assert_eq!(rig.read_maintenance(Some(240)), closes(SECOND, "4 minutes"));

    let off = [FIRST, SECOND].map(|to| (to, "Maintenance is called off".to_owned()));
    assert_eq!(rig.read_maintenance(None), off);
    assert!(rig.read_maintenance(None).is_empty() && rig.releases().is_empty());
}

#[test]
fn once_it_has_begun_each_player_is_saved_and_only_then_disconnected() {
    let mut rig = Rig::with_alice_at(3.0, 0.0);
    let closed = "The server is closed for maintenance: back soon".to_owned();
    assert_eq!(rig.read_maintenance(Some(0)), [(FIRST, closed)]);
    assert_eq!(only(rig.releases()).state.place.unwrap().x, 3.0);
    assert_eq!(rig.closed(), []);
    rig.handle(Event::Released(ALICE, Ok(Released::Done)));
    assert_eq!(rig.closed(), [(FIRST, CloseReason::Maintenance)]);

    // She is back before the zone has read that it is over.
    rig.enter(ALICE, SECOND, 3, Vec2::ZERO);
    rig.wait(seconds(1));
    assert!(rig.read_maintenance(None).is_empty() && rig.releases().is_empty());
}
