//! When to warn players of maintenance, and in which words.

use rustc_hash::FxHashSet;
use waystone_proto::v1::{Channel, Countdown, Line};
use waystone_records::Maintenance;

use crate::ConnectionId;

/// The warning is repeated as the time left falls to each of these.
const MARKS_S: [u32; 10] = [3600, 1800, 900, 600, 300, 120, 60, 30, 10, 0];

#[derive(Default)]
pub(crate) struct Warnings {
    /// The plan that players are being told of, by its start and its message, and the marks passed.
    current: Option<(i64, String, usize)>,
    told: FxHashSet<ConnectionId>,
}

impl Warnings {
    /// What every client should have heard, if anything.
    pub(crate) fn line_for(&mut self, plan: Option<Maintenance>) -> Option<Line> {
        let now = plan.as_ref().map(|plan| {
            let passed = MARKS_S.iter().filter(|mark| plan.seconds_left() <= **mark).count();
            (plan.starts_ms, plan.message.clone(), passed)
        });
        let before = std::mem::replace(&mut self.current, now);
        if before != self.current {
            self.told.clear();
        }
        let (mut text, countdown) = match (plan, before) {
            (Some(plan), _) => {
                (plan.to_string(), Countdown { seconds: plan.seconds_left(), is_called_off: false })
            }
            (None, Some((.., passed))) if passed < MARKS_S.len() => (
                "maintenance is called off".to_owned(),
                Countdown { seconds: 0, is_called_off: true },
            ),
            (None, _) => return None,
        };
        text[..1].make_ascii_uppercase();
        Some(Line {
            channel: Channel::Announcement.into(),
            from: "[operator]".to_owned(),
            text,
            to: String::new(),
            countdown: Some(countdown),
        })
    }

    /// True once for each connection and line.
    pub(crate) fn is_news_to(&mut self, connection: ConnectionId) -> bool {
        self.told.insert(connection)
    }
}
