//! Collects the bots' samples and the zones' readings once a second, and prints progress.

use std::{
    collections::BTreeMap,
    io::{self, IsTerminal},
    pin::pin,
    sync::Arc,
    time::Duration,
};

use tokio::time::{Instant, sleep_until};
use waystone_native::LoadTestClient;

use super::{Moment, Recorder, Tally, Timeline, bosses::BossLog, gauges::Gauges};

const READ_EVERY: Duration = Duration::from_secs(1);
/// The end of a stage can leave a shorter span than this, whose rates would be mostly noise.
const SHORTEST_MOMENT_S: f64 = 0.5;

pub(crate) struct Meter {
    recorder: Arc<Recorder>,
    gauges: Gauges,
    read_at: Instant,
    memory_before: BTreeMap<String, u64>,
    timeline: Timeline,
    /// Measured, and not yet on the timeline.
    unplotted: Tally,
    /// Measured, and not yet printed as progress.
    untold: Tally,
    tell_every_s: f64,
    /// In the whole run.
    disconnects: u64,
    bosses: BossLog,
}

impl Meter {
    pub(crate) async fn start(
        recorder: Arc<Recorder>,
        load_test: Option<LoadTestClient>,
        world: &str,
    ) -> Self {
        let mut gauges = Gauges::new(load_test, world);
        let (zones, mut before) = (gauges.ask_zones().await, Tally::default());
        gauges.enter(zones, &mut before);
        let memory = before.zones.into_iter();
        Self {
            recorder,
            gauges,
            read_at: Instant::now(),
            memory_before: memory
                .filter_map(|(id, zone)| Some((id, zone.usage.memory_bytes?)))
                .collect(),
            timeline: Timeline::new(),
            unplotted: Tally::default(),
            untold: Tally::default(),
            tell_every_s: if io::stderr().is_terminal() { 2.0 } else { 4.0 },
            disconnects: 0,
            bosses: BossLog::default(),
        }
    }

    /// The memory of each zone that was up before the first bot joined.
    pub(crate) fn memory_before(&self) -> &BTreeMap<String, u64> {
        &self.memory_before
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Runs `work`, and also returns everything that was measured meanwhile.
    pub(crate) async fn during<T>(
        &mut self,
        stage: &str,
        work: impl Future<Output = T>,
    ) -> (T, Tally) {
        let (mut tally, work) = (Tally::default(), pin!(work));
        let reading = async {
            loop {
                sleep_until(self.read_at + READ_EVERY).await;
                tally.append(&self.read(stage).await);
            }
        };
        let result = tokio::select! {
            result = work => result,
            never = reading => never,
        };
        tally.append(&self.read(stage).await);
        self.tell(stage);
        (result, tally)
    }

    /// Cancel-safe: it does all its waiting before it takes any samples.
    async fn read(&mut self, stage: &str) -> Tally {
        let zones = self.gauges.ask_zones().await;
        let began = std::mem::replace(&mut self.read_at, Instant::now());
        let mut tally = self.recorder.take(self.read_at.into_std());
        tally.seconds = (self.read_at - began).as_secs_f64();
        self.gauges.enter(zones, &mut tally);

        self.unplotted.append(&tally);
        if self.unplotted.seconds >= SHORTEST_MOMENT_S {
            self.timeline.push(&std::mem::take(&mut self.unplotted), stage);
        }
        self.untold.append(&tally);
        self.disconnects += tally.outcomes.disconnects;
        self.bosses += &tally.outcomes.bosses;
        if self.untold.seconds >= self.tell_every_s {
            self.tell(stage);
        }
        tally
    }

    fn tell(&mut self, stage: &str) {
        let tally = std::mem::take(&mut self.untold);
        let (playing, out_of_play) = (tally.bots.at_end, tally.out_of_play_at_end);
        let has_news = playing + out_of_play > 0 || !tally.outcomes.failures.is_empty();
        if has_news && tally.seconds >= SHORTEST_MOMENT_S {
            let disconnects = self.disconnects;
            let (killed, reset, _) = self.bosses.count();
            let [bosses_killed, bosses_reset] =
                [killed, reset].map(|count| (count > 0).then_some(count));
            let boss_fights = self.bosses.has_fights().then_some(true);
            let moment = Moment::of(&tally, stage);
            tracing::info!(
                playing,
                out_of_play,
                disconnects,
                boss_fights,
                bosses_killed,
                bosses_reset,
                "{moment}"
            );
        }
    }
}
