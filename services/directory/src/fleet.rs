//! The last known directory, and placement over it. Gateways and zones place players alike.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::future::join_all;
use tokio::time::{Instant, sleep, timeout};
use waystone_proto::{ItemId, Ticket, ZoneId, limits::MAX_PARTY, same_name, v1::Seating};
use waystone_routing::{LayerPreference, NoSeat};
use waystone_telemetry::Outage;

use crate::{Directory, Listing, Peer, PeerError, Secret, ZoneState};

const RETRY: Duration = Duration::from_secs(1);
/// Keeps a directory that answers at once from being asked in a tight loop.
const PAUSE_BETWEEN_VIEWS: Duration = Duration::from_millis(50);
const SECOND_LOOK_DEADLINE: Duration = Duration::from_millis(300);
const GREET_EVERY: Duration = Duration::from_millis(500);

pub struct Fleet {
    directory: Arc<dyn Directory>,
    secret: Secret,
    peers: Mutex<BTreeMap<ZoneId, Arc<Peer>>>,
    last_second_look: tokio::sync::Mutex<Instant>,
    reserving: Outage,
    has_read: AtomicBool,
}

impl Fleet {
    pub fn new(directory: Arc<dyn Directory>, secret: Secret) -> Self {
        Self {
            directory,
            secret,
            peers: Mutex::default(),
            last_second_look: Instant::now().into(),
            reserving: Outage::new("reserve seats"),
            has_read: AtomicBool::new(false),
        }
    }

    /// Follows the directory for ever. While it is away, the last view stands.
    pub async fn follow(self: Arc<Self>) {
        let outage = Outage::new("read the directory");
        let strangers = Outage::new("use every listed zone");
        let mut last = None;
        loop {
            last = outage.observe(self.directory.view(last.as_ref()).await);
            if let Some(view) = &last {
                self.learn(&view.listings);
                self.has_read.store(true, Relaxed);
                self.forget_unlisted(&view.listings).await;
                strangers.observe(self.check_proofs(|_| true));
            }
            sleep(if last.is_some() { PAUSE_BETWEEN_VIEWS } else { RETRY }).await;
        }
    }

    /// A gateway does this for ever, because a zone is not ready until one has called it.
    pub async fn greet_zones(self: Arc<Self>) {
        let outage = Outage::new("call every zone");
        loop {
            let zones = self.known(|_| true);
            let answers = join_all(zones.iter().map(|zone| zone.greet())).await;
            outage.observe(answers.into_iter().collect::<Result<(), _>>());
            sleep(GREET_EVERY).await;
        }
    }

    /// An error if one of the listed zones that `wanted` picks may not be shown the secret.
    pub(crate) fn check_proofs(&self, wanted: impl Fn(&Listing) -> bool) -> Result<(), PeerError> {
        let peers = self.peers();
        peers.values().filter(|peer| wanted(&peer.listing)).try_for_each(|peer| peer.check_proofs())
    }

    pub(crate) fn has_read_the_directory(&self) -> bool {
        self.has_read.load(Relaxed)
    }

    pub fn secret(&self) -> &Secret {
        &self.secret
    }

    pub fn zone(&self, id: &ZoneId) -> Option<Arc<Peer>> {
        self.peers().get(id).filter(|peer| peer.check_proofs().is_ok()).cloned()
    }

    /// The zones that `wanted` picks. One that has not proved that it holds the secret is not a zone.
    pub fn known(&self, wanted: impl Fn(&Listing) -> bool) -> Vec<Arc<Peer>> {
        let is_wanted = |peer: &&Arc<Peer>| wanted(&peer.listing) && peer.check_proofs().is_ok();
        self.peers().values().filter(is_wanted).cloned().collect()
    }

    /// The same, but if there are none it looks once more, as one may have started an instant ago.
    pub async fn zones(&self, wanted: impl Fn(&Listing) -> bool) -> Vec<Arc<Peer>> {
        if let known @ [_, ..] = &self.known(&wanted)[..] {
            return known.to_vec();
        }
        timeout(SECOND_LOOK_DEADLINE, self.second_look()).await.ok();
        self.known(&wanted)
    }

    /// A layer of the same land as `own`, whose content has all of these items.
    pub async fn layer_with(&self, items: &[ItemId], own: &Listing) -> Option<Arc<Peer>> {
        let layers =
            self.known(|zone| zone.serves(&own.world, &own.land) && zone.content != own.content);
        let loads = join_all(layers.iter().map(|layer| layer.load())).await;
        layers.into_iter().zip(loads).find_map(|(layer, load)| {
            let load = load.filter(|load| load.players + load.seats < load.capacity)?;
            items.iter().all(|item| load.items.contains(&item.0)).then_some(layer)
        })
    }

    /// A land's layers, the one with the fewest players first. But one whose content has fewer
    /// items than another's comes later, as a player might carry one that it lacks.
    pub async fn layers(
        &self,
        world: &str,
        land: &str,
        avoid: &[ZoneId],
        left: Option<&ZoneId>,
    ) -> Vec<Arc<Peer>> {
        let layers = self.zones(|zone| zone.serves(world, land) && !avoid.contains(&zone.id)).await;
        if layers.len() < 2 {
            return layers;
        }
        let loads = join_all(layers.iter().map(|layer| layer.load())).await;
        let mut ranked: Vec<_> = loads.into_iter().zip(layers).collect();
        ranked.sort_by_cached_key(|(load, layer)| match load {
            Some(load) if load.taking_players => {
                let players = load.players + load.seats + layer.expected();
                // Enough to bring one back to the same people, and too little to keep a new layer empty.
                let favour = (players / 10).max(MAX_PARTY as u32);
                let is_left = left == Some(&layer.listing.id);
                (Reverse(load.items.len()), if is_left { players } else { players + favour })
            }
            _ => (Reverse(0), u32::MAX),
        });
        ranked[0].1.expect_one_more();
        ranked.into_iter().map(|(_, layer)| layer).collect()
    }

    /// Reserves a seat for the ticket's character in the best layer that has one.
    pub async fn seat(
        &self,
        world: &str,
        land: &str,
        ticket: Ticket,
        preference: LayerPreference<'_>,
    ) -> Result<Arc<Peer>, NoSeat> {
        let mut why_not = NoSeat::Down;
        let first = preference.first.and_then(|id| self.zone(id));
        if let Some(layer) = first.filter(|layer| layer.listing.serves(world, land))
            && self.try_seat(&layer, ticket, preference, &mut why_not).await
        {
            return Ok(layer);
        } else if preference.insists {
            return Err(why_not);
        }
        let mut tried: Vec<_> = preference.avoid.iter().chain(preference.first).cloned().collect();
        // Asking again, for all but those tried, takes a second look at the directory.
        while let layers @ [_, ..] = &self.layers(world, land, &tried, preference.left).await[..] {
            for layer in layers {
                if self.try_seat(layer, ticket, preference, &mut why_not).await {
                    return Ok(layer.clone());
                }
                tried.push(layer.listing.id.clone());
            }
        }
        if let Some(layer) = self.wake(world, land, &tried).await
            && self.try_seat(&layer, ticket, preference, &mut why_not).await
        {
            return Ok(layer);
        }
        Err(why_not)
    }

    /// Has a standby take the land, if it is one that is made on demand. All callers try the
    /// standbys in the same order, so those who enter together wake the same one.
    pub async fn wake(&self, world: &str, land: &str, avoid: &[ZoneId]) -> Option<Arc<Peer>> {
        let stands_by =
            |zone: &Listing| zone.state == ZoneState::Standby && same_name(&zone.world, world);
        for standby in self.zones(stands_by).await {
            if let Ok(Some(woken)) = standby.wake(land).await
                && !avoid.contains(&woken.id)
            {
                self.learn(std::slice::from_ref(&woken));
                return self.zone(&woken.id);
            }
        }
        None
    }

    async fn try_seat(
        &self,
        layer: &Peer,
        ticket: Ticket,
        preference: LayerPreference<'_>,
        why_not: &mut NoSeat,
    ) -> bool {
        let seating = self.reserving.observe(layer.reserve(ticket, preference.companions).await);
        if seating == Some(Seating::Full) {
            *why_not = NoSeat::Full;
        }
        seating == Some(Seating::Reserved)
    }

    async fn second_look(&self) {
        let wanted_at = Instant::now();
        let mut last = self.last_second_look.lock().await;
        if *last <= wanted_at {
            *last = Instant::now();
            if let Ok(view) = self.directory.view(None).await {
                self.learn(&view.listings);
            }
        }
    }

    /// A directory that has restarted empty is wrong, so a zone that still takes players stays.
    async fn forget_unlisted(&self, listings: &[Listing]) {
        let is_unlisted =
            |peer: &&Arc<Peer>| listings.iter().all(|listing| listing.id != peer.listing.id);
        let unlisted: Vec<_> = self.peers().values().filter(is_unlisted).cloned().collect();
        let loads = join_all(unlisted.iter().map(|peer| peer.status())).await;
        for (peer, load) in unlisted.iter().zip(loads) {
            if !load.is_ok_and(|load| load.taking_players) {
                self.peers().remove(&peer.listing.id);
            }
        }
    }

    /// For zones that the directory may not list yet.
    pub fn learn(&self, listings: &[Listing]) {
        let mut peers = self.peers();
        for listing in listings {
            if peers.get(&listing.id).is_none_or(|peer| peer.listing != *listing) {
                match Peer::new(listing.clone(), self.secret.clone()) {
                    Ok(peer) => drop(peers.insert(listing.id.clone(), Arc::new(peer))),
                    Err(error) => tracing::debug!("cannot call zone {}: {error}", listing.id),
                }
            }
        }
    }

    fn peers(&self) -> MutexGuard<'_, BTreeMap<ZoneId, Arc<Peer>>> {
        self.peers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
