//! A few hundred connections with neighbouring handles, which one thread can serve by itself.
//!
//! A connection is 20 KB, and with thousands of them most of the time goes on cache misses. So
//! incoming and outgoing packets are queued, and then processed in the order of their connections.

use std::time::Instant;

use bytes::Bytes;
use quinn_proto::{ConnectionEvent, ConnectionHandle, Endpoint, EndpointEvent};
use waystone_proto::CloseReason;

use super::{
    Limits, PeerId,
    batch::Batch,
    peer::{News, Peer},
    socket::SendHalf,
};

pub(super) const SLOTS: usize = 256;

/// With one packet in twenty lost, all three are lost once in 8,000 times.
const URGENT_COPIES: usize = 3;

type Arrival = (ConnectionHandle, ConnectionEvent);

pub(super) enum Outgoing {
    Message(Bytes),
    /// The packets that go to the peer in this flush are each sent several times.
    Urgent,
    Datagram(Bytes),
    Close(CloseReason),
    /// No payload: only QUIC's own frames, such as acknowledgements.
    Control,
}

pub(super) struct Block {
    limits: Limits,
    slots: Vec<Slot>,
    pub(super) arrivals: Vec<Arrival>,
    /// Packets that are held until the next tick.
    pub(super) held: Vec<Arrival>,
    pub(super) outbox: Vec<(PeerId, Outgoing)>,
    pub(super) news: News,
    pub(super) batch: Batch,
    /// Events for the endpoint. All blocks share it, so it gets them after the blocks have run.
    for_endpoint: Vec<(ConnectionHandle, EndpointEvent)>,
}

/// A peer, with the fields that are read every tick kept inline so that reading them does not load
/// the peer.
#[derive(Default)]
struct Slot {
    peer: Option<Box<Peer>>,
    deadline: Option<Instant>,
    is_in_play: bool,
}

impl Block {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            slots: std::iter::repeat_with(Slot::default).take(SLOTS).collect(),
            arrivals: Vec::new(),
            held: Vec::new(),
            outbox: Vec::new(),
            news: News::new(),
            batch: Batch::default(),
            for_endpoint: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, peer: Peer) {
        let id = peer.id;
        self.slots[id.handle().0 % SLOTS].peer = Some(Box::new(peer));
        self.outbox.push((id, Outgoing::Control));
    }

    pub(super) fn get(&mut self, id: PeerId) -> Option<&mut Peer> {
        self.slots[id.handle().0 % SLOTS].holding(id)
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = PeerId> {
        self.slots.iter().filter_map(|slot| Some(slot.peer.as_ref()?.id))
    }

    pub(super) fn is_in_play(&self, handle: ConnectionHandle) -> bool {
        self.slots[handle.0 % SLOTS].is_in_play
    }

    pub(super) fn release_held(&mut self) {
        self.held.append(&mut self.arrivals);
        std::mem::swap(&mut self.held, &mut self.arrivals);
    }

    pub(super) fn deliver(&mut self) {
        self.arrivals.sort_by_cached_key(|(handle, _)| handle.0);
        for (handle, event) in self.arrivals.drain(..) {
            let (slot, now) = (&mut self.slots[handle.0 % SLOTS], Instant::now());
            let Some(peer) = &mut slot.peer else { continue };
            peer.quic.handle_event(event);
            peer.poll_events(self.limits, now, &mut self.news);
            self.outbox.extend((!peer.is_in_play(now)).then_some((peer.id, Outgoing::Control)));
            slot.settle(now, &mut self.for_endpoint);
        }
    }

    pub(super) fn run_timers(&mut self) {
        let now = Instant::now();
        for slot in &mut self.slots {
            if slot.deadline.is_some_and(|at| at <= now)
                && let Some(peer) = &mut slot.peer
            {
                peer.quic.handle_timeout(now);
                peer.poll_events(self.limits, now, &mut self.news);
                self.outbox.push((peer.id, Outgoing::Control));
                slot.settle(now, &mut self.for_endpoint);
            }
        }
    }

    pub(super) fn flush(&mut self, send_half: &SendHalf) {
        self.outbox.sort_by_key(|(id, _)| id.handle().0);
        let (mut outbox, mut copies) = (self.outbox.drain(..).peekable(), 1);
        while let Some((id, outgoing)) = outbox.next() {
            let (slot, now) = (&mut self.slots[id.handle().0 % SLOTS], Instant::now());
            let Some(peer) = slot.holding(id) else { continue };
            match outgoing {
                Outgoing::Urgent => copies = URGENT_COPIES,
                Outgoing::Message(frame) => peer.send(frame, now, &mut self.news),
                Outgoing::Datagram(datagram) => {
                    self.batch.traffic.overtaken += u64::from(peer.send_datagram(datagram, now));
                }
                Outgoing::Close(reason) => peer.close(reason, now),
                Outgoing::Control => {}
            }
            // Closing discards unsent data, so that data is sent first.
            if outbox
                .peek()
                .is_some_and(|(next, what)| *next == id && !matches!(what, Outgoing::Close(_)))
            {
                continue;
            }
            while let Some(transmit) = peer.quic.poll_transmit(now, 1, &mut self.batch.packet) {
                self.batch.add_copies(&transmit, copies, send_half);
            }
            copies = 1;
            if peer.quic.is_closed() {
                peer.poll_events(self.limits, now, &mut self.news);
            }
            slot.settle(now, &mut self.for_endpoint);
        }
        self.batch.send(send_half);
    }

    /// Must be called before the endpoint handles another packet.
    pub(super) fn report_to(&mut self, endpoint: &mut Endpoint) {
        for (handle, event) in self.for_endpoint.drain(..) {
            if let Some(answer) = endpoint.handle_event(handle, event)
                && let Some(peer) = &mut self.slots[handle.0 % SLOTS].peer
            {
                peer.quic.handle_event(answer);
            }
        }
    }
}

impl Slot {
    fn holding(&mut self, id: PeerId) -> Option<&mut Peer> {
        self.peer.as_deref_mut().filter(|peer| peer.id == id)
    }

    /// Call this after any event on the connection. It drops a connection that has fully closed.
    fn settle(&mut self, now: Instant, for_endpoint: &mut Vec<(ConnectionHandle, EndpointEvent)>) {
        let Some(peer) = &mut self.peer else { return };
        let mut is_gone = false;
        while let Some(event) = peer.quic.poll_endpoint_events() {
            is_gone |= event.is_drained();
            for_endpoint.push((peer.id.handle(), event));
        }
        (self.deadline, self.is_in_play) = (peer.deadline(), peer.is_in_play(now));
        if is_gone {
            *self = Self::default();
        }
    }
}
