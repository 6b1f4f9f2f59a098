//! The commands for parties, guilds and friends.

use serde_json::{Value, json};
use waystone_proto::v1::Contact;
use waystone_session::{
    Ask, Group, GroupAsk, GroupNews, Invitation, InvitedTo, Listing, PartyMember, Scene, rank_name,
};

use crate::{
    Console,
    output::{Answer, Report},
    views::{bearing, rounded},
};

impl Console {
    pub(crate) async fn list(&mut self, listing: Listing) -> Answer {
        self.refresh().await;
        self.view(|scene| report(scene, listing))
    }

    /// If that is refused, what the client knows is still the best answer.
    pub(crate) async fn refresh(&mut self) {
        self.ask(Ask::Refresh).await.ok();
    }

    /// Events put most changes into words, so the answer speaks only where none does.
    pub(crate) async fn change(&mut self, ask: Ask, listing: Listing) -> Answer {
        self.ask(ask.clone()).await?;
        self.view(|scene| {
            let words = ask.confirmation(scene).unwrap_or_default();
            report(scene, listing).with_text(words)
        })
    }
}

/// What a request changes, and so what its answer lists.
pub(crate) fn listing_of(ask: &Ask) -> Option<Listing> {
    match ask {
        Ask::Group(group, _) => Some(Listing::Group(*group)),
        Ask::Befriend(_) | Ask::Unfriend(_) => Some(Listing::Friends),
        _ => None,
    }
}

fn report(scene: &Scene, listing: Listing) -> Report {
    let (mut lines, mut fields) = match listing {
        Listing::Group(Group::Party) => party(scene),
        Listing::Group(Group::Guild) => guild(scene),
        Listing::Friends => friends(scene),
    };
    let is_listed =
        |invitation: &&Invitation| listing_of(&invitation.answer(true)) == Some(listing);
    let waiting: Vec<_> = scene.groups.invitations().iter().filter(is_listed).collect();
    lines.extend(waiting.iter().map(|invitation| prompt(invitation)));
    fields["invitations"] = waiting.into_iter().map(invitation_fields).collect();
    Report::new(lines.join("\n"), fields)
}

fn party(scene: &Scene) -> (Vec<String>, Value) {
    let (mut lines, mut members) = (Vec::new(), Vec::new());
    for PartyMember { name, is_leader, place, level, health, at } in scene.party() {
        let notes = [
            is_leader.then(|| "leader".to_owned()),
            level.map(|level| format!("level {level}")),
            health.map(|health| match health {
                (0, _) => "dead".to_owned(),
                (health, most) => format!("health {health} of {most}"),
            }),
            Some(match (place, at) {
                _ if name == scene.name => "you".to_owned(),
                (None, _) => "offline".to_owned(),
                (Some((_, zone)), Some(at)) if zone == scene.zone.as_str() => bearing(scene, at),
                (Some((land, _)), _) if land == scene.land.name() => "in another layer".to_owned(),
                (Some((land, _)), _) => format!("in the {land}"),
            }),
        ];
        lines.push(format!("{name}: {}.", Vec::from_iter(notes.into_iter().flatten()).join(", ")));
        let ((land, zone), (health, max_health)) = (place.unzip(), health.unzip());
        members.push(json!({
            "name": name, "leader": is_leader, "online": place.is_some(), "land": land,
            "zone": zone, "health": health, "max_health": max_health, "level": level,
            "x": at.map(|at| rounded(at.x)), "z": at.map(|at| rounded(at.y)),
        }));
    }
    let none = "You are not in a party. `party invite NAME` starts one.";
    lines.extend(members.is_empty().then(|| none.to_owned()));
    (lines, json!({ "members": members }))
}

fn guild(scene: &Scene) -> (Vec<String>, Value) {
    let Some(guild) = scene.groups.guild() else {
        let none = "You are not in a guild. `guild create NAME` starts one.";
        let fields = json!({ "name": null, "tag": null, "message": null, "members": [] });
        return (vec![none.to_owned()], fields);
    };
    let mut lines = vec![format!("{} <{}>. {}", guild.name, guild.tag, guild.message)];
    let mut members = Vec::new();
    for member in &guild.members {
        let (rank, mut fields) = (rank_name(member.rank()), contact_fields(member));
        lines.push(format!("{}: {rank}, {}.", member.name, whereabouts(member)));
        fields["rank"] = rank.into();
        members.push(fields);
    }
    let fields = json!({ "name": guild.name, "tag": guild.tag, "message": guild.message, "members": members });
    (lines, fields)
}

fn friends(scene: &Scene) -> (Vec<String>, Value) {
    let friends = scene.groups.friends();
    let mut lines: Vec<_> =
        friends.iter().map(|friend| format!("{}: {}.", friend.name, whereabouts(friend))).collect();
    let none = "You have no friends yet. `friend NAME` asks someone.";
    lines.extend(friends.is_empty().then(|| none.to_owned()));
    (lines, json!({ "friends": Vec::from_iter(friends.iter().map(contact_fields)) }))
}

fn whereabouts(Contact { land, .. }: &Contact) -> String {
    if land.is_empty() { "offline".to_owned() } else { format!("in the {land}") }
}

fn contact_fields(Contact { name, land, .. }: &Contact) -> Value {
    let land = Some(land).filter(|land| !land.is_empty());
    json!({ "name": name, "online": land.is_some(), "land": land })
}

fn prompt(invitation: &Invitation) -> String {
    let from = &invitation.from;
    match invitation.answer(true) {
        Ask::Group(group, GroupAsk::Accept(_)) => {
            format!("{invitation} Type `{0} accept {from}`, or `{0} decline {from}`.", group.name())
        }
        _ => format!("{invitation} Type `friend {from}`, or `unfriend {from}`."),
    }
}

fn invitation_fields(Invitation { from, to }: &Invitation) -> Value {
    let (to, guild) = match to {
        InvitedTo::Party => ("party", None),
        InvitedTo::Guild(name) => ("guild", Some(name)),
        InvitedTo::Friendship => ("friend", None),
    };
    json!({ "from": from, "to": to, "guild": guild })
}

/// The event's name and its body. A `name` of null is the player.
pub(crate) fn event(news: &GroupNews) -> (&'static str, Report) {
    let (event, fields) = match news {
        GroupNews::Invited(it) => {
            return ("invited", Report::new(prompt(it), invitation_fields(it)));
        }
        GroupNews::InParty(_) => ("party", json!({ "change": "joined", "name": null })),
        GroupNews::InGuild { name, tag } => {
            ("guild", json!({ "change": "guild", "guild": name, "tag": tag }))
        }
        GroupNews::Joined(group, name) => {
            (group.name(), json!({ "change": "joined", "name": name }))
        }
        GroupNews::Left(group, name) => (group.name(), json!({ "change": "left", "name": name })),
        GroupNews::Ranked(group, name, rank) => {
            (group.name(), json!({ "change": "rank", "name": name, "rank": rank_name(*rank) }))
        }
        GroupNews::GuildMessage(text) => ("guild", json!({ "change": "message", "text": text })),
        GroupNews::Befriended(name) => ("friend", json!({ "name": name })),
    };
    (event, Report::new(news.to_string(), fields))
}
