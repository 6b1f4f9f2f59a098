//! Tasks for sessions, presence, rankings and stories.

use std::time::Duration;

use waystone_proto::{
    CharacterId,
    v1::{Denial, Online},
};
use waystone_store::StoreError;
use waystone_zone::{Event, Requester, Unknown};

use super::{LIVE, SQL, Tasks};

/// Someone who has only just come in may not be marked as online yet.
const SECOND_LOOK_AFTER: Duration = Duration::from_millis(200);

impl Tasks {
    pub(crate) fn put_presence(&mut self, here: Vec<Online>, gone: Vec<String>) {
        self.spawn(async move |backends| {
            LIVE.observe(
                backends.live.put_presence(&backends.world, &backends.zone, &here, &gone).await,
            );
            Event::PresencePut
        });
    }

    pub(crate) fn who(&mut self, requester: Requester) {
        self.spawn(async move |backends| {
            Event::Relayed(
                requester,
                available(backends.live.roster(&backends.world).await).map(Some),
            )
        });
    }

    pub(crate) fn rank(&mut self) {
        self.spawn(async move |backends| {
            let rankings = backends.database.rankings(&backends.world).await;
            Event::Ranked(SQL.observe(rankings).ok_or(Unknown))
        });
    }

    /// It asks SQL, because who is online may be half a minute out of date.
    pub(crate) fn find_friend(
        &mut self,
        requester: Requester,
        follower: CharacterId,
        name: String,
    ) {
        self.spawn(async move |backends| {
            let holder = look_twice(|| async {
                let found = backends.database.zone_to_follow(follower, &name).await;
                SQL.observe(found).ok_or(Denial::CannotSave)
            });
            let layer =
                holder.await.and_then(|id| backends.fleet.zone(&id).ok_or(Denial::NotOnline));
            Event::FriendFound(requester, layer.map(|layer| layer.listing.zone_address()))
        });
    }

    /// While SQL is away, everyone plays on.
    pub(crate) fn check_sessions(&mut self, characters: Vec<CharacterId>) {
        self.spawn(async move |backends| {
            let ended = backends.database.without_sessions(&characters).await;
            Event::SessionsChecked(SQL.observe(ended).unwrap_or_default())
        });
    }

    /// While SQL is away the zone hears nothing, as it could not save anyone.
    pub(crate) fn read_maintenance(&mut self) {
        self.spawn_many(async move |backends| {
            let admission = backends.database.admission().await.ok();
            admission.map(|it| Event::MaintenanceRead(it.maintenance)).into_iter().collect()
        });
    }

    pub(crate) fn story(
        &mut self,
        requester: Requester,
        npc: String,
        prompt: String,
        words: String,
    ) {
        self.spawn(async move |backends| {
            let story = match &backends.storyteller {
                Some(storyteller) => storyteller.tell(&prompt, &words).await,
                None => Err("no_endpoint"),
            };
            backends.metrics.story(story.as_ref().err().unwrap_or(&"told"));
            Event::Story(requester, npc, story.ok())
        });
    }
}

pub(super) async fn look_twice<T, F>(look: impl Fn() -> F) -> Result<T, Denial>
where
    F: Future<Output = Result<Option<T>, Denial>>,
{
    if let Some(found) = look().await? {
        return Ok(found);
    }
    tokio::time::sleep(SECOND_LOOK_AFTER).await;
    look().await?.ok_or(Denial::NotOnline)
}

pub(super) fn available<T>(result: Result<T, StoreError>) -> Result<T, Denial> {
    LIVE.observe(result).ok_or(Denial::ChatDown)
}
