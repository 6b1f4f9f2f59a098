//! What zones tell each other about particular players. Each zone follows one log of its own in
//! the live store, so what it reads grows with its own players and not with the world's.

use std::{collections::BTreeMap, mem, time::Duration};

use waystone_proto::{CharacterId, ZoneId, v1::Notices};

use super::Social;
use crate::{Action, Unknown, context::Context, realms::Realms};

const EXCHANGE_EVERY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct NoticeBoard {
    unposted: BTreeMap<ZoneId, Notices>,
    newest: u64,
    is_reading: bool,
    pub(super) are_failing: bool,
}

impl NoticeBoard {
    pub(super) fn to(&mut self, zone: ZoneId) -> &mut Notices {
        self.unposted.entry(zone).or_default()
    }

    pub(super) fn exchange(&mut self, is_idle: bool, cx: &mut Context) {
        if !cx.polls(EXCHANGE_EVERY, is_idle && self.unposted.is_empty()) {
            return;
        }
        // While the live store is away they would only pile up.
        for (zone, notices) in
            mem::take(&mut self.unposted).into_iter().filter(|_| !self.are_failing)
        {
            cx.act(Action::PostNotices(zone, notices));
        }
        if !mem::replace(&mut self.is_reading, true) {
            cx.act(Action::ReadNotices { after: self.newest });
        }
    }
}

impl Social {
    pub(crate) fn on_notices_read(
        &mut self,
        result: Result<Vec<(u64, Notices)>, Unknown>,
        realms: &Realms,
        cx: &mut Context,
    ) {
        (self.notices.is_reading, self.notices.are_failing) = (false, result.is_err());
        for (number, Notices { mail, look_again, conditions }) in result.unwrap_or_default() {
            self.notices.newest = number;
            self.inboxes.unread.extend(mail.iter().filter_map(|name| self.names.get(name)));
            look_again.into_iter().for_each(|character| self.look_again(CharacterId(character)));
            let conditions =
                conditions.into_iter().map(|(id, condition)| (CharacterId(id), condition));
            self.conditions.extend(conditions.filter(|(id, _)| !self.members.contains_key(id)));
        }
        self.read_inboxes(realms, cx);
    }
}
