//! Chat. A nearby line never leaves the zone, and one for particular players goes to their inboxes.
//! A shout goes into the world's log in the live store, which all of its zones follow. A client
//! carries its place in that log from zone to zone, so it misses nothing between them.

use std::{
    collections::VecDeque,
    mem,
    time::{Duration, Instant},
};

use waystone_game::chat::check_line;
use waystone_proto::{
    CharacterId,
    v1::{Channel, Chat, Denial, Line, Say, to_client::Message},
};

use waystone_records::GroupRecord;

use super::{Member, Social};
use crate::{Action, Requester, Unknown, context::Context, realms::Realms};

const READ_EVERY: Duration = Duration::from_millis(100);
/// Kept for those who are between zones.
const MAX_RECENT: usize = 1024;
const RECENT_FOR: Duration = Duration::from_secs(120);

/// The end of the world's log.
#[derive(Default)]
pub(super) struct ChatLog {
    /// Each with its number, and when it came.
    recent: VecDeque<(u64, Line, Instant)>,
    newest: u64,
    is_reading: bool,
    read_has_failed: bool,
}

impl ChatLog {
    pub(super) fn poll(&mut self, is_idle: bool, cx: &mut Context) {
        if cx.polls(READ_EVERY, is_idle) && !mem::replace(&mut self.is_reading, true) {
            cx.act(Action::ReadChat { after: self.newest });
        }
    }

    pub(super) fn catch_up(
        &self,
        character: CharacterId,
        member: &mut Member,
        realms: &Realms,
        cx: &mut Context,
    ) {
        let Some(heard) = member.listener.as_ref().map(|listener| listener.heard) else { return };
        let name = &realms[character].name;
        // Zones of 0.1.0 put private lines here too.
        let is_theirs = |line: &&Line| {
            (line.channel() != Channel::Private || line.to == *name || line.from == *name)
                && !member.ignores(&line.from)
        };
        let first = self.recent.partition_point(|(number, ..)| *number <= heard);
        let unheard = self.recent.range(first..).map(|(_, line, _)| line);
        let lines: Vec<_> = unheard.filter(is_theirs).cloned().collect();
        // The zone that they came from may have been ahead of this one.
        let heard = heard.max(self.newest);
        member.listener.iter_mut().for_each(|listener| listener.heard = heard);
        if !lines.is_empty() {
            cx.tell(character, Message::Chat(Chat { lines, heard, heard_inbox: 0 }));
        }
    }
}

impl Social {
    pub(crate) fn newest_line(&self) -> u64 {
        self.log.newest
    }

    pub(crate) fn say(
        &mut self,
        character: CharacterId,
        requester: Requester,
        say: &Say,
        realms: &mut Realms,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        let (channel, text) = (say.channel(), check_line(&say.text)?.to_owned());
        let group = match channel {
            Channel::Nearby | Channel::World | Channel::Private => None,
            Channel::Party => self.group(character, |ties| ties.party),
            Channel::Guild => self.group(character, |ties| ties.guild),
            _ => return Err(Denial::UnknownRequest),
        };
        let fellows =
            group.into_iter().flat_map(GroupRecord::people).map(|it| it.name.clone()).collect();
        self.allow_line(character, realms, cx)?;
        let speaker = &realms[character];
        let to = if channel == Channel::Private { say.to.clone() } else { String::new() };
        let line =
            Line { channel: channel.into(), from: speaker.name.clone(), text, to, countdown: None };
        if channel != Channel::Nearby {
            let post = Action::Post { requester, speaker: character, line, fellows };
            self.relay(character, requester, post, cx);
            return Ok(());
        }

        let (here, sight) = (speaker.body.position, realms.land().content.rules.sight);
        let hears = |other: &CharacterId| {
            realms[*other].body.position.distance(here) <= sight
                && !self.ignores(*other, &line.from)
        };
        for listener in realms.neighbours(character).filter(hears) {
            cx.tell(
                listener,
                Message::Chat(Chat { lines: vec![line.clone()], heard: 0, heard_inbox: 0 }),
            );
        }
        cx.answer(requester, Ok(()));
        Ok(())
    }

    pub(super) fn allow_line(
        &self,
        character: CharacterId,
        realms: &mut Realms,
        cx: &Context,
    ) -> Result<(), Denial> {
        if cx.now < self.members[&character].muted_until {
            return Err(Denial::Muted);
        }
        let (realm, unit) = realms.locate(character);
        realm.allow_line(unit)
    }

    pub(crate) fn on_chat_read(
        &mut self,
        result: Result<Vec<(u64, Line)>, Unknown>,
        realms: &Realms,
        cx: &mut Context,
    ) {
        self.log.is_reading = false;
        let had_failed = mem::replace(&mut self.log.read_has_failed, result.is_err());
        let Ok(lines) = result else { return };
        // The live store may have come back empty.
        if had_failed {
            self.mark_everyone_online(realms, cx);
        }
        let Self { log, members, .. } = self;
        while log.recent.pop_front_if(|(.., came)| cx.now - *came > RECENT_FOR).is_some() {}
        let Some(&(newest, _)) = lines.last() else { return };
        log.newest = newest;
        log.recent.extend(lines.into_iter().map(|(number, line)| (number, line, cx.now)));
        for (&character, member) in members {
            log.catch_up(character, member, realms, cx);
        }
        log.recent.drain(..log.recent.len().saturating_sub(MAX_RECENT));
    }
}
