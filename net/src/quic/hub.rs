//! Every connection on one socket.

use std::{
    io,
    net::{SocketAddr, UdpSocket},
    sync::Arc,
    task::{Context, Poll},
    time::{Duration, Instant},
};

use bytes::Bytes;
use prost::Message;
use quinn_proto::{
    AcceptError, ClientConfig, ConnectError, DatagramEvent, EcnCodepoint, Endpoint, Incoming,
    ServerConfig,
};
use quinn_udp::RecvMeta;
use waystone_proto::CloseReason;

use super::{
    Heard, Limits, PeerId, SERVER_NAME, Traffic,
    admission::{Admission, Verdict},
    batch::Batch,
    block::Outgoing,
    config::endpoint_config,
    frame,
    peers::Peers,
    socket::{Inbox, Socket},
};

/// With this many connections, the socket is read at a steady pace and not as packets come.
const BUSY_CONNECTIONS: usize = 64;
/// At most this many handshakes start in one read, so that a rush of connections does not delay a
/// tick.
const HANDSHAKES_PER_READ: usize = 6;
/// A connection that has waited longer is skipped, or a long queue would serve only clients that
/// have given up.
const MAX_HANDSHAKE_WAIT: Duration = Duration::from_secs(1);
/// The most packets handled in one read, so that a burst does not delay a tick.
const PACKETS_PER_READ: usize = 256;
/// The most packets that are read or held in one tick, for each connection.
const PACKETS_PER_TICK: usize = 4;

/// The owner calls [`Hub::receive`] whenever the hub is ready and [`Hub::run_timers`] once a tick,
/// takes events from [`Hub::poll_news`], and calls [`Hub::flush`] after sending. Dropping the hub
/// closes every connection.
pub struct Hub {
    socket: Socket,
    inbox: Option<Box<Inbox>>,
    endpoint: Endpoint,
    /// `None` in a client.
    admission: Option<Admission>,
    peers: Peers,
    /// Packets that belong to no connection, such as refusals.
    replies: Batch,
}

impl Hub {
    pub fn server(
        socket: UdpSocket,
        config: ServerConfig,
        max_connections: usize,
        limits: Limits,
    ) -> io::Result<Self> {
        Self::new(socket, Some(config), Some(Admission::new(max_connections)), limits)
    }

    pub fn client(socket: UdpSocket, limits: Limits) -> io::Result<Self> {
        Self::new(socket, None, None, limits)
    }

    fn new(
        socket: UdpSocket,
        config: Option<ServerConfig>,
        admission: Option<Admission>,
        limits: Limits,
    ) -> io::Result<Self> {
        Ok(Self {
            socket: Socket::new(socket)?,
            inbox: None,
            endpoint: Endpoint::new(
                endpoint_config(admission.is_some()),
                config.map(Arc::new),
                false,
                None,
            ),
            admission,
            peers: Peers::new(limits),
            replies: Batch::default(),
        })
    }

    /// Messages may be sent at once. They are queued until the handshake is done.
    pub fn dial(&mut self, config: ClientConfig, to: SocketAddr) -> Result<PeerId, ConnectError> {
        let now = Instant::now();
        let (handle, connection) = self.endpoint.connect(now, config, to, SERVER_NAME)?;
        Ok(self.peers.add(handle, connection, now))
    }

    pub fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.socket.poll_ready(context)
    }

    /// A busy server holds what its players send until [`Hub::catch_up`].
    pub fn receive(&mut self) {
        self.read(PACKETS_PER_READ);
        let holds_too_many = self.peers.held() > self.packets_per_tick();
        self.peers.deliver(holds_too_many, &mut self.endpoint);
    }

    /// Call this before running ticks. It processes all waiting packets, up to a limit that grows
    /// with the number of connections.
    pub fn catch_up(&mut self) {
        self.read(self.packets_per_tick());
        self.peers.deliver(true, &mut self.endpoint);
    }

    pub fn run_timers(&mut self) {
        self.peers.run_timers(&mut self.endpoint);
    }

    pub fn poll_news(&mut self) -> Option<(PeerId, Heard)> {
        self.peers.poll_news()
    }

    pub fn send(&mut self, to: PeerId, message: &impl Message) {
        self.peers.post(to, Outgoing::Message(frame(message)));
    }

    /// For a message that a player is waiting for. To resend a lost one would take a round trip and more.
    pub fn send_urgently(&mut self, to: PeerId, message: &impl Message) {
        self.send(to, message);
        self.peers.post(to, Outgoing::Urgent);
    }

    pub fn send_datagram(&mut self, to: PeerId, datagram: Bytes) {
        self.peers.post(to, Outgoing::Datagram(datagram));
    }

    pub fn close(&mut self, id: PeerId, reason: CloseReason) {
        self.peers.post(id, Outgoing::Close(reason));
    }

    pub fn close_all(&mut self, reason: CloseReason) {
        self.peers.ids().into_iter().for_each(|id| self.close(id, reason));
        self.flush();
    }

    /// Sends everything queued. Data for the same peer shares packets.
    pub fn flush(&mut self) {
        self.peers.flush(&self.socket.send_half, &mut self.endpoint);
    }

    /// The last read left packets waiting.
    pub fn is_behind(&self) -> bool {
        self.socket.may_have_more
    }

    /// No connection is open, or still closing.
    pub fn is_empty(&self) -> bool {
        self.endpoint.open_connections() == 0
    }

    /// UDP payload, over the connection's life.
    pub fn bytes_received(&mut self, from: PeerId) -> Option<u64> {
        self.peers.get(from).map(|peer| peer.quic.stats().udp_rx.bytes)
    }

    /// Both ways, over the connection's life.
    pub fn packets_carried(&mut self, with: PeerId) -> Option<u64> {
        let stats = self.peers.get(with)?.quic.stats();
        Some(stats.udp_rx.datagrams + stats.udp_tx.datagrams)
    }

    /// The traffic since the last call.
    pub fn take_traffic(&mut self) -> Traffic {
        let mut traffic = self.socket.take_traffic();
        traffic += std::mem::take(&mut self.replies.traffic);
        traffic += self.peers.take_traffic();
        traffic
    }

    pub fn receive_buffer_bytes(&self) -> usize {
        self.socket.receive_buffer_bytes()
    }

    fn is_busy(&self) -> bool {
        self.endpoint.open_connections() >= BUSY_CONNECTIONS
    }

    fn packets_per_tick(&self) -> usize {
        PACKETS_PER_READ + PACKETS_PER_TICK * self.endpoint.open_connections()
    }

    fn read(&mut self, mut room: usize) {
        self.socket.rearm(self.is_busy());
        let mut inbox = self.inbox.take().unwrap_or_default();
        while room > 0 {
            self.socket.read(&mut inbox);
            let now = Instant::now();
            inbox.packets().for_each(|(read, packet)| self.on_packet(read, packet, now));
            let count = inbox.packets().count().max(1);
            room = if self.socket.may_have_more { room.saturating_sub(count) } else { 0 };
        }
        self.inbox = Some(inbox);
        self.accept_waiting();
        self.replies.send(&self.socket.send_half);
    }

    fn on_packet(&mut self, read: &RecvMeta, packet: &[u8], now: Instant) {
        let ecn = read.ecn.and_then(|ecn| EcnCodepoint::from_bits(ecn as u8));
        match self.endpoint.handle(
            now,
            read.addr,
            read.dst_ip,
            ecn,
            packet.into(),
            &mut self.replies.packet,
        ) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                self.peers.accept(handle, event, self.admission.is_some() && self.is_busy());
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.on_incoming(incoming),
            Some(DatagramEvent::Response(response)) => {
                self.replies.add(response, &self.socket.send_half)
            }
            None => {}
        }
    }

    fn on_incoming(&mut self, incoming: Incoming) {
        let Some(admission) = &mut self.admission else { return self.endpoint.ignore(incoming) };
        let (from, is_validated) =
            (incoming.remote_address().ip(), incoming.remote_address_validated());
        let response = match admission.judge(from, is_validated, self.endpoint.open_connections()) {
            Verdict::Wait => return admission.waiting.push_back((Instant::now(), incoming)),
            Verdict::Refuse => self.endpoint.refuse(incoming, &mut self.replies.packet),
            Verdict::Retry => match self.endpoint.retry(incoming, &mut self.replies.packet) {
                Ok(retry) => retry,
                Err(error) => return self.endpoint.ignore(error.into_incoming()),
            },
        };
        self.replies.add(response, &self.socket.send_half);
    }

    fn accept_waiting(&mut self) {
        let Some(Admission { waiting, .. }) = &mut self.admission else { return };
        while let Some((_, stale)) =
            waiting.pop_front_if(|(since, _)| since.elapsed() > MAX_HANDSHAKE_WAIT)
        {
            self.endpoint.ignore(stale);
        }
        for (_, incoming) in waiting.drain(..waiting.len().min(HANDSHAKES_PER_READ)) {
            let now = Instant::now();
            match self.endpoint.accept(incoming, now, &mut self.replies.packet, None) {
                Ok((handle, quic)) => _ = self.peers.add(handle, quic, now),
                Err(AcceptError { response: Some(refusal), .. }) => {
                    self.replies.add(refusal, &self.socket.send_half)
                }
                Err(_) => {}
            }
        }
        if !waiting.is_empty() {
            self.socket.rearm(true);
        }
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        self.close_all(CloseReason::Done);
        for (_, incoming) in
            self.admission.iter_mut().flat_map(|admission| admission.waiting.drain(..))
        {
            self.endpoint.ignore(incoming);
        }
    }
}
