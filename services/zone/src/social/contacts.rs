//! This zone's copy of its players' parties, guilds, friends, invitations and ignores.
//!
//! SQL has the truth. It comes with each claim, and is read again when a notice says that it has
//! changed. Notices can be lost, so it is also read every so often.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    time::Duration,
};

use waystone_proto::{
    CharacterId, CopyId,
    v1::{
        Contact, Denial, Friends, GroupAction, Guild, InvitationKind, Invitations, MemberRank,
        to_client::Message,
    },
};
use waystone_records::{ContactChange, Contacts, GroupRecord, Person, Ties};

use super::Social;
use crate::{Action, Requester, Unknown, context::Context, realms::Realms, signal::Signal};

/// For those in a party or a dungeon, those with an invitation that may lapse, and everyone while
/// no notices can come.
const OFTEN: Duration = Duration::from_secs(5);
const SELDOM: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct Reads {
    /// Whose are to be read, each with any request that is answered afterwards.
    due: BTreeMap<CharacterId, Option<Requester>>,
    /// One at a time, so that an older answer never replaces a newer one.
    under_way: Option<BTreeMap<CharacterId, Option<Requester>>>,
}

impl Social {
    pub(crate) fn ignores(&self, character: CharacterId, name: &str) -> bool {
        self.members.get(&character).is_some_and(|member| member.ignores(name))
    }

    pub(crate) fn change_contacts(
        &mut self,
        character: CharacterId,
        requester: Requester,
        change: ContactChange,
        realms: &mut Realms,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        // These put a player's words before others, as a line does.
        if let ContactChange::Group(request) = &change
            && let GroupAction::Create | GroupAction::SetTag | GroupAction::SetMessage =
                request.action()
        {
            self.allow_line(character, realms, cx)?;
        }
        self.relay(character, requester, Action::ChangeContacts(requester, character, change), cx);
        Ok(())
    }

    pub(crate) fn refresh(
        &mut self,
        character: CharacterId,
        requester: Requester,
        cx: &mut Context,
    ) {
        if let Some(listener) = self.listener(character) {
            listener.relaying = Some(requester);
            self.reads.due.insert(character, Some(requester));
            self.read_contacts(cx);
        }
    }

    /// The player hears of the change before the answer.
    pub(crate) fn on_contacts_changed(
        &mut self,
        requester: Requester,
        result: Result<(), Denial>,
        cx: &mut Context,
    ) {
        match (requester, result) {
            (Requester::Player { character, .. }, Ok(())) if self.is_waiting_for(requester) => {
                self.refresh(character, requester, cx)
            }
            _ => self.on_relayed(requester, result.map(|()| None), cx),
        }
    }

    pub(crate) fn on_contacts_read(
        &mut self,
        result: Result<Contacts, Unknown>,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let read = self.reads.under_way.take().unwrap_or_default();
        if let Ok(contacts) = result {
            self.learn(read.keys().copied(), contacts, realms, cx);
        }
        // If SQL is away, what the player has been told stands.
        read.into_values().flatten().for_each(|requester| self.on_relayed(requester, Ok(None), cx));
    }

    /// From the character's claim.
    pub(crate) fn on_claimed(
        &mut self,
        character: CharacterId,
        contacts: Contacts,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        // A read that is under way may be older than this, and must be followed by another.
        if let Some(read) = &mut self.reads.under_way {
            self.reads.due.insert(character, read.remove(&character).flatten());
        }
        self.learn([character].into_iter(), contacts, realms, cx);
        self.tell_party_to_look(character, cx);
    }

    pub(super) fn look_again(&mut self, character: CharacterId) {
        if self.members.contains_key(&character) {
            self.reads.due.entry(character).or_default();
        }
    }

    pub(super) fn keep_contacts_fresh(&mut self, realms: &Realms, cx: &mut Context) {
        if cx.every_but_early(OFTEN, 6) {
            let is_everyone = cx.every_but_early(SELDOM, 6) || self.notices.are_failing;
            let is_everyone = is_everyone || realms.copy_life().is_some();
            let is_due = |ties: &Ties| {
                ties.party.is_some()
                    || ties.invitations.iter().any(|it| it.kind() != InvitationKind::Friend)
            };
            let due = self.members.iter().filter(|(_, member)| is_everyone || is_due(&member.ties));
            for (character, _) in due {
                self.reads.due.entry(*character).or_default();
            }
            self.forget_groups();
        }
        // In case a notice of mail has gone astray.
        if cx.every_but_early(SELDOM, 8) {
            self.inboxes.unread.extend(self.members.keys());
        }
        self.read_contacts(cx);
    }

    /// For a client that has just come.
    pub(super) fn show_contacts(&self, character: CharacterId, cx: &mut Context) {
        let ties = &self.members[&character].ties;
        cx.tell(character, Message::Party(self.party_of(character)));
        cx.tell(character, guild(self.members[&character].guild_shown.as_deref()));
        cx.tell(character, friends(ties));
        cx.tell(character, invitations(ties));
    }

    fn read_contacts(&mut self, cx: &mut Context) {
        let Reads { due, under_way } = &mut self.reads;
        if under_way.is_none() && !due.is_empty() {
            let read = under_way.insert(mem::take(due));
            cx.act(Action::ReadContacts(read.keys().copied().collect()));
        }
    }

    /// Takes what was read of `characters`, and tells everyone here whom it is news to.
    fn learn(
        &mut self,
        characters: impl Iterator<Item = CharacterId>,
        Contacts { mut ties, groups }: Contacts,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        let mut regrouped = BTreeSet::new();
        for (id, record) in groups {
            if self.groups.get(&id).is_none_or(|known| **known != record) {
                let is_in_party = |it: &CharacterId| {
                    self.members.get(it).is_some_and(|it| it.ties.party == Some(id))
                };
                regrouped
                    .extend(record.people().map(|person| person.character).filter(is_in_party));
                self.groups.insert(id, record.into());
            }
        }
        let characters: Vec<_> = characters.filter(|it| self.members.contains_key(it)).collect();
        for &character in &characters {
            let (member, now) =
                (&mut self.members[&character], ties.remove(&character).unwrap_or_default());
            // A guild is sent only when its member's own ties are read, as a large one is always changing.
            let record = now.guild.and_then(|id| self.groups.get(&id)).cloned();
            let (realm, unit) = realms.locate(character);
            realm.set_groups(unit, now.party, record.as_ref().map_or("", |guild| &guild.tag));
            let news = [
                (member.guild_shown != record).then(|| guild(record.as_deref())),
                (member.ties.friends != now.friends).then(|| friends(&now)),
                (member.ties.invitations != now.invitations).then(|| invitations(&now)),
            ];
            for message in news.into_iter().flatten().filter(|_| member.listener.is_some()) {
                cx.tell(character, message);
            }
            regrouped.extend((member.ties.party != now.party).then_some(character));
            (member.ties, member.guild_shown) = (now, record);
        }
        regrouped.into_iter().for_each(|character| self.on_party_changed(character, realms, cx));
        characters.into_iter().for_each(|character| self.check_place(character, realms, cx));
    }

    /// A player belongs in their party's layer, and in a dungeon, in their party's copy.
    fn check_place(&self, character: CharacterId, realms: &Realms, cx: &mut Context) {
        let company = self.company_of(character, realms.land().name());
        let copy = company.place.as_ref().and_then(|place| place.copy).unwrap_or(CopyId::OPEN);
        if realms.copy_life().is_some() && copy != realms.copy_of(character) {
            cx.signal(Signal::Expelled(character));
        } else if let Some(&zone) = company.zones().first().filter(|zone| ***zone != cx.config.id) {
            cx.act(Action::FindLayer(character, zone.clone()));
        }
    }

    fn forget_groups(&mut self) {
        let ties = self.members.values().map(|member| &member.ties);
        let needed: BTreeSet<_> =
            ties.flat_map(|ties| [ties.party, ties.guild]).flatten().collect();
        self.groups.retain(|id, _| needed.contains(id));
        let people = self.groups.values().flat_map(|group| group.people());
        let known: BTreeSet<_> = people.map(|person| person.character).collect();
        self.conditions.retain(|character, _| known.contains(character));
    }
}

fn contact(person: &Person, rank: MemberRank) -> Contact {
    let land = person.zone.as_ref().map(|_| person.land.clone()).unwrap_or_default();
    Contact { name: person.name.clone(), land, rank: rank.into() }
}

fn guild(record: Option<&GroupRecord>) -> Message {
    Message::Guild(record.map_or_else(Guild::default, |record| Guild {
        name: record.name.clone(),
        tag: record.tag.clone(),
        message: record.message.clone(),
        members: record.members.iter().map(|it| contact(&it.person, it.rank)).collect(),
    }))
}

fn friends(ties: &Ties) -> Message {
    let friends = ties.friends.iter().map(|friend| contact(friend, MemberRank::Unspecified));
    Message::Friends(Friends { friends: friends.collect() })
}

fn invitations(ties: &Ties) -> Message {
    Message::Invitations(Invitations { invitations: ties.invitations.clone() })
}
