//! One seed: a cluster, half a minute of faults, and then the wait for all to be well again.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    fmt,
    ops::Range,
    rc::Rc,
    time::Duration,
};

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use waystone_game::{
    Vec2,
    objects::{Object, ObjectTree, Parent},
    sheet::{DAY_S, GOLD, GOLD_MADE},
};
use waystone_proto::{
    CharacterId, ObjectId,
    v1::{Line, Place, Vitals},
};
use waystone_session::Ending;

use crate::{
    client::Client,
    clock::Clock,
    content::{DUNGEON, LANDS, POTION, POUCH, PURSE, SCROLL, name_of},
    faults,
    guards::Guard,
    market::Market,
    model::{Database, ground_of},
    network::Cut,
    parties::{self, Paid, Parties},
    placement::Standby,
    rewards::Rewards,
    tasks::LiveStore,
    witness::Witness,
    zone::Process,
};

pub(crate) const CHARACTERS: usize = 4;
const LAYERS: usize = 2;
/// A day ends while the faults go on.
const MIDNIGHT: Duration = Duration::from_secs(22_000 * DAY_S);
const MIDNIGHT_AFTER_MS: Range<u64> = 10_000..25_000;
const STANDBYS: usize = 2;
const FAULT_TIME: Duration = Duration::from_secs(30);
/// The longest fault, a drain's deadline and a reload of the map, with time to spare.
const RECOVERY_S: u32 = 75;

#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub without: Option<Guard>,
    pub narrates: bool,
}

/// How often each interesting thing happened, to show that a run was not idle.
#[derive(Debug, Default, PartialEq)]
pub struct Counts(BTreeMap<&'static str, u64>);

impl Counts {
    pub(crate) fn plus(mut self, more: Self) -> Self {
        more.0.into_iter().for_each(|(kind, count)| *self.0.entry(kind).or_default() += count);
        self
    }

    #[cfg(test)]
    pub(crate) fn of(&self, kind: &str) -> u64 {
        self.0.get(kind).copied().unwrap_or(0)
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self
                .0
                .iter()
                .map(|(kind, count)| format!("{count} {kind}"))
                .collect::<Vec<_>>()
                .join(", "),
        )
    }
}

pub(crate) struct Sim {
    pub(crate) clock: Clock,
    pub(crate) rng: RefCell<SmallRng>,
    pub(crate) database: RefCell<Database>,
    pub(crate) live: RefCell<LiveStore>,
    pub(crate) witness: RefCell<Witness>,
    pub(crate) rewards: RefCell<Rewards>,
    pub(crate) market: RefCell<Market>,
    pub(crate) zones: RefCell<Vec<Rc<Process>>>,
    pub(crate) standbys: RefCell<Vec<Rc<Standby>>>,
    /// Of each zone that starts.
    pub(crate) capacity: Cell<u32>,
    pub(crate) clients: RefCell<Vec<Rc<Client>>>,
    pub(crate) cuts: RefCell<Vec<Cut>>,
    /// Of packets, of calls to stores, and of hops.
    pub(crate) loss: Cell<f64>,
    pub(crate) unknown_share: Cell<f64>,
    pub(crate) slow_share: Cell<f64>,
    pub(crate) may_disconnect: Cell<bool>,
    pub(crate) may_lose_fights: Cell<bool>,
    /// Of the steps of moves, the share at which something goes wrong.
    pub(crate) ambush_share: Cell<f64>,
    /// The zone that last ran each monster's life.
    pub(crate) lives: RefCell<BTreeMap<u64, Rc<Process>>>,
    /// The faults are over, and the players have stopped doing things.
    pub(crate) is_calm: Cell<bool>,
    /// The players start beside the boss, and mostly stay to fight it.
    pub(crate) is_raid: bool,
    /// The players have gold, and mostly stand together to buy, sell, craft and trade.
    pub(crate) is_market: bool,
    pub(crate) parties: Parties,
    pub(crate) paid: RefCell<Paid>,
    pub(crate) settings: Settings,
    began_at: Duration,
    numbers: Cell<u64>,
    counts: RefCell<Counts>,
    violation: RefCell<Option<String>>,
}

pub(crate) fn simulate(seed: u64, settings: Settings) -> Result<Counts, String> {
    let sim = Rc::new(Sim::new(seed, settings));
    sim.count("seeds");
    // One seed in four has too little room, so that players queue.
    let is_crowded = sim.chance(0.25) && sim.parties != Parties::Steady;
    sim.capacity.set(if is_crowded { 1 } else { CHARACTERS as u32 });
    (0..LAYERS).for_each(|_| add_layers(&sim));
    (0..STANDBYS).for_each(|_| sim.add_standby());
    for character in (0..CHARACTERS as i64).map(CharacterId) {
        add_character(&sim, character);
        Client::log_in(&sim, character);
    }
    if sim.parties != Parties::None {
        parties::form(&mut sim.database.borrow_mut());
    }
    sim.database.borrow_mut().add_dungeon(DUNGEON);
    sim.witness.replace(Witness::new(&sim.database.borrow()));

    faults::inflict(&sim, FAULT_TIME, is_crowded);
    sim.is_calm.set(true);
    sim.ambush_share.set(0.0);
    if is_crowded {
        sim.capacity.set(CHARACTERS as u32);
        add_layers(&sim);
        sim.add_standby();
    }
    let mut well_for_s = 0;
    // Longer than a late commit can be, so that none lands after the verdict.
    let recovers = (0..RECOVERY_S).any(|_| {
        sim.clock.run_for(Duration::from_secs(1));
        well_for_s = if sim.symptom().is_none() { well_for_s + 1 } else { 0 };
        well_for_s >= 10
    });
    sim.require(recovers, || {
        format!(
            "long after the last fault, {}",
            sim.symptom().unwrap_or("all is not yet steady".to_owned())
        )
    });
    sim.witness_end();

    // Links and their two ends hold each other.
    sim.clock.drop_tasks();
    sim.standbys.take();
    sim.zones.take().iter().for_each(|zone| drop(zone.links.take()));
    sim.clients.take().iter().for_each(|client| drop(client.links.take()));
    sim.violation.take().map_or(Ok(sim.counts.take()), Err)
}

/// One more for each land that is always up.
fn add_layers(sim: &Rc<Sim>) {
    for land in LANDS
        .iter()
        .filter(|land| !land.plan.on_demand && (!land.is_dungeon() || sim.parties != Parties::None))
    {
        Process::start(sim, land.clone());
    }
}

fn add_character(sim: &Sim, character: CharacterId) {
    let (database, is_raid) = (&mut *sim.database.borrow_mut(), sim.is_raid);
    let land = &LANDS[usize::from(is_raid)];
    let row = database.add_character(character, &name_of(character), land.name());
    let kit = [(POTION, 20), (SCROLL, 3), (POUCH, 1), (POUCH, 1), (POUCH, 1)];
    for ((item, count), slot) in kit.into_iter().zip(0..) {
        let id = ObjectId(character.0 * 10 + i64::from(slot) + 1);
        row.belongings.bag.set(Object::plain(id, item, count), Parent::Character { slot });
    }
    row.belongings.sheet.set(GOLD, sim.purse());
    row.belongings.sheet.set(GOLD_MADE, sim.purse());
    let at = if is_raid { land.spawns()[0].home * 0.8 } else { Vec2::new(0.0, -5.0) };
    row.state.place = Some(Place { x: at.x, z: at.y, yaw: 0.0 });
    row.state.vitals = Some(Vitals { health: Some(1), ..Vitals::default() });
}

impl Sim {
    fn new(seed: u64, settings: Settings) -> Self {
        let (mut rng, is_market) = (SmallRng::seed_from_u64(seed), seed % 5 == 4);
        let parties = match seed % 20 {
            3 => Parties::Steady,
            8 | 13 | 18 => Parties::Changing,
            _ => Parties::None,
        };
        Self {
            clock: Clock::new(),
            is_raid: rng.random_ratio(2, 5) && !is_market && parties == Parties::None,
            parties,
            paid: RefCell::default(),
            is_market,
            began_at: MIDNIGHT - Duration::from_millis(rng.random_range(MIDNIGHT_AFTER_MS)),
            rng: rng.into(),
            rewards: RefCell::default(),
            market: RefCell::default(),
            database: Database::new(settings.without).into(),
            live: LiveStore::new(settings.without).into(),
            witness: RefCell::default(),
            zones: RefCell::default(),
            standbys: RefCell::default(),
            capacity: Cell::default(),
            clients: RefCell::default(),
            cuts: RefCell::default(),
            loss: Cell::default(),
            unknown_share: Cell::default(),
            slow_share: Cell::default(),
            may_disconnect: Cell::default(),
            may_lose_fights: Cell::default(),
            ambush_share: Cell::default(),
            lives: RefCell::default(),
            is_calm: Cell::default(),
            settings,
            numbers: Cell::default(),
            counts: RefCell::default(),
            violation: RefCell::default(),
        }
    }

    /// What is not yet as it should be once faults have stopped.
    fn symptom(&self) -> Option<String> {
        let (database, clients) = (self.database.borrow(), self.clients.borrow());
        let alive = self
            .zones
            .borrow()
            .iter()
            .filter(|zone| !zone.life.is_over.get())
            .cloned()
            .collect::<Vec<_>>();
        if alive.iter().any(|zone| zone.machine.borrow().save_lag() > Duration::from_secs(1)) {
            return Some("a write has no answer".to_owned());
        }
        let bodies: Vec<_> =
            alive.iter().flat_map(|zone| zone.machine.borrow().players()).collect();
        clients.iter().find_map(|client| {
            let (session, row) = (client.session.borrow(), database.row(client.character));
            let is_newest = clients
                .iter()
                .all(|other| other.character != client.character || other.login <= client.login);
            let is_missed = |(number, line): &(u64, Line)| {
                Some(*number) > client.first_arrival.get()
                    && !client.heard.borrow().contains(&line.text)
            };
            let is_mail_missed = |(number, to, line): &(u64, String, Line)| {
                *to == row.name && is_missed(&(*number, line.clone()))
            };
            let copy = alive.iter().find_map(|zone| zone.copy_of(&row.name)).unwrap_or_default();
            let symptom = match session.scene().filter(|_| session.is_playing()) {
                _ if !is_newest => (session.ending() != Some(&Ending::Replaced))
                    .then_some("has not been replaced")?,
                None => "is not in play",
                _ if bodies.iter().filter(|body| body.character == client.character.0).count()
                    != 1 =>
                {
                    "has not exactly one body"
                }
                Some(scene)
                    if scene.bag.carried() != row.belongings.bag.carried()
                        || scene.bank
                            != ObjectTree::from_bank(&row.belongings.bag.bag().banked) =>
                {
                    "sees a bag that is not the stored one"
                }
                Some(scene) if scene.sheet().entries != row.belongings.sheet.entries => {
                    "sees a sheet that is not the stored one"
                }
                Some(scene) if scene.ground.lying().any(|it| scene.owner_of(it.0.id).is_some()) => {
                    "sees loot that is still reserved"
                }
                Some(scene) if scene.ground != database.map(&ground_of(&row.land, copy)).things => {
                    "sees a ground that is not the stored one"
                }
                Some(_) if self.live.borrow().lines.iter().any(is_missed) => "has missed a line",
                Some(_) if self.live.borrow().post.inboxes.iter().any(is_mail_missed) => {
                    "has missed a line in its inbox"
                }
                Some(scene) => self.party_symptom(client.character, scene, copy)?,
            };
            Some(format!("login {} of {:?} {symptom}", client.login, client.character))
        })
    }

    pub(crate) fn unix_time(&self) -> Duration {
        self.began_at + self.clock.now()
    }

    pub(crate) fn is_past_midnight(&self) -> bool {
        self.unix_time() >= MIDNIGHT
    }

    pub(crate) fn purse(&self) -> i64 {
        if self.is_market { PURSE } else { 0 }
    }

    pub(crate) fn has(&self, guard: Guard) -> bool {
        self.settings.without != Some(guard)
    }

    /// The first violation stands.
    pub(crate) fn require(&self, holds: bool, violation: impl FnOnce() -> String) {
        if !holds && self.violation.borrow().is_none() {
            let violation = violation();
            self.narrate(|| format!("VIOLATION {violation}"));
            self.violation.replace(Some(format!("at {:.3?}, {violation}", self.clock.now())));
        }
    }

    pub(crate) fn narrate(&self, what: impl FnOnce() -> String) {
        if self.settings.narrates {
            println!("{:8.3} {}", self.clock.now().as_secs_f32(), what());
        }
    }

    pub(crate) fn count(&self, kind: &'static str) {
        *self.counts.borrow_mut().0.entry(kind).or_default() += 1;
    }

    /// Each is greater than all before.
    pub(crate) fn next_number(&self) -> u64 {
        self.numbers.set(self.numbers.get() + 1);
        self.numbers.get()
    }

    pub(crate) fn chance(&self, share: f64) -> bool {
        share > 0.0 && self.rng.borrow_mut().random_bool(share)
    }

    pub(crate) fn below(&self, limit: usize) -> usize {
        self.rng.borrow_mut().random_range(0..limit as u32) as usize
    }

    pub(crate) fn millis(&self, range: Range<u64>) -> Duration {
        Duration::from_micros(
            self.rng.borrow_mut().random_range(range.start * 1000..range.end * 1000),
        )
    }
}
