//! Frame times and the state of the network, for those who want to see them.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use egui::{Align2, Grid, Rect, RichText, Sense, Ui, vec2};
use waystone_session::Sample;
use web_time::Instant;

use super::{
    theme::{self, FADED, LEAF, WARNING, WELL},
    widgets::pinned,
};
use crate::{
    display::FrameCost,
    gpu::Gpu,
    platform::{self, shell::Observer},
};

const KEPT: usize = 120;
const RATE_OVER: Duration = Duration::from_secs(1);
const WIDTH: f32 = 250.0;

/// The most recent samples of one measurement.
#[derive(Default)]
struct Recent(VecDeque<Duration>);

impl Recent {
    fn push(&mut self, time: Duration) {
        self.0.truncate(KEPT - 1);
        self.0.push_front(time);
    }

    fn median(&self) -> Option<Duration> {
        let mut times: Vec<_> = self.0.iter().copied().collect();
        times.sort();
        times.get(times.len() / 2).copied()
    }

    fn summary(&self) -> String {
        match self.median().zip(self.0.iter().max()) {
            Some((median, worst)) => {
                format!("{:.1} ms, worst {:.0}", millis(median), millis(*worst))
            }
            None => "–".to_owned(),
        }
    }
}

#[derive(Default)]
struct Network {
    zone: String,
    ticks: Recent,
    snapshot_gaps: Recent,
    input_acks: Recent,
    crossings: Recent,
    /// When the count of bytes began, and what it has come to.
    received: Option<(Instant, u64)>,
    bytes_a_second: f32,
}

#[derive(Default)]
pub(crate) struct Overlay {
    frames: Recent,
    own_work: Recent,
    last: Option<(Instant, FrameCost)>,
    network: Arc<Mutex<Network>>,
}

impl Overlay {
    pub(crate) fn record(&mut self, cost: FrameCost) {
        if let Some((before, _)) = self.last.replace((Instant::now(), cost)) {
            self.frames.push(before.elapsed());
            self.own_work.push(cost.own);
        }
    }

    pub(crate) fn observer(&self) -> Observer {
        let network = self.network.clone();
        *lock(&network) = Network::default();
        Arc::new(move |sample| lock(&network).observe(sample))
    }

    pub(crate) fn show(&self, interface: &egui::Context, gpu: &Gpu) {
        let (network, work) =
            (lock(&self.network), self.last.map(|(_, cost)| cost.work).unwrap_or_default());
        let rate = self.frames.median().map_or(0.0, |frame| 1.0 / frame.as_secs_f32());
        let rows = [
            ("Frames a second", format!("{rate:.0}")),
            ("Frame", self.frames.summary()),
            ("Our share", self.own_work.summary()),
            ("Draw calls", format!("{}, {}k triangles", work.draw_calls, work.triangles / 1000)),
            ("Input to answer", network.input_acks.summary()),
            ("Snapshot gap", network.snapshot_gaps.summary()),
            ("Zone's tick", network.ticks.summary()),
            ("Crossing", network.crossings.summary()),
            ("Received", format!("{:.1} kB/s", network.bytes_a_second / 1000.0)),
            ("Zone", network.zone.clone()),
        ];
        pinned("overlay", Align2::RIGHT_TOP, [-200.0, 16.0]).interactable(false).show(
            interface,
            |ui| {
                theme::panel().inner_margin(10).show(ui, |ui| {
                    ui.set_width(WIDTH);
                    self.graph(ui);
                    Grid::new("figures").spacing([12.0, 0.0]).show(ui, |ui| {
                        for (name, value) in rows {
                            ui.label(RichText::new(name).small().color(FADED));
                            ui.label(RichText::new(value).small());
                            ui.end_row();
                        }
                    });
                    ui.label(RichText::new(gpu.name()).small().color(FADED));
                });
            },
        );
    }

    /// The median frame is a third of the way up, and one that took twice as long is red.
    fn graph(&self, ui: &mut Ui) {
        let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 36.0), Sense::hover());
        ui.painter().rect_filled(rect, 2, WELL);
        let (median, width) = (self.frames.median().unwrap_or_default(), WIDTH / KEPT as f32);
        for (age, frame) in self.frames.0.iter().enumerate() {
            let share = frame.div_duration_f32(median);
            let foot = rect.right_bottom() - vec2(age as f32 * width, 0.0);
            let bar = Rect::from_two_pos(
                foot,
                foot - vec2(width, rect.height() * (share / 3.0).min(1.0)),
            );
            ui.painter().rect_filled(bar, 0, if share > 2.0 { WARNING } else { LEAF });
        }
    }
}

impl Network {
    fn observe(&mut self, sample: Sample) {
        match sample {
            Sample::Snapshot { zone, tick_cost, gap, .. } => {
                self.zone = zone.to_string();
                self.ticks.push(tick_cost);
                if let Some(gap) = gap {
                    self.snapshot_gaps.push(gap);
                }
            }
            Sample::InputAck(time) => self.input_acks.push(time),
            Sample::Handoff(time) => {
                self.crossings.push(time);
                platform::measure("crossing", time);
            }
            Sample::Bytes(count) => {
                let (since, total) = self.received.get_or_insert_with(|| (Instant::now(), 0));
                *total += count;
                if since.elapsed() >= RATE_OVER {
                    self.bytes_a_second = *total as f32 / since.elapsed().as_secs_f32();
                    self.received = Some((Instant::now(), 0));
                }
            }
            _ => {}
        }
    }
}

fn lock(network: &Mutex<Network>) -> MutexGuard<'_, Network> {
    network.lock().unwrap_or_else(PoisonError::into_inner)
}

fn millis(time: Duration) -> f32 {
    time.as_secs_f32() * 1000.0
}
