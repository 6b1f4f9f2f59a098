//! Tasks that store characters.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::timeout;
use tracing::{Span, info_span};
use waystone_proto::CharacterId;
use waystone_records::{
    Basis, Checkpoint, Claim, Claimed, Release, Released, Save, Stamp, Transact,
};
use waystone_store::{Site, StoreError};
use waystone_telemetry::propagation::TraceParent;

use super::{Backends, LIVE, SQL, Tasks};
use waystone_zone::{Event, Failed, Unknown};

/// A claim or a logout goes on without the live store after this.
const LIVE_DEADLINE: Duration = Duration::from_millis(500);

impl Backends {
    fn site(&self) -> Site<'_> {
        Site { zone: &self.zone, map: self.map, content: &self.land.content }
    }

    pub(super) fn written<T>(
        &self,
        write: &'static str,
        result: Result<T, impl std::fmt::Display>,
    ) -> Result<T, Unknown> {
        self.metrics.wrote(write, result.is_ok());
        SQL.observe(result).ok_or(Unknown)
    }

    async fn checkpoint(&self, character: CharacterId) -> Option<Checkpoint> {
        let read = timeout(LIVE_DEADLINE, self.live.checkpoint(character)).await;
        LIVE.observe(read.unwrap_or(Err(StoreError::TimedOut(LIVE_DEADLINE)))).flatten()
    }

    fn claimed(
        &self,
        character: CharacterId,
        mut claimed: Result<Option<Claimed>, impl std::fmt::Display>,
    ) -> Event {
        if let Ok(Some(claimed)) = &mut claimed {
            claimed.contacts.forget_zones(|zone| self.is_gone(zone));
        }
        Event::Claimed(character, self.written("claim", claimed))
    }

    /// Replaces the last checkpoint of a player who has logged out, which would count in a
    /// database that was put back to before the logout. This one counts for no row.
    async fn retire_checkpoint(&self, release: &Release) {
        let stamp = Stamp { epoch: release.stamp.epoch + 1, sequence: 0 };
        let state = release.state.clone();
        let last = Checkpoint { stamp, state, unsettled: None, basis: Basis::Saved(0) };
        let put =
            timeout(LIVE_DEADLINE, self.live.put_checkpoints(&[(release.character, last)])).await;
        LIVE.observe(put.unwrap_or(Err(StoreError::TimedOut(LIVE_DEADLINE))));
    }
}

impl Tasks {
    pub(crate) fn claim(&mut self, claim: Claim, trace: &TraceParent) {
        let character = claim.character;
        let _inside = trace
            .adopt(info_span!("arrive", character = character.0, zone = %claim.zone))
            .entered();
        self.spawn(async move |backends| {
            let checkpoint = backends.checkpoint(character).await;
            let claimed = backends.database.claim(&claim, checkpoint.as_ref()).await;
            backends.claimed(character, claimed)
        });
    }

    /// In one transaction. Each is still answered, and retried, by itself.
    pub(crate) fn claim_group(&mut self, claims: Vec<Claim>, trace: &TraceParent) {
        let span = info_span!("arrive", characters = claims.len(), zone = %self.backends.zone);
        let _inside = trace.adopt(span).entered();
        self.spawn_many(async move |backends| {
            let found = join_all(claims.iter().map(|it| backends.checkpoint(it.character))).await;
            let claims: Vec<_> = claims.into_iter().zip(found).collect();
            let mut answers = backends.database.claim_group(&claims).await.map(Vec::into_iter);
            let answer = |(claim, _): &(Claim, _)| {
                let claimed = answers.as_mut().map(|answers| answers.next().flatten());
                backends.claimed(claim.character, claimed)
            };
            claims.iter().map(answer).collect()
        });
    }

    pub(crate) fn save(&mut self, batch: Vec<Save>) {
        self.spawn(async move |backends| {
            let saved = backends.written("save", backends.database.save(&batch).await);
            Event::Saved(batch.iter().map(|save| save.character).collect(), saved)
        });
    }

    pub(crate) fn transact(&mut self, write: Transact) {
        self.spawn(async move |backends| {
            let result = backends.database.transact(&write, backends.site()).await;
            if result.as_ref().is_ok_and(|done| done.result.is_ok()) {
                backends.metrics.game.committed(&write.transaction);
            }
            let may_commit = result.as_ref().is_err_and(|error| error.may_commit);
            let failed = if may_commit { Failed::Unknown } else { Failed::BeforeCommit };
            // Dashboards know a transaction by this label.
            Event::Transacted(
                write.lead(),
                backends.written("exchange", result).map_err(|Unknown| failed),
            )
        });
    }

    pub(crate) fn release(&mut self, release: Release) {
        let _inside =
            self.trips.get(&release.character).cloned().unwrap_or_else(Span::none).entered();
        self.spawn(async move |backends| {
            let released = backends.database.release(&release, backends.site()).await;
            if release.trip.is_none() && matches!(released, Ok(Released::Done)) {
                backends.retire_checkpoint(&release).await;
            }
            Event::Released(release.character, backends.written("release", released))
        });
    }

    pub(crate) fn checkpoint(&mut self, batch: Vec<(CharacterId, Checkpoint)>) {
        self.spawn(async move |backends| {
            // A zone of 0.1.0, which has no version, may take these players over after a crash.
            let old_zones = backends.fleet.known(|listing| listing.version.is_empty());
            let result = match old_zones.is_empty() {
                true => backends.live.put_checkpoints(&batch).await,
                false => backends.live.put_whole_checkpoints(&batch).await,
            };
            backends.metrics.wrote("checkpoint", result.is_ok());
            Event::Checkpointed(LIVE.observe(result).ok_or(Unknown))
        });
    }
}
