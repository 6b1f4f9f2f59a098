//! Tasks that carry lines and notices through the live store.

use std::{collections::BTreeMap, time::Duration};

use futures_util::future::{join_all, try_join_all};
use prost::Message;
use tokio::time::timeout;
use waystone_game::groups::Group;
use waystone_proto::{
    CharacterId, ZoneId,
    v1::{Channel, Denial, GroupKind, Line, Notices, Online},
};
use waystone_store::Topic;
use waystone_zone::{Event, Requester, Unknown};

use super::{
    Backends, LIVE, Tasks, decoded,
    people::{available, look_twice},
};

/// A line waits only this long for SQL to say who is in a group.
const FELLOWS_DEADLINE: Duration = Duration::from_millis(500);

impl Tasks {
    pub(crate) fn read_chat(&mut self, after: u64) {
        self.spawn(async move |backends| backends.read_chat(after).await);
    }

    pub(crate) fn read_notices(&mut self, after: u64) {
        self.spawn(async move |backends| {
            Event::NoticesRead(backends.read(&Topic::notices(&backends.zone), after).await)
        });
    }

    pub(crate) fn post_notices(&mut self, zone: ZoneId, notices: Notices) {
        self.spawn_unanswered(async move |backends| {
            LIVE.observe(backends.live.notify(&zone, &notices).await);
        });
    }

    pub(crate) fn read_inboxes(&mut self, inboxes: Vec<(String, u64)>) {
        self.spawn(async move |backends| {
            let backends = &*backends;
            let reads = inboxes.into_iter().map(|(name, after)| async move {
                backends.read(&Topic::inbox(&backends.world, &name), after).await
            });
            Event::InboxesRead(join_all(reads).await)
        });
    }

    pub(crate) fn post(
        &mut self,
        requester: Requester,
        speaker: CharacterId,
        line: Line,
        fellows: Vec<String>,
    ) {
        self.spawn(async move |backends| {
            let posted = match line.channel() {
                Channel::Private => backends.whisper(line).await,
                Channel::Party => {
                    backends.tell_group(speaker, GroupKind::Party, &line, fellows).await
                }
                Channel::Guild => {
                    backends.tell_group(speaker, GroupKind::Guild, &line, fellows).await
                }
                _ => backends.shout(&line).await,
            };
            Event::Relayed(requester, posted.map(|()| None))
        });
    }
}

impl Backends {
    pub(crate) async fn read_chat(&self, after: u64) -> Event {
        Event::ChatRead(self.read(&Topic::chat(&self.world), after).await)
    }

    async fn read<M: Message + Default>(
        &self,
        topic: &Topic,
        after: u64,
    ) -> Result<Vec<(u64, M)>, Unknown> {
        let posts = LIVE.observe(self.live.posts_after(topic, after).await).ok_or(Unknown)?;
        Ok(decoded(posts).collect())
    }

    async fn shout(&self, line: &Line) -> Result<(), Denial> {
        available(self.live.post(&Topic::chat(&self.world), &line.encode_to_vec()).await)
    }

    async fn whisper(&self, mut line: Line) -> Result<(), Denial> {
        let to = [line.to];
        let Online { name, zone, .. } =
            look_twice(|| async { Ok(self.find(&to).await?.pop()) }).await?;
        line.to = name;
        // A zone of 0.1.0 has no version, and reads only the world's log.
        if self.fleet.zone(&zone.as_str().into()).is_some_and(|it| it.listing.version.is_empty()) {
            return self.shout(&line).await;
        }
        let mut both = vec![line.to.clone(), line.from.clone()];
        both.dedup();
        self.deliver(&line, both).await
    }

    /// SQL is asked, so that someone who has only just joined hears it.
    async fn tell_group(
        &self,
        speaker: CharacterId,
        kind: GroupKind,
        line: &Line,
        last_read: Vec<String>,
    ) -> Result<(), Denial> {
        let stored = timeout(FELLOWS_DEADLINE, self.database.fellows(speaker, kind)).await;
        let fellows = stored.ok().and_then(Result::ok).unwrap_or(last_read);
        if fellows.is_empty() {
            return Err(Group::lacked(kind));
        }
        let online = self.find(&fellows).await?;
        let others = online.into_iter().map(|it| it.name).filter(|name| *name != line.from);
        self.deliver(line, others.chain([line.from.clone()]).collect()).await
    }

    /// Each is looked up after the post, for the reason in the zone's `inboxes`.
    async fn deliver(&self, line: &Line, names: Vec<String>) -> Result<(), Denial> {
        let body = &line.encode_to_vec();
        let inboxes: Vec<_> = names.iter().map(|name| Topic::inbox(&self.world, name)).collect();
        available(try_join_all(inboxes.iter().map(|inbox| self.live.post(inbox, body))).await)?;
        let mut notices = BTreeMap::<ZoneId, Notices>::new();
        for Online { name, zone, .. } in self.find(&names).await? {
            notices.entry(zone.as_str().into()).or_default().mail.push(name);
        }
        let told =
            try_join_all(notices.iter().map(|(zone, notices)| self.live.notify(zone, notices)));
        available(told.await).map(drop)
    }

    async fn find(&self, names: &[String]) -> Result<Vec<Online>, Denial> {
        available(self.live.find_online(&self.world, names).await)
    }
}
