//! Chat, parties, guilds, friends, who is online, rankings, and talk with NPCs. None of it is
//! needed for safety.

mod chat;
mod contacts;
mod inboxes;
mod notices;
mod npcs;
mod online;
mod parties;
mod rankings;
#[cfg(test)]
mod tests;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use waystone_proto::{
    CharacterId, GroupId,
    v1::{Condition, Denial, Follow, Party, Roster, ZoneAddress},
};
use waystone_records::{GroupRecord, Ties};

use crate::{
    Action, Requester,
    context::Context,
    realms::Realms,
    signal::{Heard, Signal},
};
use chat::ChatLog;
use contacts::Reads;
use inboxes::Inboxes;
use notices::NoticeBoard;
use online::OnlineChanges;
use rankings::Leaderboard;

#[derive(Default)]
pub(crate) struct Social {
    members: IndexMap<CharacterId, Member, FxBuildHasher>,
    names: FxHashMap<String, CharacterId>,
    /// The parties and guilds that anyone here is in.
    groups: FxHashMap<GroupId, Arc<GroupRecord>>,
    /// Of the members of those parties, wherever they are.
    conditions: FxHashMap<CharacterId, Condition>,
    reads: Reads,
    notices: NoticeBoard,
    inboxes: Inboxes,
    log: ChatLog,
    online: OnlineChanges,
    pub(crate) leaderboard: Leaderboard,
}

struct Member {
    muted_until: Instant,
    /// `None` while they have no connection.
    listener: Option<Listener>,
    ties: Ties,
    party_shown: Party,
    guild_shown: Option<Arc<GroupRecord>>,
}

impl Member {
    fn ignores(&self, name: &str) -> bool {
        self.ties.ignored.iter().any(|ignored| ignored == name)
    }
}

/// What lasts for one connection.
struct Listener {
    /// How far into the world's chat it has been told.
    heard: u64,
    heard_inbox: u64,
    /// Its request that is with a store.
    relaying: Option<Requester>,
    /// Its requests that are with a storyteller, each with its words.
    stories: Vec<(Requester, String)>,
}

impl Social {
    pub(crate) fn add(&mut self, character: CharacterId, realms: &Realms, now: Instant) {
        let (listener, ties, party_shown, guild_shown) = Default::default();
        self.members.insert(
            character,
            Member { muted_until: now, listener, ties, party_shown, guild_shown },
        );
        self.names.insert(realms[character].name.clone(), character);
    }

    /// While the body is still there.
    pub(crate) fn remove(&mut self, character: CharacterId, realms: &Realms, cx: &Context) {
        if self.members.contains_key(&character) {
            self.tell_party_to_look(character, cx);
            self.members.swap_remove(&character);
            self.names.remove(&realms[character].name);
        }
    }

    pub(crate) fn tick(&mut self, realms: &Realms, cx: &mut Context) {
        self.refresh_online(realms, cx);
        self.keep_contacts_fresh(realms, cx);
        self.keep_parties_informed(realms, cx);
        self.notices.exchange(self.members.is_empty(), cx);
        self.log.poll(self.members.is_empty(), cx);
    }

    pub(crate) fn on_attached(
        &mut self,
        character: CharacterId,
        heard: Heard,
        realms: &Realms,
        cx: &mut Context,
    ) {
        let Some(member) = self.members.get_mut(&character) else { return };
        let Heard { world: heard, inbox: heard_inbox } = heard;
        member.listener =
            Some(Listener { heard, heard_inbox, relaying: None, stories: Vec::new() });
        self.log.catch_up(character, member, realms, cx);
        self.show_contacts(character, cx);
        self.mark_online(character, realms, cx);
    }

    pub(crate) fn on_detached(&mut self, character: CharacterId, cx: &mut Context) {
        if let Some(member) = self.members.get_mut(&character) {
            member.listener = None;
            cx.wake(character);
        }
    }

    pub(crate) fn mute(&mut self, character: CharacterId, time: Duration, cx: &Context) {
        if let Some(member) = self.members.get_mut(&character) {
            member.muted_until = cx.now.checked_add(time).unwrap_or(cx.now);
        }
    }

    pub(crate) fn who(&mut self, character: CharacterId, requester: Requester, cx: &mut Context) {
        self.relay(character, requester, Action::Who(requester), cx);
    }

    pub(crate) fn follow(
        &mut self,
        character: CharacterId,
        requester: Requester,
        follow: Follow,
        realms: &mut Realms,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        if !self.leads(character) {
            return Err(Denial::LeaderChoosesLayer);
        }
        let (realm, unit) = realms.locate(character);
        realm.allow_line(unit)?;
        let find = Action::FindFriend { requester, follower: character, name: follow.name };
        self.relay(character, requester, find, cx);
        Ok(())
    }

    pub(crate) fn on_friend_found(
        &mut self,
        requester: Requester,
        layer: Result<ZoneAddress, Denial>,
        cx: &mut Context,
    ) {
        match (self.end_relay(requester, cx), layer) {
            (None, _) => {}
            (Some(character), Ok(to)) => cx.signal(Signal::FriendFound(character, requester, to)),
            (Some(_), Err(denial)) => cx.answer(requester, Err(denial)),
        }
    }

    pub(crate) fn on_relayed(
        &mut self,
        requester: Requester,
        result: Result<Option<Roster>, Denial>,
        cx: &mut Context,
    ) {
        if self.end_relay(requester, cx).is_some() {
            cx.signal(Signal::Answer(requester, result));
        }
    }

    /// The player's next line waits for the answer to this one.
    pub(crate) fn is_relaying(&self, character: CharacterId) -> bool {
        let listener = self.members.get(&character).and_then(|member| member.listener.as_ref());
        listener.is_some_and(|listener| listener.relaying.is_some())
    }

    /// Prepares for the character's release. False while they have yet to hear whether a line went
    /// out, because their client would say it again in the next zone.
    pub(crate) fn let_go(
        &mut self,
        character: CharacterId,
        is_trip: bool,
        realms: &mut Realms,
    ) -> bool {
        let Some(listener) = self.listener(character) else { return true };
        if listener.relaying.is_some() {
            return false;
        }
        // Their client will ask the next zone for the story.
        if is_trip && !listener.stories.is_empty() {
            let (realm, unit) = realms.locate(character);
            realm.refund_story(unit);
        }
        true
    }

    fn relay(
        &mut self,
        character: CharacterId,
        requester: Requester,
        action: Action,
        cx: &mut Context,
    ) {
        if let Some(listener) = self.listener(character) {
            listener.relaying = Some(requester);
            cx.act(action);
        }
    }

    /// `None` if the connection that asked has gone.
    fn end_relay(&mut self, requester: Requester, cx: &mut Context) -> Option<CharacterId> {
        let Requester::Player { character, .. } = requester else { return None };
        self.listener(character)?.relaying.take_if(|waiting| *waiting == requester)?;
        cx.wake(character);
        Some(character)
    }

    fn is_waiting_for(&mut self, requester: Requester) -> bool {
        let Requester::Player { character, .. } = requester else { return false };
        self.listener(character).is_some_and(|listener| listener.relaying == Some(requester))
    }

    /// The character's party or guild.
    fn group(
        &self,
        character: CharacterId,
        which: fn(&Ties) -> Option<GroupId>,
    ) -> Option<&GroupRecord> {
        Some(self.groups.get(&which(&self.members.get(&character)?.ties)?)?)
    }

    fn listener(&mut self, character: CharacterId) -> Option<&mut Listener> {
        self.members.get_mut(&character)?.listener.as_mut()
    }
}
