use waystone_game::Vec2;
use waystone_proto::v1::{Channel, Say, Talk};

use super::*;
use crate::{Unknown, fixtures::*};

/// Alice stands by the storyteller.
fn listening() -> (Social, Realms, Context) {
    let ((mut realms, mut cx), mut social) = (meadows(), Social::default());
    realms.add(ALICE, &claimed(ALICE, Vec2::new(-4.0, 2.0)), &mut cx);
    social.add(ALICE, &realms, cx.now);
    social.on_attached(ALICE, Heard::default(), &realms, &mut cx);
    (social, realms, cx)
}

fn shout() -> Say {
    Say { channel: Channel::World.into(), text: "hello".into(), to: String::new() }
}

#[test]
fn a_mute_ends_by_itself() {
    let (mut social, mut realms, mut cx) = listening();
    social.mute(ALICE, seconds(60), &cx);
    assert_eq!(social.say(ALICE, ASKED, &shout(), &mut realms, &mut cx), Err(Denial::Muted));
    cx.now += seconds(60);
    assert_eq!(social.say(ALICE, ASKED, &shout(), &mut realms, &mut cx), Ok(()));
}

#[test]
fn an_answer_for_an_old_connection_does_not_end_the_wait_of_the_new_one() {
    let (mut social, mut realms, mut cx) = listening();
    let newer = Requester::Player { character: ALICE, connection: SECOND, request: 1 };
    social.who(ALICE, ASKED, &mut cx);
    social.on_attached(ALICE, Heard::default(), &realms, &mut cx);
    social.who(ALICE, newer, &mut cx);
    for (answered, may_go) in [(ASKED, false), (newer, true)] {
        social.on_relayed(answered, Ok(None), &mut cx);
        assert_eq!(social.let_go(ALICE, true, &mut realms), may_go);
    }
    assert_eq!(cx.take_answers(), [None]);
}

#[test]
fn a_story_that_a_trip_cuts_short_can_be_asked_for_again_at_once() {
    for (is_trip, again) in [(true, Ok(())), (false, Err(Denial::TooSoon))] {
        let (mut social, mut realms, mut cx) = listening();
        let talk = Talk { npc: "storyteller".into(), words: "a <|dragon|>".into() };
        social.talk(ALICE, ASKED, &talk, &mut realms, &mut cx).unwrap();
        assert_eq!(take!(cx.actions, Action::Story { words, .. } => words), ["a dragon"]);
        assert!(social.let_go(ALICE, is_trip, &mut realms));
        assert_eq!(social.talk(ALICE, ASKED, &talk, &mut realms, &mut cx), again);
    }
}

#[test]
fn everyone_is_marked_online_again_when_the_live_store_comes_back() {
    let (mut social, realms, mut cx) = listening();
    let mut marked_after = |result| {
        social.on_presence_put(&realms, &mut cx);
        cx.actions.clear();
        social.on_chat_read(result, &realms, &mut cx);
        take!(cx.actions, Action::PutPresence { here, .. } => here).concat().len()
    };
    assert_eq!(
        [Ok(vec![]), Err(Unknown), Ok(vec![]), Ok(vec![])].map(&mut marked_after),
        [0, 0, 1, 0]
    );
}

#[test]
fn a_zone_reads_the_logs_ten_times_a_second_only_while_someone_is_in_it() {
    let empty = (Social::default(), meadows().0, meadows().1);
    for ((mut social, realms, mut cx), expected) in [(listening(), 60), (empty, 2)] {
        let mut reads = 0;
        for _ in 0..60 {
            cx.advance();
            social.tick(&realms, &mut cx);
            reads +=
                take!(cx.actions, Action::ReadChat { .. } | Action::ReadNotices { .. } => ()).len();
            social.on_chat_read(Ok(Vec::new()), &realms, &mut cx);
            social.on_notices_read(Ok(Vec::new()), &realms, &mut cx);
        }
        assert_eq!(reads, expected);
    }
}
