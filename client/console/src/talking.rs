//! The commands for chat, NPCs and the account.

use serde_json::json;
use waystone_proto::{
    same_name,
    v1::{Channel, Line, Roster},
};
use waystone_session::{Ask, ChatCommand};

use crate::{
    Console, groups,
    output::{Answer, Report, text},
};

impl Console {
    pub(crate) async fn chat(&mut self, command: ChatCommand) -> Answer {
        match command {
            ChatCommand::Ask(join @ Ask::Join(_)) => self.travel_by(join).await,
            ChatCommand::Ask(ask) => match groups::listing_of(&ask) {
                Some(listing) => self.change(ask, listing).await,
                None => self.speak(ask).await,
            },
            ChatCommand::List(listing) => self.list(listing).await,
            ChatCommand::SetIgnored { name, ignored } => {
                self.player()?.account.set_ignored(&name, ignored).await.map_err(text)?;
                self.refresh().await;
                self.list_ignored()
            }
            ChatCommand::ListIgnored => self.list_ignored(),
        }
    }

    async fn speak(&mut self, ask: Ask) -> Answer {
        Ok(self.ask(ask).await?.map_or_else(|| Report::new("", json!({})), |roster| who(&roster)))
    }

    pub(crate) async fn talk(&mut self, line: &str) -> Answer {
        let land = self.view(|scene| scene.land.clone())?;
        let is_an_npc = |name| land.npcs().iter().any(|(_, npc)| same_name(&npc.name, name));
        let ends = line.match_indices(' ').map(|(at, _)| at).chain([line.len()]);
        let (npc, words) = ends
            .map(|end| line.split_at(end))
            .rfind(|(name, _)| is_an_npc(name))
            .unwrap_or((line, ""));
        self.speak(Ask::Talk { npc: npc.to_owned(), words: words.to_owned() }).await
    }

    fn list_ignored(&self) -> Answer {
        let names = self.player()?.with(|session| session.ignored().to_vec());
        let whom = if names.is_empty() { "nobody".to_owned() } else { names.join(", ") };
        Ok(Report::new(format!("You ignore {whom}."), json!({ "ignored": names })))
    }

    pub(crate) async fn change_password(&self, old: &str, new: &str) -> Answer {
        self.player()?.account.change_password(old, new).await.map_err(text)?;
        Ok(Report::new("Your password is changed.", json!({})))
    }
}

pub(crate) fn heard(line: &Line) -> Report {
    let Line { from, text, to, .. } = line;
    let (channel, how) = match line.channel() {
        Channel::World => ("world", "shouts".to_owned()),
        Channel::Private => ("private", format!("tells {to}")),
        Channel::Npc => ("npc", "(an NPC) says".to_owned()),
        Channel::Party => ("party", "tells the party".to_owned()),
        Channel::Guild => ("guild", "tells the guild".to_owned()),
        Channel::Announcement => ("announcement", "announces".to_owned()),
        Channel::Nearby | Channel::Unspecified => ("nearby", "says".to_owned()),
    };
    let to = Some(to).filter(|to| !to.is_empty());
    let mut fields = json!({ "from": from, "text": text, "channel": channel, "to": to });
    if let Some(countdown) = line.countdown {
        fields["maintenance_in"] = json!((!countdown.is_called_off).then_some(countdown.seconds));
    }
    Report::new(format!("{from} {how}: {text}"), fields)
}

fn who(roster: &Roster) -> Report {
    let names: Vec<_> =
        roster.players.iter().map(|player| format!("{} ({})", player.name, player.land)).collect();
    let more = if names.len() < roster.total as usize { ", and others" } else { "" };
    let players: Vec<_> = roster
        .players
        .iter()
        .map(|player| json!({ "name": player.name, "land": player.land }))
        .collect();
    Report::new(
        format!("{} online: {}{more}.", roster.total, names.join(", ")),
        json!({ "total": roster.total, "players": players }),
    )
}
