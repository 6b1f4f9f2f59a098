//! A real database or the simulator's model of one, behind the same calls.

use std::{cell::RefCell, time::Duration};

use waystone_game::{Content, Land};
use waystone_proto::{CharacterId, CopyId, ZoneId, v1::Denial};
use waystone_records::*;
use waystone_simulator::{Guard, model};
use waystone_store::{Database, MapId, Site};

use super::{execute, migrated};

const LAND: &str = "Meadows";
pub(super) const DUNGEON: &str = "Barrow";

pub(super) enum Store {
    Sql { database: Database, url: String, map: MapId },
    Model(Box<RefCell<model::Database>>),
}

pub(super) fn ember() -> World {
    World { name: "Ember".into(), seed: 1, lands: vec![LAND.into()] }
}

/// Every write comes from this zone, in the Meadows.
pub(super) fn writer() -> ZoneId {
    "a".into()
}

impl Store {
    pub(super) async fn open(url: &str) -> Self {
        let database = migrated(url).await;
        database.open_world(&ember()).await.unwrap();
        let map = database.open_map(&ember(), Content::built_in().land(LAND).unwrap()).await;
        database.open_map(&ember(), Content::built_in().land(DUNGEON).unwrap()).await.unwrap();
        Self::Sql { url: url.to_owned(), map: map.unwrap().id, database }
    }

    pub(super) fn model(without: Option<Guard>) -> Self {
        let mut model = model::Database::new(without);
        model.add_dungeon(DUNGEON);
        Self::Model(Box::new(model.into()))
    }

    /// In the model, an account has its character's id.
    pub(super) async fn create(&self, name: &str) -> AccountId {
        match self {
            Self::Sql { database, .. } => {
                database.create_account(name, name, "#").await.unwrap().unwrap()
            }
            Self::Model(model) => {
                let id = model.borrow().rows().count() as i64;
                model.borrow_mut().add_character(CharacterId(id), name, LAND);
                AccountId(id)
            }
        }
    }

    pub(super) async fn whereabouts(&self, account: AccountId) -> Whereabouts {
        match self {
            Self::Sql { database, .. } => database.whereabouts(account, &ember()).await.unwrap(),
            Self::Model(model) => model.borrow().whereabouts(CharacterId(account.0)),
        }
    }

    pub(super) async fn issue(&self, issue: &Issue) -> bool {
        match self {
            Self::Sql { database, .. } => database.issue(issue).await.unwrap(),
            Self::Model(model) => model.borrow_mut().issue(issue),
        }
    }

    pub(super) async fn claim(
        &self,
        claim: &Claim,
        checkpoint: Option<&Checkpoint>,
    ) -> Option<Claimed> {
        match self {
            Self::Sql { database, .. } => database.claim(claim, checkpoint).await.unwrap(),
            Self::Model(model) => model.borrow_mut().claim(claim, checkpoint),
        }
    }

    pub(super) async fn claim_group(
        &self,
        claims: &[(Claim, Option<Checkpoint>)],
    ) -> Vec<Option<Claimed>> {
        match self {
            Self::Sql { database, .. } => database.claim_group(claims).await.unwrap(),
            Self::Model(model) => claims
                .iter()
                .map(|(claim, found)| model.borrow_mut().claim(claim, found.as_ref()))
                .collect(),
        }
    }

    pub(super) async fn save(&self, batch: &[Save]) -> Saved {
        match self {
            Self::Sql { database, .. } => database.save(batch).await.unwrap(),
            Self::Model(model) => model.borrow_mut().save(batch),
        }
    }

    pub(super) async fn transact(&self, write: &Transact) -> Transacted {
        let (zone, content) = (&writer(), &*Content::built_in());
        match self {
            Self::Sql { database, map, .. } => {
                database.transact(write, Site { zone, map: *map, content }).await.unwrap()
            }
            Self::Model(model) => model.borrow_mut().transact(write, zone, LAND, content),
        }
    }

    pub(super) async fn release(&self, release: &Release) -> Released {
        let (zone, content) = (&writer(), &*Content::built_in());
        match self {
            Self::Sql { database, map, .. } => {
                database.release(release, Site { zone, map: *map, content }).await.unwrap()
            }
            Self::Model(model) => model.borrow_mut().release(release, zone, content),
        }
    }

    pub(super) async fn release_group(&self, releases: &[Release]) -> Vec<Released> {
        match self {
            Self::Sql { database, .. } => {
                database.release_group(releases, &writer()).await.unwrap()
            }
            Self::Model(model) => {
                model.borrow_mut().release_group(releases, &writer(), &Content::built_in())
            }
        }
    }

    pub(super) async fn map(&self) -> MapPart {
        match self {
            Self::Sql { database, map, .. } => database.read_map(*map, None).await.unwrap(),
            Self::Model(model) => model.borrow().map(LAND),
        }
    }

    pub(super) async fn upkeep(&self) -> MapKeys {
        match self {
            Self::Sql { database, map, .. } => {
                let land = Land::build(Content::built_in(), LAND, ember().seed).unwrap();
                database.upkeep(*map, &land).await.unwrap()
            }
            Self::Model(model) => model.borrow_mut().upkeep(LAND),
        }
    }

    /// As if all loot had been reserved for this much longer.
    pub(super) async fn age_loot(&self, time: Duration) {
        match self {
            Self::Sql { url, .. } => {
                let ms = time.as_millis();
                let ageing =
                    format!("UPDATE objects SET reserved_until_ms = reserved_until_ms - {ms}");
                execute(url, &ageing).await;
            }
            Self::Model(model) => model.borrow_mut().now += time,
        }
    }

    pub(super) async fn ledger(&self, character: CharacterId) -> Vec<LedgerLine> {
        match self {
            Self::Sql { database, .. } => database.ledger(character).await.unwrap(),
            Self::Model(model) => model.borrow().row(character).ledger.clone(),
        }
    }

    pub(super) async fn queue_place(&self, character: CharacterId, land: &str) -> QueuePlace {
        match self {
            Self::Sql { database, .. } => {
                database.queue_place(character, "ember", land).await.unwrap()
            }
            Self::Model(model) => model.borrow().queue_place(character, land),
        }
    }

    pub(super) async fn join_queue(&self, character: CharacterId, land: &str) {
        match self {
            Self::Sql { database, .. } => {
                database.join_queue(character, "Ember", land).await.unwrap()
            }
            Self::Model(model) => model.borrow_mut().join_queue(character, land),
        }
    }

    pub(super) async fn leave_queue(&self, character: CharacterId) {
        match self {
            Self::Sql { database, .. } => database.leave_queue(character).await.unwrap(),
            Self::Model(model) => model.borrow_mut().leave_queue(character),
        }
    }

    pub(super) async fn change(
        &self,
        actor: CharacterId,
        change: ContactChange,
    ) -> Result<Affected, Denial> {
        match (self, change) {
            (Self::Sql { database, .. }, change) => {
                database.change_contacts(actor, &change).await.unwrap()
            }
            (Self::Model(model), ContactChange::Group(request)) => {
                model.borrow_mut().change_party(actor, &request)
            }
            (Self::Model(_), change) => unreachable!("the model has no {change:?}"),
        }
    }

    pub(super) async fn contacts(&self, character: CharacterId) -> Contacts {
        match self {
            Self::Sql { database, .. } => database.contacts(&[character]).await.unwrap(),
            Self::Model(model) => model.borrow().contacts(&[character]),
        }
    }

    pub(super) async fn company(&self, character: CharacterId, land: &str) -> Company {
        match self {
            Self::Sql { database, .. } => database.company(character, land).await.unwrap(),
            Self::Model(model) => model.borrow().company(character, land),
        }
    }

    pub(super) async fn choose_zone(&self, choice: &ChooseZone) -> bool {
        match self {
            Self::Sql { database, .. } => database.choose_zone(choice).await.unwrap(),
            Self::Model(model) => model.borrow_mut().choose_zone(choice),
        }
    }

    pub(super) async fn renew_copy(&self, copy: CopyId, life: Duration) {
        match self {
            Self::Sql { database, .. } => database.renew_copies(&[copy], life).await.unwrap(),
            Self::Model(model) => model.borrow_mut().renew_copies(&[copy], life),
        }
    }

    /// As if every invitation and place had been made this much earlier.
    pub(super) async fn age_parties(&self, time: Duration) {
        match self {
            Self::Sql { url, .. } => {
                for table in ["invitations", "places"] {
                    execute(
                        url,
                        &format!("UPDATE {table} SET lapses_ms = lapses_ms - {}", time.as_millis()),
                    )
                    .await;
                }
            }
            Self::Model(model) => model.borrow_mut().now += time,
        }
    }

    /// As if everyone in the queue had waited this much longer.
    pub(super) async fn age_queue(&self, time: Duration) {
        match self {
            Self::Sql { url, .. } => {
                let ms = time.as_millis();
                let ageing = format!(
                    "UPDATE queue SET joined_ms = joined_ms - {ms}, lapses_ms = lapses_ms - {ms}"
                );
                execute(url, &ageing).await;
            }
            Self::Model(model) => model.borrow_mut().now += time,
        }
    }
}
