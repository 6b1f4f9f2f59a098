//! Every failure has the same recovery: ask the gateway to route this session again.

use std::time::Duration;

use rand::RngExt;
use waystone_proto::{
    CloseReason, Refused,
    limits::MAX_UNREACHABLE_ZONES,
    v1::{Passage, Refusal},
};
use web_time::Instant;

use super::{Action, Ending, Loss, Notice, Phase, Sample, Session, Trouble, Wanted};
use crate::GatewayError;

const FIRST_BACKOFF: Duration = Duration::from_millis(200);
const LONGEST_BACKOFF: Duration = Duration::from_secs(4);
const GIVE_UP_AFTER: Duration = Duration::from_secs(300);
/// Kept short, because a free seat stays empty until the head of the queue next asks.
const LONGEST_QUEUE_BACKOFF: Duration = Duration::from_secs(2);

/// The state of one period out of play.
pub(super) struct Recovery {
    began: Instant,
    give_up_at: Instant,
    backoff: Duration,
    wanted: Wanted,
    trouble: Option<Trouble>,
}

impl Session {
    /// Why the player is out of play, and how long until the next try.
    pub fn trouble(&self, now: Instant) -> Option<Trouble> {
        let retry_in = match self.phase {
            Phase::Waiting { until } => until.saturating_duration_since(now),
            _ => Duration::ZERO,
        };
        Some(Trouble { retry_in, ..self.recovery.as_ref()?.trouble.clone()? })
    }

    /// Stops waiting for the character's own land, and takes the first land instead.
    pub fn go_home(&mut self) {
        if let Some(recovery) = &mut self.recovery {
            recovery.wanted.or_first_land = true;
        }
        if let Phase::Waiting { .. } = self.phase {
            self.route();
        }
    }

    pub(super) fn route(&mut self) {
        self.phase = Phase::Routing;
        let (now, recovery) = (self.now, self.recovery());
        let wanted = Wanted { waited: now - recovery.began, ..recovery.wanted.clone() };
        self.actions.push_back(Action::Route(wanted));
    }

    pub(super) fn on_routed(&mut self, result: Result<Passage, GatewayError>) {
        let Phase::Routing = self.phase else { return };
        let error = match result {
            Ok(passage) => return self.join(passage),
            Err(error) => error,
        };
        let GatewayError::Refused(refused) = &error else {
            return self.retry(error.to_string(), None);
        };
        match refused.kind {
            Refusal::Replaced => self.close(Ending::Replaced),
            Refusal::Incompatible
            | Refusal::SessionEnded
            | Refusal::Banned
            | Refusal::Maintenance => self.close(Ending::Failed(error.to_string())),
            // Someone who has just chosen a world would rather choose again than wait.
            Refusal::WorldDown if self.scene.is_none() => {
                self.close(Ending::Failed(error.to_string()))
            }
            Refusal::LandDown | Refusal::LandFull => self.retry(error.to_string(), Some(refused)),
            _ => self.retry(error.to_string(), None),
        }
    }

    pub(super) fn on_lost(&mut self, loss: Loss) {
        match (&self.phase, &loss) {
            (Phase::Leaving { .. }, _) => return self.close(Ending::LoggedOut),
            (Phase::Playing { .. }, _) => self.measure(Sample::Disconnected(loss.to_string())),
            (Phase::Joining { link, .. }, Loss::Broken(_)) => {
                let zone = link.to.zone.clone();
                let unreachable = &mut self.recovery().wanted.unreachable_zones;
                unreachable.retain(|other| *other != zone);
                unreachable.insert(0, zone);
                unreachable.truncate(MAX_UNREACHABLE_ZONES);
            }
            _ => {}
        }
        if self.trip_began.take().is_some() {
            self.measure(Sample::HandoffFailed(loss.to_string()));
        }
        match loss {
            Loss::Closed(CloseReason::Replaced) => self.close(Ending::Replaced),
            Loss::Closed(reason) if reason.is_final() => {
                self.close(Ending::Failed(reason.to_string()))
            }
            _ => self.retry(loss.to_string(), None),
        }
    }

    fn retry(&mut self, reason: String, shut_out: Option<&Refused>) {
        let position = shut_out.and_then(|refused| refused.position);
        let may_go_home = shut_out.is_some_and(|refused| !refused.has_no_way_home);
        // Jitter, so that a zone's worth of players do not all come back in one instant.
        let (now, jitter) = (self.now, self.rng.random_range(0.5..1.0));
        let recovery = self.recovery();
        if position.is_some() {
            recovery.backoff = recovery.backoff.min(LONGEST_QUEUE_BACKOFF);
            // The deadline for giving up starts again whenever the queue position changes.
            if recovery.trouble.as_ref().and_then(|trouble| trouble.position) != position {
                recovery.give_up_at = now + GIVE_UP_AFTER;
            }
        }
        if now > recovery.give_up_at {
            return self.close(Ending::Failed(format!("gave up after five minutes: {reason}")));
        }
        let retry_in = recovery.backoff.mul_f32(jitter);
        recovery.backoff = (recovery.backoff * 2).min(LONGEST_BACKOFF);
        let trouble =
            Trouble { reason, retry_in, is_shut_out: shut_out.is_some(), may_go_home, position };
        recovery.trouble = Some(trouble.clone());

        self.abandon_requests();
        self.dial_ahead(None);
        self.hang_up_and(Phase::Waiting { until: now + retry_in });
        self.notify(Notice::Reconnecting(trouble));
    }

    fn recovery(&mut self) -> &mut Recovery {
        self.recovery.get_or_insert_with(|| Recovery {
            began: self.now,
            give_up_at: self.now + GIVE_UP_AFTER,
            backoff: FIRST_BACKOFF,
            wanted: Wanted { world: self.world.clone(), ..Wanted::default() },
            trouble: None,
        })
    }
}
