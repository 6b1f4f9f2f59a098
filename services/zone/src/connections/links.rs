//! A connection's life: hello, then perhaps a ticket, then play.

use std::time::{Duration, Instant};

use waystone_game::Land;
use waystone_proto::{
    CharacterId, CloseReason, PROTOCOL, Ticket, UnitId,
    v1::{Greeting, Hello, Inputs, Join, Passage, Request, to_client, to_zone::Message},
};

use super::Connections;
use crate::{Action, ConnectionId, Requester, context::Context, signal::Signal};

const HELLO_DEADLINE: Duration = Duration::from_secs(5);
/// Long, because a client dials ahead whenever it is near a gate.
const TICKET_DEADLINE: Duration = Duration::from_secs(60);
const CLAIM_DEADLINE: Duration = Duration::from_secs(4);
const HANG_UP_DEADLINE: Duration = Duration::from_secs(5);
/// Neighbouring lands' players dial ahead, so there may be more visitors than players.
const VISITORS_PER_SEAT: usize = 2;
const SPARE_VISITORS: usize = 512;

pub(super) enum Link {
    Opened {
        deadline: Instant,
    },
    Greeted {
        deadline: Instant,
    },
    Claiming {
        character: CharacterId,
        held: Inputs,
        heard: Option<u64>,
        heard_inbox: Option<u64>,
        deadline: Instant,
    },
    Playing(CharacterId),
    /// The client has its next ticket and should hang up. If the zone did, the ticket might be lost.
    Departed {
        deadline: Instant,
    },
}

impl Link {
    fn is_visiting(&self) -> bool {
        matches!(self, Self::Opened { .. } | Self::Greeted { .. })
    }

    fn overdue(&self, now: Instant) -> Option<CloseReason> {
        let (deadline, reason) = match *self {
            Self::Opened { deadline } | Self::Greeted { deadline } => {
                (deadline, CloseReason::TooSlow)
            }
            Self::Claiming { deadline, .. } => (deadline, CloseReason::DatabaseDown),
            Self::Departed { deadline } => (deadline, CloseReason::Done),
            Self::Playing(_) => return None,
        };
        (now >= deadline).then_some(reason)
    }
}

impl Connections {
    pub(crate) fn on_connected(&mut self, id: ConnectionId, cx: &mut Context) {
        self.links.insert(id, Link::Opened { deadline: cx.now + HELLO_DEADLINE });
        if self.is_stopping {
            self.close(id, CloseReason::ZoneStopping, cx);
        }
        // The oldest makes way, so connections that never show a ticket can keep nobody out.
        self.visitors.push_back(id);
        if self.visitors.len() > cx.config.capacity as usize * VISITORS_PER_SEAT + SPARE_VISITORS
            && let Some(oldest) = self.visitors.pop_front()
            && self.links.get(&oldest).is_some_and(Link::is_visiting)
        {
            self.close(oldest, CloseReason::TooSlow, cx);
        }
    }

    pub(crate) fn on_message(
        &mut self,
        id: ConnectionId,
        message: Message,
        land: &Land,
        cx: &mut Context,
    ) {
        match (self.links.get(&id), message) {
            (None | Some(Link::Departed { .. }), _) => {}
            (Some(Link::Opened { .. }), Message::Hello(hello)) => self.greet(id, &hello, land, cx),
            (Some(Link::Greeted { .. }), Message::Join(join)) => self.on_join(id, join, cx),
            (Some(&Link::Playing(character)), message) => match message {
                Message::Ready(_) => cx.signal(Signal::Ready(character)),
                Message::Leave(_) => cx.signal(Signal::LogoutAsked(character, id)),
                Message::Target(it) => cx.signal(Signal::Targeted(character, UnitId(it.unit))),
                Message::Request(request) => self.on_request(id, character, request, cx),
                Message::Hello(_) | Message::Join(_) => self.close(id, CloseReason::Nonsense, cx),
            },
            _ => self.close(id, CloseReason::Nonsense, cx),
        }
    }

    pub(crate) fn on_disconnected(&mut self, id: ConnectionId, cx: &mut Context) {
        match self.links.remove(&id) {
            Some(Link::Claiming { character, .. }) => {
                cx.signal(Signal::TicketWithdrawn(id, character))
            }
            Some(Link::Playing(character)) => {
                if let Some(player) = self.players.get_mut(&character)
                    && player.client.take_if(|client| client.connection == id).is_some()
                {
                    cx.signal(Signal::Detached(character));
                }
            }
            _ => {}
        }
    }

    pub(crate) fn close(&mut self, id: ConnectionId, reason: CloseReason, cx: &mut Context) {
        if self.links.contains_key(&id) {
            cx.act(Action::Close(id, reason));
            self.on_disconnected(id, cx);
        }
    }

    /// The client is no longer in play, and is about to be sent off.
    pub(crate) fn part(&mut self, character: CharacterId, cx: &mut Context) {
        if let Some(client) = self.players.get_mut(&character).and_then(|it| it.client.take()) {
            self.links
                .insert(client.connection, Link::Departed { deadline: cx.now + HANG_UP_DEADLINE });
            self.parted.insert(character, client.connection);
        }
    }

    /// Gives the client its ticket to the next zone.
    pub(crate) fn send_off(&mut self, character: CharacterId, passage: Passage, cx: &mut Context) {
        if let Some(id) = self.parted.remove(&character).filter(|id| self.links.contains_key(id)) {
            cx.act(Action::Send(id, to_client::Message::Depart(passage)));
        }
    }

    /// Turns away everyone who has yet to get a body, now and from now on.
    pub(crate) fn stop(&mut self, cx: &mut Context) {
        self.is_stopping = true;
        let has_no_body = |link: &Link| !matches!(link, Link::Playing(_) | Link::Departed { .. });
        self.close_each(|link| has_no_body(link).then_some(CloseReason::ZoneStopping), cx);
    }

    /// Someone is coming in, or has departed and not yet hung up.
    pub(crate) fn has_handoffs(&self) -> bool {
        self.links
            .values()
            .any(|link| matches!(link, Link::Claiming { .. } | Link::Departed { .. }))
    }

    pub(super) fn close_overdue(&mut self, cx: &mut Context) {
        let now = cx.now;
        self.close_each(|link| link.overdue(now), cx);
        self.visitors.retain(|id| self.links.get(id).is_some_and(Link::is_visiting));
    }

    fn close_each(&mut self, reason: impl Fn(&Link) -> Option<CloseReason>, cx: &mut Context) {
        let closing = self.links.iter().filter_map(|(id, link)| Some((*id, reason(link)?)));
        for (id, reason) in closing.collect::<Vec<_>>() {
            self.close(id, reason, cx);
        }
    }

    fn greet(&mut self, id: ConnectionId, hello: &Hello, land: &Land, cx: &mut Context) {
        if hello.protocol != PROTOCOL {
            return self.close(id, CloseReason::Incompatible, cx);
        }
        let differs = hello.content_digest != land.content.digest();
        let greeting = Greeting {
            world: cx.config.world.clone(),
            land: land.name().to_owned(),
            world_seed: cx.config.world_seed,
            content: if differs { land.content.encoded().to_vec() } else { Vec::new() },
        };
        cx.act(Action::Send(id, to_client::Message::Greeting(greeting)));
        self.links.insert(id, Link::Greeted { deadline: cx.now + TICKET_DEADLINE });
    }

    fn on_join(&mut self, id: ConnectionId, join: Join, cx: &mut Context) {
        let Some(ticket) = Ticket::from_bytes(&join.ticket) else {
            return self.close(id, CloseReason::BadTicket, cx);
        };
        let claiming = Link::Claiming {
            character: ticket.character(),
            held: join.inputs.unwrap_or_default(),
            heard: join.heard,
            heard_inbox: join.heard_inbox,
            deadline: cx.now + CLAIM_DEADLINE,
        };
        self.links.insert(id, claiming);
        cx.signal(Signal::TicketShown(id, ticket));
    }

    fn on_request(
        &mut self,
        connection: ConnectionId,
        character: CharacterId,
        request: Request,
        cx: &mut Context,
    ) {
        let requester = Requester::Player { character, connection, request: request.id };
        let Some(client) = self.client(character) else { return };
        match client.requests.push(requester, request.kind) {
            Ok(()) => cx.wake(character),
            Err(denial) => cx.answer(requester, Err(denial)),
        }
    }
}
