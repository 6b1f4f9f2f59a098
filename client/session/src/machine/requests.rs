//! Requests and chat. Both continue across a trip without interruption.

use std::collections::BTreeMap;

use waystone_proto::{
    SkillId,
    limits::MAX_REQUESTS,
    v1::{Answer, Channel, Chat, Denial, Line, Online, Request, Roster, request::Kind, to_zone},
};
use web_time::Instant;

use super::{Ask, Notice, Phase, Sample, Session};
use crate::{Scene, printable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RequestId(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum AskError {
    #[error(transparent)]
    Denied(#[from] Denial),
    #[error("you are not in play just now")]
    NotPlaying,
    #[error("the connection was lost before the answer came, so that may or may not have happened")]
    Unanswered,
}

#[derive(Default)]
pub(super) struct Requests {
    /// Each with when it was asked.
    unanswered: BTreeMap<RequestId, (Kind, Instant)>,
    asked: u32,
    /// The client's position in the world's chat log.
    pub(super) heard: Option<u64>,
    pub(super) heard_inbox: Option<u64>,
    ignored: Vec<String>,
}

impl Requests {
    pub(super) fn is_waiting(&self) -> bool {
        !self.unanswered.is_empty()
    }

    pub(super) fn is_moving_things(&self) -> bool {
        self.unanswered.values().any(|(kind, _)| matches!(kind, Kind::Move(_) | Kind::Sort(_)))
    }

    pub(super) fn ignores(&self, name: &str) -> bool {
        self.ignored.iter().any(|ignored| ignored == name)
    }

    fn new_id(&mut self) -> RequestId {
        self.asked += 1;
        RequestId(self.asked)
    }
}

impl Session {
    /// The request ends in one [`Notice::Answered`]. By then the scene shows its result.
    pub fn ask(&mut self, ask: Ask) -> RequestId {
        let kind = match self.phase {
            _ if self.requests.unanswered.len() >= MAX_REQUESTS => Err(Denial::TooFast.into()),
            Phase::Playing { .. } | Phase::Joining { .. } => {
                ask.into_kind().map_err(AskError::from)
            }
            _ => Err(AskError::NotPlaying),
        };
        match kind {
            Ok(kind) => {
                let id = self.requests.new_id();
                self.requests.unanswered.insert(id, (kind.clone(), self.now));
                self.send_request(id, kind);
                id
            }
            Err(error) => self.refuse(error),
        }
    }

    /// Answers a request that is not worth sending.
    pub(super) fn refuse(&mut self, error: AskError) -> RequestId {
        let id = self.requests.new_id();
        self.notify(Notice::Answered(id, Err(error)));
        id
    }

    /// The players whose lines are hidden.
    pub fn ignored(&self) -> &[String] {
        &self.requests.ignored
    }

    pub fn set_ignored(&mut self, names: Vec<String>) {
        self.requests.ignored = names;
    }

    /// Sends the unanswered requests to the new zone. The zone that we left had acted on none of
    /// them.
    pub(super) fn ask_again(&mut self) {
        for (id, (kind, _)) in self.requests.unanswered.clone() {
            self.send_request(id, kind);
        }
    }

    pub(super) fn abandon_requests(&mut self) {
        for (id, (kind, asked)) in std::mem::take(&mut self.requests.unanswered) {
            // The zone may have had the agreement, so the trade must not be reported as off.
            if let (Kind::Agree(_), Some(Scene { trade: Some(trade), .. })) =
                (kind, &mut self.scene)
            {
                trade.mine.has_agreed = true;
            }
            self.measure(Sample::Answer(self.now - asked));
            self.notify(Notice::Answered(id, Err(AskError::Unanswered)));
        }
    }

    pub(super) fn on_answer(&mut self, answer: Answer) {
        let id = RequestId(answer.id);
        if let Some((kind, asked)) = self.requests.unanswered.remove(&id) {
            self.measure(Sample::Answer(self.now - asked));
            if let (Kind::Cast(cast), Some(_), Some(scene)) = (kind, answer.denial, &mut self.scene)
            {
                scene.unsee(SkillId(cast.skill));
            }
            let result = match answer.denial {
                Some(_) => Err(answer.denial().into()),
                None => Ok(answer.roster.map(printable_roster)),
            };
            self.notify(Notice::Answered(id, result));
        }
    }

    pub(super) fn on_chat(&mut self, chat: Chat) {
        self.requests.heard = self.requests.heard.max(Some(chat.heard));
        let inbox = Some(chat.heard_inbox).filter(|heard| *heard > 0);
        self.requests.heard_inbox = self.requests.heard_inbox.max(inbox);
        for line in chat.lines {
            let is_a_players = !matches!(line.channel(), Channel::Npc | Channel::Announcement);
            if !(is_a_players && self.requests.ignores(&line.from)) {
                let [from, text, to] =
                    [&line.from, &line.text, &line.to].map(|text| printable(text));
                self.notify(Notice::Chat(Line { from, text, to, ..line }));
            }
        }
    }

    fn send_request(&mut self, id: RequestId, kind: Kind) {
        self.send(to_zone::Message::Request(Request { id: id.0, kind: Some(kind) }));
    }
}

fn printable_roster(roster: Roster) -> Roster {
    let each = |player: &Online| Online {
        name: printable(&player.name),
        land: printable(&player.land),
        zone: printable(&player.zone),
    };
    Roster { players: roster.players.iter().map(each).collect(), ..roster }
}
