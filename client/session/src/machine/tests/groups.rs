//! What the player is told of their party, guild and friends.

use super::*;

/// The player is Ann.
fn ann() -> Rig {
    let mut rig = Rig::playing();
    rig.session.scene.as_mut().unwrap().name = "Ann".into();
    rig
}

/// The first is its leader.
fn party(names: &[&str]) -> Message {
    let member = |name: &&str| Companion {
        name: (*name).into(),
        leader: *name == names[0],
        ..Companion::default()
    };
    Message::Party(Party { members: names.iter().map(member).collect() })
}

fn guild(name: &str, message: &str, members: &[(&str, MemberRank)]) -> Message {
    let member = |&(name, rank): &(&str, MemberRank)| Contact {
        name: name.into(),
        land: String::new(),
        rank: rank.into(),
    };
    let members = members.iter().map(member).collect();
    Message::Guild(Guild { name: name.into(), tag: "IW".into(), message: message.into(), members })
}

fn invited_by(from: &str) -> Message {
    let invitation =
        Invitation { kind: InvitationKind::Party.into(), from: from.into(), guild: String::new() };
    Message::Invitations(Invitations { invitations: vec![invitation] })
}

fn news(rig: &mut Rig, link: LinkId, messages: impl IntoIterator<Item = Message>) -> String {
    messages.into_iter().for_each(|message| rig.handle(Event::Message(link, message)));
    let sentence = |action| match action {
        Action::Notify(Notice::Group(news)) => Some(news.to_string()),
        _ => None,
    };
    rig.actions().into_iter().filter_map(sentence).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_change_of_a_party_or_a_guild_is_told_once() {
    use MemberRank::*;
    let mut rig = ann();
    for (message, told) in [
        (party(&[]), ""),
        (party(&["Bob", "Ann"]), "You are in a party with Bob."),
        (party(&["Bob", "Ann", "Cy\u{1b}"]), "Cy\u{fffd} joins the party."),
        (party(&["Ann", "Cy\u{1b}"]), "Bob leaves the party. You are now the leader of the party."),
        (party(&[]), "You are no longer in a party."),
        (Message::Guild(Guild::default()), ""),
        (
            guild("Wolves", "Hi", &[("Bob", Leader), ("Ann", Member)]),
            "Your guild is Wolves <IW>. The guild's message: Hi",
        ),
        (
            guild("Wolves", "Hi", &[("Bob", Leader), ("Ann", Officer)]),
            "You are now an officer of the guild.",
        ),
        (guild("Lambs", "", &[("Bob", Leader), ("Ann", Officer)]), "Your guild is Lambs <IW>."),
        (Message::Guild(Guild::default()), "You are no longer in a guild."),
    ] {
        assert_eq!(news(&mut rig, FIRST, [message.clone(), message]), told);
    }
}

#[test]
fn groups_last_through_a_gate_and_are_no_news_on_the_other_side() {
    let mut rig = ann();
    let all = [
        party(&["Bob", "Ann"]),
        guild("Wolves", "Hi", &[("Ann", MemberRank::Leader)]),
        invited_by("Cy"),
    ];
    assert_eq!(
        news(&mut rig, FIRST, all.clone()),
        "The guild's message: Hi Cy invites you to a party."
    );

    rig.handle(Event::Message(FIRST, Message::Depart(passage("two"))));
    rig.handle(Event::Linked(SECOND, LAND.clone()));
    rig.welcome(SECOND);
    let groups = &rig.session.scene().unwrap().groups;
    assert_eq!((groups.party().len(), groups.invitations().len()), (2, 1));
    assert_eq!(news(&mut rig, SECOND, all), "");
    assert_eq!(news(&mut rig, SECOND, [invited_by("Di")]), "Di invites you to a party.");
}
