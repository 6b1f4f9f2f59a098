use super::*;

impl Rig {
    pub(super) fn with_alice_and_bob(apart: f32) -> Self {
        let mut rig = Self::with_alice_at(0.0, 1.0);
        rig.enter(BOB, SECOND, 1, Vec2::new(apart, 1.0));
        rig
    }

    pub(super) fn ask_duel(&mut self, id: ConnectionId, name: &str) -> Option<Denial> {
        self.ask(id, request::Kind::AskDuel(AskDuel { name: name.into() }));
        only(self.answers())
    }

    pub(super) fn duels(&mut self) -> Vec<(ConnectionId, DuelState)> {
        taken!(self, Action::Send(to, ToClient::Duel(duel)) => (to, duel.state()))
    }
}

fn both(state: DuelState) -> [(ConnectionId, DuelState); 2] {
    [(FIRST, state), (SECOND, state)]
}

#[test]
fn a_duel_begins_when_both_have_asked_and_is_told_again_to_one_who_rejoins() {
    let mut rig = Rig::with_alice_and_bob(1.0);
    assert_eq!(rig.ask_duel(FIRST, "PLAYER2"), None);
    assert_eq!(rig.duels(), both(DuelState::Asked));
    assert_eq!(rig.ask_duel(SECOND, "player1"), None);
    assert_eq!(rig.duels(), [(SECOND, DuelState::Countdown), (FIRST, DuelState::Countdown)]);
    assert_eq!(rig.ask_duel(FIRST, "player2"), Some(Denial::Duelling));
    rig.wait(seconds(3));
    assert_eq!(rig.duels(), both(DuelState::Fighting));

    let third = ConnectionId(3);
    rig.enter(BOB, third, 2, Vec2::ZERO);
    assert_eq!(rig.duels(), [(third, DuelState::Fighting)]);
    assert_eq!(rig.ask_duel(third, ""), None);
    rig.wait(seconds(1));
    assert_eq!(rig.duels(), [(third, DuelState::Lost), (FIRST, DuelState::Won)]);
}

#[test]
fn a_request_can_be_declined_and_lapses_and_cannot_be_repeated_without_end() {
    let mut rig = Rig::with_alice_and_bob(1.0);
    rig.ask_duel(FIRST, "player2");
    assert_eq!(rig.ask_duel(SECOND, ""), None);
    assert_eq!(rig.duels()[2..], both(DuelState::Cancelled));
    assert_eq!(rig.ask_duel(SECOND, ""), Some(Denial::NotDuelling));

    let answers = [(); 5].map(|()| rig.ask_duel(FIRST, "player2"));
    assert_eq!(answers, [None, None, None, None, Some(Denial::TooFast)]);
    rig.duels();
    rig.wait(seconds(30));
    assert_eq!(rig.duels(), both(DuelState::Cancelled));
}

#[test]
fn only_another_player_nearby_can_be_asked() {
    let mut rig = Rig::with_alice_and_bob(11.0);
    for name in ["player1", "player2", "Guide", "nobody"] {
        assert_eq!(rig.ask_duel(FIRST, name), Some(Denial::NobodyToDuel));
    }
}
