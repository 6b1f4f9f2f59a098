//! Takes the crowd through stages, and keeps a record of each.

use std::{
    sync::Arc,
    thread::available_parallelism,
    time::{Duration, SystemTime},
};

use humantime::format_duration;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;
use waystone_native::{EventLoop, Gateway, LoadTestClient};

use crate::{
    BotsError, Crowd, Plan, Recording, Shard, Stage, StageKind,
    accounts::Accounts,
    bot::Common,
    measure::{Meter, Recorder, Tally, Timeline},
    party::Parties,
    planner::Planner,
    report::{Setup, StageRecord},
    target::Target,
};

pub(crate) struct Runner {
    common: Arc<Common>,
    crowd: Crowd,
    meter: Meter,
    stop: CancellationToken,
}

impl Runner {
    pub(crate) async fn new(
        gateway: Gateway,
        load_test: Option<LoadTestClient>,
        target: Target,
        plan: Plan,
        stop: CancellationToken,
    ) -> Self {
        let recorder = Arc::new(Recorder::default());
        let meter = Meter::start(recorder.clone(), load_test.clone(), &target.world).await;
        let half_of_the_cores = available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
        let common = Arc::new(Common {
            accounts: Accounts::new(gateway.clone(), load_test, &plan),
            planner: Planner::new(half_of_the_cores),
            parties: Parties::new(plan.party),
            event_loops: (0..half_of_the_cores).map(|_| EventLoop::start()).collect(),
            login_permits: Semaphore::new(plan.joining as usize),
            logout_permits: Semaphore::new(plan.joining as usize),
            began: Instant::now(),
            gateway,
            plan,
            target,
            recorder,
        });
        Self { crowd: Crowd::new(common.clone()), common, meter, stop }
    }

    /// Runs this shard's part of `stages`, starting with no bots.
    pub(crate) async fn run_stages(&mut self, stages: &[Stage]) -> Result<Recording, BotsError> {
        let shard = self.common.plan.shard.unwrap_or(Shard::WHOLE);
        let own = |stage: &Stage| Stage { count: shard.share(stage.count), ..*stage };
        let own: Vec<_> = stages.iter().map(own).collect();
        self.stop.clone().run_until_cancelled(self.prepare(&own)).await.transpose()?;

        let (mut records, last_judged) =
            (Vec::new(), own.iter().rposition(|it| it.kind.is_judged()));
        for (number, stage) in (1..).zip(own) {
            if self.stop.is_cancelled() {
                break;
            }
            announce(stage, number, stages.len());
            let began = [SystemTime::now(); 2];
            let tally = self.play(stage, last_judged == Some(number - 1)).await;
            records.push(StageRecord { stage, began, tally });
        }

        let mut tallies = records.iter().map(|record| &record.tally);
        if tallies.clone().all(|tally| tally.bots.peak == 0)
            && let Some(reason) = tallies.find_map(|tally| tally.outcomes.commonest_failure())
        {
            return Err(BotsError::NobodyPlayed(reason.to_owned()));
        }
        let plan = &self.common.plan;
        Ok(Recording {
            setup: self.setup(stages),
            shards: plan.shard.into_iter().collect(),
            thresholds: plan.thresholds.clone(),
            finished: !self.stop.is_cancelled(),
            stages: records,
            memory_before: self.meter.memory_before().clone(),
            timeline: self.timeline().clone(),
        })
    }

    /// Logs every bot out, and leaves the cluster alone for a while.
    pub(crate) async fn rest(&mut self, time: Duration) {
        let resting = self.stop.run_until_cancelled(async {
            self.crowd.log_out().await;
            sleep(time).await;
        });
        self.meter.during("resting", resting).await;
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        self.meter.timeline()
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    pub(crate) fn into_crowd(self) -> Crowd {
        self.crowd
    }

    async fn prepare(&mut self, stages: &[Stage]) -> Result<(), BotsError> {
        let counts = || stages.iter().map(|stage| stage.count);
        let rises = counts().zip([0].into_iter().chain(counts()));
        let joins: u32 = rises.map(|(count, before)| count.saturating_sub(before)).sum();
        let Self { common, meter, .. } = self;
        let preparing = async {
            common.accounts.prepare(joins as usize, &common.target).await?;
            if let Some(start) = common.plan.start_at {
                wait_until(start).await;
            }
            Ok(())
        };
        meter.during("preparing", preparing).await.0
    }

    async fn play(&mut self, stage: Stage, is_last_judged: bool) -> Tally {
        let playing = async {
            self.stop.run_until_cancelled(self.crowd.play(stage)).await;
            if is_last_judged || self.stop.is_cancelled() {
                self.common.recorder.cut_waits_short(Instant::now().into_std());
            }
        };
        self.meter.during(&stage.kind.to_string(), playing).await.1
    }

    fn setup(&self, stages: &[Stage]) -> Setup {
        let Common { plan, target, .. } = &*self.common;
        Setup {
            world: target.world.clone(),
            land: target.land.clone(),
            behaviour: plan.behaviour,
            party: plan.party,
            seed: plan.seed,
            accounts: plan.accounts,
            churn: plan.churn,
            stages: stages.to_vec(),
        }
    }
}

fn announce(Stage { kind, count, time }: Stage, number: usize, of: usize) {
    let (activity, span) = match kind {
        StageKind::Ramp => ("ramping to", "over"),
        StageKind::Warm => ("warming up with", "for"),
        StageKind::Hold => ("holding", "for"),
        StageKind::Spike => ("spiking to", "for"),
    };
    tracing::info!(
        "stage {number} of {of}: {activity} {count} bots {span} {}",
        format_duration(time)
    );
}

async fn wait_until(start: SystemTime) {
    match start.duration_since(SystemTime::now()) {
        Ok(wait) => {
            tracing::info!("ready, and starting in {:.0} s", wait.as_secs_f64());
            sleep(wait).await;
        }
        Err(late) => tracing::warn!("starting {:.0} s late", late.duration().as_secs_f64()),
    }
}
