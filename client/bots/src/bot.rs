//! One bot's life: log in, go to its land, behave, log out.

use std::{sync::Arc, time::Duration};

use futures_util::FutureExt;
use rand::{SeedableRng, rngs::SmallRng};
use tokio::{
    sync::Semaphore,
    time::{Instant, Interval, MissedTickBehavior, interval_at, timeout},
};
use tokio_util::sync::CancellationToken;
use waystone_native::{EventLoop, Gateway, Options, Player};
use waystone_proto::{ZoneId, limits::TICK, same_name, snapshot::Motion};
use waystone_session::{Notice, Session};

use crate::{
    Plan, Shard,
    accounts::Accounts,
    behaviour::{Behaviour, Brain},
    measure::{BotRecorder, Recorder},
    party::{Membership, Parties},
    planner::Planner,
    tactician::Tactician,
    target::Target,
};

const ARRIVAL_DEADLINE: Duration = Duration::from_secs(60);

/// What all of a run's bots share.
pub(crate) struct Common {
    pub(crate) gateway: Gateway,
    pub(crate) plan: Plan,
    pub(crate) target: Target,
    pub(crate) accounts: Accounts,
    pub(crate) recorder: Arc<Recorder>,
    pub(crate) planner: Planner,
    pub(crate) parties: Parties,
    /// One for every two cores, which leaves room for planning routes and for a zone alongside.
    pub(crate) event_loops: Vec<EventLoop>,
    pub(crate) login_permits: Semaphore,
    pub(crate) logout_permits: Semaphore,
    pub(crate) began: Instant,
}

pub(crate) struct Bot {
    /// This bot's index among those of this process.
    pub(crate) nth: u64,
    pub(crate) common: Arc<Common>,
    pub(crate) recorder: BotRecorder,
}

impl Bot {
    pub(crate) async fn live(self, dismissed: CancellationToken) {
        let mut player = None;
        let life = async {
            // Boxed, or every bot's future would stay as large as its login calls need.
            let player = Box::pin(self.join(&mut player)).await?;
            let ending = self.behave(player).await;
            self.recorder.with(|bot, tally| bot.lose(dismissed.clone(), now(), tally));
            Err::<(), _>(ending)
        };
        if let Some(Err(reason)) = dismissed.run_until_cancelled(life).await {
            self.common.recorder.with(|tally| tally.outcomes.lose(reason));
        }
        let _turn = self.common.logout_permits.acquire().await;
        self.recorder.with(|bot, tally| bot.leave(now(), tally));
        if let Some(player) = player {
            player.log_out().await;
        }
    }

    /// The player is kept in `slot`, so that it is logged out however this ends.
    async fn join<'a>(&self, slot: &'a mut Option<Player>) -> Result<&'a mut Player, String> {
        let Common {
            gateway, plan, target, accounts, recorder, event_loops, login_permits, ..
        } = &*self.common;
        let turn = login_permits.acquire().await;
        let began = now();
        self.recorder.with(|bot, _| bot.begin_join(began));
        let login = accounts.login(self.nth, target).await.map_err(|error| error.to_string())?;
        if let Some(give_items) = &plan.starter_items {
            let giving = Instant::now();
            let given = give_items(login.name.clone(), target.world.clone()).await?;
            recorder.with(|tally| tally.outcomes.items.give(&given));
            self.recorder.with(|bot, _| bot.begin_join(began + giving.elapsed()));
        }

        let observer = Some(self.recorder.observer());
        let event_loop = Some(event_loops[self.nth as usize % event_loops.len()].clone());
        let options = Options { observer, event_loop, says_ready: false };
        let player = slot.insert(Player::enter(gateway.clone(), login, &target.world, options));
        let on_retry = |reason: &str| recorder.with(|tally| tally.outcomes.retry_join(reason));
        if !plan.behaviour.looks_at_others() {
            player.with(Session::disregard_others);
        }
        if plan.behaviour == Behaviour::Steer {
            player.with(Session::steer_by_hand);
        }
        let (mut land, mut zone) = arrival(player, on_retry).await?;
        self.recorder.with(|bot, tally| bot.end_join(now(), tally));
        drop(turn);

        // A real login starts in the first land, and goes on foot as anyone would.
        while let Some(wanted) = target.land.as_ref().filter(|wanted| !same_name(&land, wanted)) {
            player.with(|session| head_for(session, &land, wanted))?;
            (land, zone) = arrival(player, on_retry).await?;
        }
        if let Some(wanted) = target.zone.as_ref().filter(|wanted| **wanted != zone) {
            return Err(format!("sent to {zone}, and not to {wanted}"));
        }
        self.recorder.with(|bot, _| bot.play(&zone, &land, now()));
        Ok(player)
    }

    /// Returns only if the bot is lost, with the reason.
    async fn behave(&self, player: &mut Player) -> String {
        let Common { plan, target, recorder, planner, parties, .. } = &*self.common;
        let party = parties.join(self.nth, player.account.name());
        let number = plan.shard.unwrap_or(Shard::WHOLE).bot(self.nth);
        let rng = SmallRng::seed_from_u64(plan.seed.rotate_left(32) ^ number);
        if let Some(tactician) = Tactician::new(plan, self.nth, rng.clone()) {
            return self.follow_tactics(player, tactician, party).await;
        }
        let mut brain =
            Brain::new(plan.behaviour, !target.confines(), party, recorder, rng, Instant::now());
        let mut think_timer = self.think_timer();
        let mut path_request = player.with(|session| brain.think(session, Instant::now()));
        loop {
            if let Some(path_request) = path_request
                && let Some((route, to)) = planner.plan(&path_request).await
            {
                player.with(|session| brain.follow_route(session, &path_request.land, route, to));
            }
            let notice = tokio::select! {
                notice = player.notice() => Some(notice),
                _ = think_timer.tick() => None,
            };
            if let Some(Notice::Closed(ending)) = notice {
                return ending.to_string();
            }
            path_request = player.with(|session| {
                match &notice {
                    Some(notice) => {
                        recorder.with(|tally| tally.hear(notice));
                        brain.hear(notice, session);
                    }
                    None => self.sample_motion(session),
                }
                brain.think(session, Instant::now())
            });
        }
    }

    /// It wakes only on its timer, as a fight is a stream of notices, and hears them all before it thinks.
    async fn follow_tactics(
        &self,
        player: &mut Player,
        mut tactician: Tactician,
        mut party: Option<Membership>,
    ) -> String {
        let Common { target, recorder, .. } = &*self.common;
        let obstacle =
            player.with(|session| tactician.obstacle(&session.scene()?.land, target.confines()));
        if let Some(obstacle) = obstacle {
            return obstacle.to_string();
        }
        let mut think_timer = self.think_timer();
        loop {
            think_timer.tick().await;
            while let Some(notice) = player.notice().now_or_never() {
                if let Notice::Closed(ending) = notice {
                    return ending.to_string();
                }
                recorder.with(|tally| tally.hear(&notice));
                tactician.hear(&notice, now());
            }
            player.with(|session| {
                self.sample_motion(session);
                if let Some(party) = &mut party {
                    party.think(session, recorder, now());
                }
                tactician.think(session, recorder, now());
            });
        }
    }

    /// All bots' timers are aligned to the same ticks, so that one wake-up serves many.
    fn think_timer(&self) -> Interval {
        let (began, period) = (self.common.began, self.common.plan.behaviour.thinks_every());
        let ticks_so_far = began.elapsed().div_duration_f64(TICK) as u32;
        let stagger = (self.nth % period.div_duration_f64(TICK) as u64) as u32;
        let mut think_timer = interval_at(began + TICK * (ticks_so_far + 2 + stagger), period);
        think_timer.set_missed_tick_behavior(MissedTickBehavior::Skip);
        think_timer
    }

    /// Records whether a living bot is moving. A bot that is out of play counts as not moving.
    fn sample_motion(&self, session: &Session) {
        let scene = session.scene().filter(|_| session.is_playing());
        let motion = scene.map(|scene| scene.body().motion);
        if motion != Some(Motion::Dead) {
            let moving = matches!(motion, Some(Motion::Walk | Motion::Run | Motion::Dash));
            self.common.recorder.with(|tally| tally.sample_motion(moving));
        }
    }
}

fn now() -> std::time::Instant {
    Instant::now().into_std()
}

/// Waits for the player's next arrival, and returns its land and zone.
pub(crate) async fn arrival(
    player: &mut Player,
    on_retry: impl Fn(&str),
) -> Result<(String, ZoneId), String> {
    let mut last_trouble = "no answer".to_owned();
    let waiting = async {
        loop {
            match player.notice().await {
                Notice::Arrived { land, zone, .. } => return Ok((land, zone)),
                Notice::GateShut { message, .. } => return Err(message),
                Notice::Closed(ending) => return Err(ending.to_string()),
                // The gateway's message has the queue position, which would make each one a
                // separate reason.
                Notice::Reconnecting(trouble) if trouble.position.is_some() => {
                    return Err("the land is full".to_owned());
                }
                Notice::Reconnecting(trouble) if trouble.is_shut_out => return Err(trouble.reason),
                Notice::Reconnecting(trouble) => {
                    on_retry(&trouble.reason);
                    last_trouble = trouble.reason;
                }
                _ => {}
            }
        }
    };
    let arrived = timeout(ARRIVAL_DEADLINE, waiting).await;
    arrived.unwrap_or_else(|_| Err(format!("not there after {ARRIVAL_DEADLINE:?}: {last_trouble}")))
}

/// Runs into the first gate on the way from one land to another.
fn head_for(session: &mut Session, from: &str, to: &str) -> Result<(), String> {
    let Some(content) = session.scene().map(|scene| scene.land.content.clone()) else {
        return Ok(());
    };
    content.land(to).map_err(|unknown| unknown.to_string())?;
    let next =
        content.next_land(from, to).ok_or_else(|| format!("no gates lead from {from} to {to}"))?;
    session.run_through_gate(next).map_err(|error| error.to_string())
}
