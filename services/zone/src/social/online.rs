//! Telling the live store who is online here. Its entries lapse unless they are refreshed.

use std::{collections::BTreeSet, mem, time::Duration};

use waystone_proto::{CharacterId, v1::Online};

use super::Social;
use crate::{Action, context::Context, realms::Realms};

const REFRESH_EVERY: Duration = Duration::from_secs(10);

/// What the live store has yet to be told.
#[derive(Default)]
pub(super) struct OnlineChanges {
    here: BTreeSet<CharacterId>,
    gone: Vec<String>,
    is_putting: bool,
    /// Their inboxes are read once the live store knows that they are here.
    arrived: Vec<CharacterId>,
    arrivals_being_put: Vec<CharacterId>,
}

impl Social {
    pub(super) fn refresh_online(&mut self, realms: &Realms, cx: &mut Context) {
        if cx.every_but_early(REFRESH_EVERY, 2) {
            self.mark_everyone_online(realms, cx);
        }
    }

    pub(super) fn mark_everyone_online(&mut self, realms: &Realms, cx: &mut Context) {
        self.online.here.extend(self.members.keys());
        self.put_presence(realms, cx);
    }

    pub(super) fn mark_online(
        &mut self,
        character: CharacterId,
        realms: &Realms,
        cx: &mut Context,
    ) {
        self.online.here.insert(character);
        self.online.arrived.push(character);
        self.put_presence(realms, cx);
    }

    /// Not for one who is on a trip: they can still be sent a line.
    pub(crate) fn mark_offline(
        &mut self,
        character: CharacterId,
        realms: &Realms,
        cx: &mut Context,
    ) {
        self.online.here.remove(&character);
        self.online.gone.push(realms[character].name.clone());
        self.put_presence(realms, cx);
    }

    /// After a failure, the next refresh or the lapse of the entries puts things right.
    pub(crate) fn on_presence_put(&mut self, realms: &Realms, cx: &mut Context) {
        self.online.is_putting = false;
        self.inboxes.unread.extend(self.online.arrivals_being_put.drain(..));
        self.read_inboxes(realms, cx);
        self.put_presence(realms, cx);
    }

    fn put_presence(&mut self, realms: &Realms, cx: &mut Context) {
        let OnlineChanges { here, gone, is_putting, arrived, arrivals_being_put } =
            &mut self.online;
        if *is_putting || here.is_empty() && gone.is_empty() {
            return;
        }
        let online = |character| Online {
            name: realms[character].name.clone(),
            land: realms.land().name().to_owned(),
            zone: cx.config.id.to_string(),
        };
        let still_here = mem::take(here).into_iter().filter(|it| self.members.contains_key(it));
        let here = still_here.map(online).collect();
        *is_putting = true;
        arrivals_being_put.append(arrived);
        cx.act(Action::PutPresence { here, gone: mem::take(gone) });
    }
}
