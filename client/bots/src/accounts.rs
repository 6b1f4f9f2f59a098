//! Where each bot's login comes from.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use tokio::{sync::Mutex, task::spawn_blocking, time::sleep};
use waystone_game::{Body, Land, Vec2};
use waystone_native::{Gateway, LoadTestClient, Login, Options, Player};
use waystone_proto::{
    Refused, Yaw, ZoneId,
    limits::MAX_TEST_ACCOUNTS_A_CALL,
    v1::{MakeTestAccountsRequest, Place, Refusal, TestCharacter},
};
use waystone_session::GatewayError;
use waystone_tactics::{DELVER_LEVEL, Delver, LEVEL, Lair, Merchant, PURSE, skills_at_level};

use crate::{AccountKind, Behaviour, BotsError, Plan, Shard, bot::arrival, target::Target};

const REGISTER_TRIES: u32 = 5;
/// Churn takes accounts one at a time. Making them in small batches leaves few unused.
const TOP_UP: usize = 20;

pub(crate) struct Accounts {
    gateway: Gateway,
    /// Random, and not from the seed: a repeated run needs new accounts, and the password must not
    /// be guessable.
    run_id: u32,
    password: String,
    stock: Option<Mutex<Stock>>,
}

/// Test accounts that are made and not yet used.
struct Stock {
    load_test: LoadTestClient,
    logins: VecDeque<Login>,
    made: u64,
    /// Picks the places where they start.
    rng: SmallRng,
    behaviour: Behaviour,
    /// Where they start, once the scout has been there.
    land: Option<Arc<Land>>,
    /// Raiders all go to one layer, or their groups would be split.
    layer: Option<ZoneId>,
}

impl Accounts {
    pub(crate) fn new(gateway: Gateway, load_test: Option<LoadTestClient>, plan: &Plan) -> Self {
        let (run_id, password): (u32, u128) = rand::random();
        let shard = plan.shard.unwrap_or(Shard::WHOLE).number;
        let stock =
            load_test.filter(|_| plan.accounts == AccountKind::Test).map(|load_test| Stock {
                load_test,
                logins: VecDeque::new(),
                made: 0,
                rng: SmallRng::seed_from_u64(!plan.seed ^ u64::from(shard) << 48),
                behaviour: plan.behaviour,
                land: None,
                layer: None,
            });
        Self { gateway, run_id, password: format!("{password:032x}"), stock: stock.map(Mutex::new) }
    }

    /// Makes test accounts for `count` bots now, so that no stage waits for them.
    pub(crate) async fn prepare(&self, count: usize, target: &Target) -> Result<(), BotsError> {
        let Some(stock) = &self.stock else { return Ok(()) };
        let mut stock = stock.lock().await;
        if stock.behaviour == Behaviour::Raid {
            self.find_lair(&mut stock, target).await?;
        } else if stock.behaviour == Behaviour::Dungeon {
            self.find_dungeon(&mut stock, target).await?;
        } else if stock.land.is_none()
            && (stock.behaviour.starting_area().is_some() || stock.behaviour == Behaviour::Market)
        {
            stock.land = Some(self.scout(&mut stock, target).await?.0);
        }
        while let missing @ 1.. = count.saturating_sub(stock.logins.len()) {
            self.make(&mut stock, missing.min(MAX_TEST_ACCOUNTS_A_CALL), target).await?;
        }
        Ok(())
    }

    pub(crate) async fn login(&self, bot: u64, target: &Target) -> Result<Login, GatewayError> {
        let mut login = match &self.stock {
            Some(stock) => self.take(&mut *stock.lock().await, TOP_UP, target).await?,
            None => self.register(&format!("bot-{:08x}-{bot}", self.run_id)).await?,
        };
        login.layer = target.zone.clone().or(login.layer);
        Ok(login)
    }

    /// With no land named, the first scout is there only to learn which land has a boss.
    async fn find_lair(&self, stock: &mut Stock, target: &Target) -> Result<(), BotsError> {
        if stock.land.is_some() {
            return Ok(());
        }
        let (mut land, mut zone) = self.scout(stock, target).await?;
        if let Some(plan) = Lair::land_in(&land.content).filter(|_| !target.confines()) {
            let (world, name) = (target.world.clone(), Some(plan.name.clone()));
            (land, zone) = self.scout(stock, &Target { world, land: name, zone: None }).await?;
        }
        Lair::of(&land).ok_or_else(|| BotsError::NoBoss(land.name().to_owned()))?;
        (stock.land, stock.layer) = (Some(land), Some(zone));
        Ok(())
    }

    /// The scout goes to the first land, as one who entered a dungeon would leave a copy behind.
    async fn find_dungeon(&self, stock: &mut Stock, target: &Target) -> Result<(), BotsError> {
        if stock.land.is_some() {
            return Ok(());
        }
        let (first, _) = self
            .scout(stock, &Target { world: target.world.clone(), land: None, zone: None })
            .await?;
        let plan = match &target.land {
            Some(name) => first.content.land(name).ok().filter(|land| land.dungeon.is_some()),
            None => Delver::first_dungeon(&first.content),
        };
        let land = plan.and_then(|plan| Land::build(first.content.clone(), &plan.name, 0).ok());
        let lacking =
            || BotsError::NoDungeon(target.land.as_ref().unwrap_or(&target.world).clone());
        stock.land = Some(land.ok_or_else(lacking)?.into());
        Ok(())
    }

    /// Only a zone can send its land, so one character joins to get it and then logs out.
    async fn scout(
        &self,
        stock: &mut Stock,
        target: &Target,
    ) -> Result<(Arc<Land>, ZoneId), BotsError> {
        let mut login = self.take(stock, 1, target).await?;
        login.layer.clone_from(&target.zone);
        let mut scout =
            Player::enter(self.gateway.clone(), login, &target.world, Options::default());
        let arrived = arrival(&mut scout, |reason| tracing::debug!("trying again: {reason}")).await;
        let land = scout
            .with(|session| session.scene().map(|scene| (scene.land.clone(), scene.zone.clone())));
        scout.log_out().await;
        land.ok_or_else(|| BotsError::NobodyPlayed(arrived.err().unwrap_or_default()))
    }

    async fn take(
        &self,
        stock: &mut Stock,
        top_up: usize,
        target: &Target,
    ) -> Result<Login, GatewayError> {
        if stock.logins.is_empty() {
            self.make(stock, top_up, target).await?;
        }
        let mut login = stock.logins.pop_front().ok_or_else(none_made)?;
        login.layer.clone_from(&stock.layer);
        Ok(login)
    }

    async fn make(
        &self,
        stock: &mut Stock,
        count: usize,
        target: &Target,
    ) -> Result<(), GatewayError> {
        let places = match stock.land.clone() {
            Some(land) => {
                let (mut rng, behaviour) = (SmallRng::from_rng(&mut stock.rng), stock.behaviour);
                let pick = move || (0..count).map(|_| start(&land, behaviour, &mut rng)).collect();
                spawn_blocking(pick).await.unwrap_or_else(|_| vec![None; count])
            }
            None => vec![None; count],
        };
        let named = |place| {
            stock.made += 1;
            TestCharacter { name: format!("test-{:08x}-{}", self.run_id, stock.made), place }
        };
        let mut request = MakeTestAccountsRequest {
            world: target.world.clone(),
            land: target.land.clone().unwrap_or_default(),
            characters: places.into_iter().map(named).collect(),
            gold: if stock.behaviour == Behaviour::Market { PURSE } else { 0 },
            ..MakeTestAccountsRequest::default()
        };
        let level = match stock.behaviour {
            Behaviour::Raid => Some(LEVEL),
            Behaviour::Dungeon => Some(DELVER_LEVEL),
            _ => None,
        };
        if let Some((land, level)) = stock.land.as_ref().zip(level) {
            (request.land, request.level) = (land.name().to_owned(), level);
            request.skills = skills_at_level(&land.content, level).map(|skill| skill.0).collect();
        }
        let logins = stock.load_test.make_accounts(request).await?;
        if logins.is_empty() {
            return Err(none_made());
        }
        stock.logins.extend(logins);
        Ok(())
    }

    async fn register(&self, name: &str) -> Result<Login, GatewayError> {
        for _ in 1..REGISTER_TRIES {
            match self.gateway.register(name, &self.password).await {
                Err(GatewayError::Refused(Refused { kind: Refusal::Busy, .. })) => {
                    sleep(Duration::from_secs(2)).await
                }
                answer => return answer,
            }
        }
        self.gateway.register(name, &self.password).await
    }
}

/// A starting place that can be reached on foot from the land's middle.
fn start(land: &Land, behaviour: Behaviour, rng: &mut SmallRng) -> Option<Place> {
    let at = match behaviour.starting_area() {
        Some(area) => area.route_from(Vec2::ZERO, land, rng)?.1,
        None if behaviour == Behaviour::Dungeon => return None,
        None if behaviour == Behaviour::Market => Merchant::stall(land, rng)?,
        None => Lair::of(land)?.waiting_spot(land, Vec2::ZERO, rng)?,
    };
    Some(Body::standing(at, Yaw(rng.random())).place())
}

fn none_made() -> GatewayError {
    GatewayError::Refused(Refused::new(Refusal::Unspecified, "the gateway made no test accounts"))
}
