//! A report in words and tables, which the summary and the page both show.

use std::fmt;

use super::{
    Found, Report, Trial,
    figures::{
        Bosses, Bots, Figures, Generator, OutOfPlay, Parties, Received, Spread, ZoneFigures,
    },
};
use crate::{
    Behaviour,
    measure::{Chat, Fights, Items, Requests},
};

const UNKNOWN: &str = "-";

pub(super) struct Table {
    pub(super) title: &'static str,
    pub(super) heads: Vec<&'static str>,
    pub(super) rows: Vec<Vec<String>>,
}

impl Report {
    /// Pairs of a label and a figure. Things that did not happen are left out.
    pub(super) fn headlines(&self) -> Vec<(&'static str, String)> {
        let Figures { received, handoff, correction_m, generator, .. } = &self.figures;
        let Bots { requested, peak, mean, churned, moving, .. } = self.figures.bots;
        let Requests { done, refused: requests_refused, .. } = self.figures.requests;
        let Fights { blows, kills, deaths } = self.figures.fights;
        let Items { moves, lost_races, refused, ledger_faults, .. } = self.figures.items;
        let (quests, trades) = (self.figures.quests, self.figures.trades);
        let Chat { lines_heard, npc_lines_heard } = self.figures.chat;
        let (snapshots, kilobytes) = (&received.snapshots, received.bytes_per_player_s / 1000.0);
        let packets = received.packets_per_player_s;
        let (hold_s, moving, delivered) = (self.hold_s, moving * 100.0, percent(received));
        let counted = |spread: &Spread| {
            (spread.samples > 0).then(|| format!("{spread}, over {}", spread.samples))
        };
        let bots = format!(
            "{peak} of {requested} for {hold_s:.0} s, {mean:.1} in play on average, {moving:.0}% moving"
        );
        let requests = format!("{done} done, {requests_refused} refused");
        let corrections = format!("p99 {:.3} m, max {:.3} m", correction_m.p99, correction_m.max);
        let fights = format!("{blows} blows, {kills} kills, {deaths} deaths");
        let items = format!(
            "{moves} moves, {lost_races} races lost, {refused} refused, {ledger_faults} ledger faults"
        );
        let chat = format!("{lines_heard} lines heard, and {npc_lines_heard} from NPCs");

        let lines = [
            ("bots", Some(bots)),
            ("churn", (churned > 0).then(|| format!("{churned} bots replaced"))),
            ("join", Some(self.figures.join_ms.to_string())),
            ("out of play", Some(self.figures.out_of_play.to_string())),
            ("disconnects", Some(self.figures.disconnects.to_string())),
            ("snapshots", Some(format!("{delivered} delivered, {:.1} a second", snapshots.per_s))),
            ("snapshot gap", Some(received.snapshot_gap_ms.to_string())),
            ("input to ack", Some(received.input_ack_ms.to_string())),
            (
                "received",
                Some(format!(
                    "{kilobytes:.1} KB/s a player, with {packets:.1} packets a second both ways"
                )),
            ),
            ("corrections", Some(corrections)),
            ("handoffs", Some(format!("{}, and {} failed", handoff.count, handoff.failed))),
            ("handoff gap", (handoff.count > 0).then(|| handoff.gap_ms.to_string())),
            ("back in play", counted(&self.figures.rejoin_ms)),
            ("progress lost", counted(&self.figures.progress_lost_ms)),
            ("fights", (blows + deaths > 0).then_some(fights)),
            (
                "bosses",
                (self.behaviour == Behaviour::Raid).then(|| self.figures.bosses.to_string()),
            ),
            ("parties", (self.party > 1).then(|| self.figures.parties.to_string())),
            ("quests", (quests.finished > 0).then(|| format!("{} finished", quests.finished))),
            ("trades", (trades.done > 0).then(|| format!("{} done", trades.done))),
            ("items", (moves + lost_races + refused + ledger_faults > 0).then_some(items)),
            ("requests", (done + requests_refused > 0).then_some(requests)),
            ("answers", counted(&self.figures.answer_ms)),
            ("chat", (lines_heard > 0).then_some(chat)),
            ("generator", Some(generator.to_string())),
        ];
        lines.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
    }

    /// The tables that have any rows.
    pub(super) fn tables(&self) -> Vec<Table> {
        let trials = self.search.as_ref().map(|found| trial_table(&found.trials));
        let tables = [self.zone_table(), self.stage_table()].into_iter().chain(trials);
        tables.filter(|table| !table.rows.is_empty()).collect()
    }

    fn zone_table(&self) -> Table {
        let row = |zone: &ZoneFigures| {
            let megabytes = |bytes: Option<u64>| number(bytes.map(|bytes| bytes as f64 / 1e6), 0);
            vec![
                zone.id.clone(),
                zone.players.to_string(),
                percent(&zone.received),
                p99(&zone.received.input_ack_ms),
                p99(&zone.tick_ms),
                number(zone.cpu_cores, 2),
                number(zone.cpu_us_per_player_tick, 1),
                format!(
                    "{} to {}",
                    megabytes(zone.memory_before_bytes),
                    megabytes(zone.memory_bytes)
                ),
            ]
        };
        Table {
            title: "Zones",
            heads: vec![
                "zone",
                "bots",
                "delivered",
                "ack p99",
                "tick p99",
                "cores",
                "µs/player/tick",
                "MB",
            ],
            rows: self.figures.zones.iter().map(row).collect(),
        }
    }

    fn stage_table(&self) -> Table {
        let rows = (1..).zip(&self.stages).map(|(place, stage): (u32, _)| {
            let Figures { bots, received, zones, generator, join_ms, failures, .. } =
                &stage.figures;
            let own = [
                format!("{place} {}", stage.kind),
                bots.requested.to_string(),
                format!("{:.1} s", stage.seconds),
                format!("{:.1}%", stage.figures.out_of_play.share * 100.0),
                p99(join_ms),
                failures.values().sum::<u64>().to_string(),
            ];
            own.into_iter().chain(load_cells(received, zones, generator)).collect()
        });
        Table {
            title: "Stages",
            heads: [
                &["stage", "bots", "lasted", "out of play", "join p99", "failures"][..],
                &LOAD_HEADS,
            ]
            .concat(),
            rows: rows.collect(),
        }
    }
}

fn trial_table(trials: &[Trial]) -> Table {
    let row = |Trial { count, passed, received, zones, generator, .. }: &Trial| {
        let own = [(if *passed { "held" } else { "failed" }).to_owned(), count.to_string()];
        own.into_iter().chain(load_cells(received, zones, generator)).collect()
    };
    Table {
        title: "Trials",
        heads: [&["trial", "bots"][..], &LOAD_HEADS].concat(),
        rows: trials.iter().map(row).collect(),
    }
}

const LOAD_HEADS: [&str; 5] = ["delivered", "ack p99", "tick p99", "zone cores", "own cores"];

/// With several zones, the worst zone's figures are shown.
fn load_cells(received: &Received, zones: &[ZoneFigures], generator: &Generator) -> [String; 5] {
    let slowest = zones.iter().map(|zone| &zone.tick_ms).max_by(|a, b| a.p99.total_cmp(&b.p99));
    [
        percent(received),
        p99(&received.input_ack_ms),
        slowest.map_or(UNKNOWN.to_owned(), p99),
        number(zones.iter().filter_map(|zone| zone.cpu_cores).reduce(f64::max), 2),
        number(generator.cpu_cores, 2),
    ]
}

fn number(figure: Option<f64>, places: usize) -> String {
    figure.map_or(UNKNOWN.to_owned(), |figure| format!("{figure:.places$}"))
}

fn p99(spread: &Spread) -> String {
    if spread.samples == 0 { UNKNOWN.to_owned() } else { format!("{:.1} ms", spread.p99) }
}

fn percent(Received { snapshots, .. }: &Received) -> String {
    match snapshots.samples {
        0 => UNKNOWN.to_owned(),
        _ => format!("{:.2}%", snapshots.delivered * 100.0),
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { p50, p99, max, .. } = self;
        match self.samples {
            0 => f.write_str("no samples"),
            _ => write!(f, "p50 {p50:.1} ms, p99 {p99:.1} ms, max {max:.1} ms"),
        }
    }
}

impl fmt::Display for Bosses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { killed, reset, kill_ms } = self;
        write!(f, "{killed} killed, {reset} reset")?;
        if kill_ms.samples > 0 {
            let [p50, max] = [kill_ms.p50, kill_ms.max].map(|ms| ms / 1000.0);
            write!(f, "; a kill took p50 {p50:.0} s, max {max:.0} s")?;
        }
        Ok(())
    }
}

impl fmt::Display for Parties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { formed, split, apart_ms } = self;
        write!(f, "{formed} formed, {split} split")?;
        if apart_ms.samples > 0 {
            write!(f, "; in two layers {} times, for {apart_ms}", apart_ms.samples)?;
        }
        Ok(())
    }
}

impl fmt::Display for OutOfPlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seconds, share, times, at_end } = self;
        if *times == 0 && *seconds == 0.0 {
            return f.write_str("never");
        }
        let percent = share * 100.0;
        write!(f, "{percent:.1}% of the time: {times} times, {seconds:.1} s in all")?;
        write!(f, ", and {at_end} bots at the end")
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (used, late) = (number(self.cpu_cores, 2), p99(&self.lateness_ms));
        write!(f, "{used} of {} cores, lateness p99 {late}", self.cores)
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.passed {
            true => write!(f, "{} bots held", self.count),
            false => write!(f, "{} bots did not hold: {}", self.count, self.missed.join("; ")),
        }
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.largest, self.smallest_failure()) {
            (0, _) => f.write_str("no count held"),
            (largest, Some(limit)) => write!(f, "{largest} bots held, and {limit}"),
            (largest, None) => write!(f, "{largest} bots held, and no more were tried"),
        }
    }
}
