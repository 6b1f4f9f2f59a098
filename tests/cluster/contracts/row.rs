//! One character in a store, and the writes that tests make to it.

use std::time::Duration;

use waystone_game::{objects::ItemOperation, transaction::Transaction};
use waystone_proto::{CharacterId, CopyId, v1::CharacterState};
use waystone_records::*;

use super::{
    at,
    store::{DUNGEON, Store},
};

pub(super) const COPY_LIFE: Duration = Duration::from_secs(900);

pub(super) struct Row<'a> {
    store: &'a Store,
    pub(super) id: CharacterId,
    pub(super) account: AccountId,
}

impl<'a> Row<'a> {
    pub(super) async fn new(store: &'a Store, name: &str) -> Self {
        let account = store.create(name).await;
        Self { store, id: store.whereabouts(account).await.character, account }
    }

    /// Held by zone `a` in the Meadows, at epoch 1.
    pub(super) async fn held(store: &'a Store, name: &str) -> Self {
        let row = Self::new(store, name).await;
        assert_eq!(row.take("a", "Meadows", None).await.epoch, 1);
        row
    }

    pub(super) async fn read(&self) -> Whereabouts {
        self.store.whereabouts(self.account).await
    }

    pub(super) async fn issue_of(&self, ticket: u8, zone: &str) -> Issue {
        let (epoch, life) = (self.read().await.epoch, Duration::from_secs(600));
        Issue {
            character: self.id,
            epoch,
            login: 5,
            ticket_hash: [ticket; 32],
            zone: zone.into(),
            life,
        }
    }

    pub(super) async fn issue(&self, ticket: u8, zone: &str) {
        assert!(self.store.issue(&self.issue_of(ticket, zone).await).await);
    }

    pub(super) fn claim_of(&self, ticket: u8, zone: &str, land: &str, attempt: i64) -> Claim {
        Claim {
            character: self.id,
            ticket_hash: [ticket; 32],
            zone: zone.into(),
            land: land.into(),
            attempt,
            copy_life: (land == DUNGEON).then_some(COPY_LIFE),
        }
    }

    pub(super) async fn claim(&self, ticket: u8, zone: &str, attempt: i64) -> Option<Claimed> {
        self.store.claim(&self.claim_of(ticket, zone, "Meadows", attempt), None).await
    }

    pub(super) async fn take(
        &self,
        zone: &str,
        land: &str,
        checkpoint: Option<Checkpoint>,
    ) -> Claimed {
        self.issue(99, zone).await;
        let claim = self.claim_of(99, zone, land, 1000 + self.read().await.epoch);
        self.store.claim(&claim, checkpoint.as_ref()).await.unwrap()
    }

    /// By claiming it, which raises its epoch.
    pub(super) async fn stored(&self) -> Claimed {
        self.take("reader", &self.read().await.land, None).await
    }

    pub(super) fn save_of(&self, epoch: i64, sequence: i64, state: Option<CharacterState>) -> Save {
        Save { character: self.id, stamp: Stamp { epoch, sequence }, state }
    }

    /// Gives those who were fenced.
    pub(super) async fn save(&self, epoch: i64, sequence: i64, x: f32) -> Vec<CharacterId> {
        self.store.save(&[self.save_of(epoch, sequence, Some(at(x)))]).await.fenced
    }

    /// From x = 7 in the Meadows to x = 13 in the Ashlands, with ticket 2 for zone `b`.
    pub(super) async fn travel(&self, epoch: i64, sequence: i64) -> Released {
        let (land, zone) = ("Ashlands".into(), "b".into());
        let trip =
            Some(Trip { land, zone, ticket_hash: [2; 32], origin: at(7.0).place, fare: None });
        let stamp = Stamp { epoch, sequence };
        self.store.release(&Release { character: self.id, stamp, state: at(13.0), trip }).await
    }

    pub(super) async fn operate(&self, sequence: i64, operation: ItemOperation) -> Transacted {
        self.store.transact(&write(sequence, Transaction::of("test", self.id, operation))).await
    }
}

/// At epoch 1. Each character in it is saved at x = `sequence`.
pub(super) fn write(sequence: i64, transaction: Transaction) -> Transact {
    let (stamp, state) = (Stamp { epoch: 1, sequence }, at(sequence as f32));
    let participant = |character| Participant { character, stamp, state: state.clone() };
    let participants = transaction.characters().map(participant).collect();
    let mut roots: Vec<_> = transaction.objects().collect();
    roots.sort();
    roots.dedup();
    Transact { transaction, participants, roots, copy: CopyId::OPEN }
}
