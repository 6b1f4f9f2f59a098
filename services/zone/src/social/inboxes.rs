//! Private, party and guild lines. Each player has a log of these in the live store, which only
//! their zone reads: when they arrive, and when a notice says that there is more.
//!
//! A sender posts, and then asks where the player is. A zone says that the player is here, and
//! then reads. So whichever is second sees what the other did, and no line is missed at a gate.

use std::{collections::BTreeSet, iter, mem};

use waystone_proto::{
    CharacterId,
    v1::{Chat, Line, to_client::Message},
};

use super::Social;
use crate::{Action, Unknown, context::Context, realms::Realms, signal::Heard};

const READ_AT_ONCE: usize = 200;

#[derive(Default)]
pub(super) struct Inboxes {
    pub(super) unread: BTreeSet<CharacterId>,
    /// With how far each had heard.
    reading: Vec<(CharacterId, u64)>,
}

impl Social {
    pub(super) fn read_inboxes(&mut self, realms: &Realms, cx: &mut Context) {
        let Inboxes { unread, reading } = &mut self.inboxes;
        if !reading.is_empty() {
            return;
        }
        let heard = |id| Some((id, self.members.get(&id)?.listener.as_ref()?.heard_inbox));
        *reading =
            iter::from_fn(|| unread.pop_first()).filter_map(heard).take(READ_AT_ONCE).collect();
        if !reading.is_empty() {
            let named = reading.iter().map(|&(id, heard)| (realms[id].name.clone(), heard));
            cx.act(Action::ReadInboxes(named.collect()));
        }
    }

    pub(crate) fn on_inboxes_read(
        &mut self,
        inboxes: Vec<Result<Vec<(u64, Line)>, Unknown>>,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        for ((character, from), lines) in
            mem::take(&mut self.inboxes.reading).into_iter().zip(inboxes)
        {
            let Some(member) = self.members.get_mut(&character) else { continue };
            let Some(listener) = &mut member.listener else { continue };
            // A client that has come back may need more than was read. One who is frozen has been
            // saved already, and hears it in the next zone.
            let is_usable = listener.heard_inbox == from && !realms.is_frozen(character);
            let Some(lines) = lines.ok().filter(|_| is_usable) else {
                self.inboxes.unread.insert(character);
                continue;
            };
            let Some(&(heard_inbox, _)) = lines.last() else { continue };
            listener.heard_inbox = heard_inbox;
            let (realm, unit) = realms.locate(character);
            realm.note_progress(unit, Heard::INBOX_ENTRY, heard_inbox.cast_signed());
            let lines =
                lines.into_iter().map(|(_, line)| line).filter(|line| !member.ignores(&line.from));
            cx.tell(
                character,
                Message::Chat(Chat { lines: lines.collect(), heard: 0, heard_inbox }),
            );
        }
    }
}
