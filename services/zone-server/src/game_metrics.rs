//! The instruments that show the game: players by level, quests and gold.

use opentelemetry::{
    KeyValue, global,
    metrics::{Counter, Gauge},
};
use waystone_game::{sheet, transaction::Transaction};

/// Each band's lowest level, and its label. A series for every level would be too many for each zone.
const BANDS: [(u32, &str); 7] =
    [(1, "1"), (2, "2-4"), (5, "5-9"), (10, "10-14"), (15, "15-19"), (20, "20-49"), (50, "50+")];
/// The ledger's reasons. A rate misses the first increase of a series that did not start from zero.
const SOURCES: [&str; 4] = ["loot", "daily reward", "quest", "sell"];
const SINKS: [&str; 4] = ["buy", "buy back", "craft", "learn"];

pub(crate) struct GameMetrics {
    labels: [KeyValue; 3],
    players: Gauge<u64>,
    quests: Counter<u64>,
    gold_made: Counter<u64>,
    gold_spent: Counter<u64>,
}

impl GameMetrics {
    pub(crate) fn new(labels: [KeyValue; 3]) -> Self {
        let meter = global::meter("waystone");
        let counter = |name, help| meter.u64_counter(name).with_description(help).build();
        let players = meter.u64_gauge("waystone.players.by.level");
        let metrics = Self {
            labels,
            players: players.with_description("Characters that this zone holds, by level").build(),
            quests: counter("waystone.quests.finished", "Quests handed in"),
            gold_made: counter(
                "waystone.gold.made",
                "Gold that the game has paid to players, by reason",
            ),
            gold_spent: counter(
                "waystone.gold.spent",
                "Gold that players have paid to the game, by reason",
            ),
        };
        metrics.quests.add(0, &metrics.labels);
        for (counter, reasons) in
            [(&metrics.gold_made, &SOURCES[..]), (&metrics.gold_spent, &SINKS)]
        {
            reasons.iter().for_each(|reason| counter.add(0, &metrics.labels_and("reason", reason)));
        }
        metrics
    }

    pub(crate) fn count_players(&self, levels: impl Iterator<Item = u32>) {
        let mut counts = [0; BANDS.len()];
        for level in levels {
            counts[BANDS.iter().rposition(|(lowest, _)| *lowest <= level).unwrap_or(0)] += 1;
        }
        for (count, (_, band)) in counts.into_iter().zip(BANDS) {
            self.players.record(count, &self.labels_and("level", band));
        }
    }

    pub(crate) fn committed(&self, transaction: &Transaction) {
        if transaction.finishes_a_quest() {
            self.quests.add(1, &self.labels);
        }
        for (counter, entry) in
            [(&self.gold_made, sheet::GOLD_MADE), (&self.gold_spent, sheet::GOLD_SPENT)]
        {
            if let Ok(gold @ 1..) = u64::try_from(transaction.added_to(entry)) {
                counter.add(gold, &self.labels_and("reason", transaction.reason()));
            }
        }
    }

    fn labels_and(&self, key: &'static str, value: &'static str) -> Vec<KeyValue> {
        self.labels.iter().cloned().chain([KeyValue::new(key, value)]).collect()
    }
}
