//! One connection: quinn's state machine, with our one stream on top.

mod browser;

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use bytes::Bytes;
use quinn_proto::{
    Connection, ConnectionError, Dir, Event, ReadError, SendDatagramError, StreamEvent, StreamId,
};
use waystone_proto::{
    CloseReason,
    limits::{STANDING_HOLD, TICK},
};

use super::{Heard, Limits, Loss, PeerId, frames::Reassembly, webtransport};
use browser::Browser;

/// The most messages that may queue beyond QUIC's send window. A peer that lets more pile up is
/// closed.
const MAX_UNSENT: usize = 256;

/// A peer in play is sent a datagram at least this often, and sends one.
const LONGEST_QUIET: Duration = TICK.saturating_mul(STANDING_HOLD - 2);

pub(super) type News = VecDeque<(PeerId, Heard)>;

pub(super) struct Peer {
    pub(super) id: PeerId,
    pub(super) quic: Connection,
    stream: Option<StreamId>,
    unsent: VecDeque<Bytes>,
    reassembly: Reassembly,
    second_began: Instant,
    heard_this_second: u32,
    /// The peer will be sent another datagram by this time.
    in_play_until: Instant,
    last_datagram_heard: Instant,
    has_ended: bool,
    /// `None` for a native client, and in one.
    browser: Option<Box<Browser>>,
}

impl Peer {
    pub(super) fn new(id: PeerId, quic: Connection, now: Instant) -> Self {
        let mut peer = Self {
            id,
            quic,
            stream: None,
            unsent: VecDeque::new(),
            reassembly: Reassembly::default(),
            second_began: now,
            heard_this_second: 0,
            in_play_until: now,
            last_datagram_heard: now,
            has_ended: false,
            browser: None,
        };
        peer.recognise_browser(now);
        peer
    }

    /// A peer in play has its acknowledgements sent with the next datagram, which halves the
    /// packets.
    pub(super) fn is_in_play(&self, now: Instant) -> bool {
        now < self.in_play_until
    }

    /// The timers of a peer in play can wait for the next datagram, unless it has fallen silent.
    pub(super) fn deadline(&mut self) -> Option<Instant> {
        let patience = self.in_play_until.min(self.last_datagram_heard + LONGEST_QUIET);
        let deadline = self.quic.poll_timeout()?.max(patience);
        let browser = self.browser.as_ref().filter(|_| !self.quic.is_closed());
        Some(browser.map_or(deadline, |browser| deadline.min(browser.deadline)))
    }

    /// A message is acknowledged, or sent again, soon, unless a datagram goes with it.
    fn hurry(&mut self, now: Instant) {
        self.in_play_until = self.in_play_until.min(now + 2 * TICK);
    }

    pub(super) fn send(&mut self, frame: Bytes, now: Instant, news: &mut News) {
        if self.has_ended {
            return;
        }
        self.hurry(now);
        self.unsent.push_back(frame);
        self.write();
        if self.unsent.len() > MAX_UNSENT {
            self.close_and_report(CloseReason::TooSlow, now, news);
        }
    }

    /// Returns whether the datagram replaced an older, unsent one.
    pub(super) fn send_datagram(&mut self, datagram: Bytes, now: Instant) -> bool {
        if self.has_ended {
            return false;
        }
        let datagram = match &mut self.browser {
            Some(browser) => browser.wrap(&datagram, now),
            None => Some(datagram),
        };
        let Some(datagram) = datagram else { return false };
        self.in_play_until = now + LONGEST_QUIET;
        let Err(SendDatagramError::Blocked(datagram)) = self.quic.datagrams().send(datagram, false)
        else {
            return false;
        };
        self.quic.datagrams().send(datagram, true).is_ok()
    }

    /// Only the first call has any effect.
    pub(super) fn close(&mut self, reason: CloseReason, now: Instant) {
        if !std::mem::replace(&mut self.has_ended, true) {
            match self.browser {
                Some(_) => self.close_browser(reason, now),
                None => self.quic.close(now, reason.code().into(), Bytes::new()),
            }
            self.in_play_until = now;
        }
    }

    /// Adds to `news` the events that the last packet or timer caused.
    pub(super) fn poll_events(&mut self, limits: Limits, now: Instant, news: &mut News) {
        if self.has_ended {
            return self.linger(limits, now);
        }
        self.keep_browser_alive(now);
        if let Err(reason) = self.try_poll_events(limits, now, news) {
            self.close_and_report(reason, now, news);
        }
    }

    fn try_poll_events(
        &mut self,
        limits: Limits,
        now: Instant,
        news: &mut News,
    ) -> Result<(), CloseReason> {
        let (mut lost, told) = (None, news.len());
        while let Some(event) = self.quic.poll() {
            match event {
                Event::Connected => {
                    if self.quic.side().is_client() {
                        self.stream = self.quic.streams().open(Dir::Bi);
                        self.write();
                    }
                    news.push_back((self.id, Heard::Connected));
                }
                Event::HandshakeDataReady => self.recognise_browser(now),
                Event::Stream(event) if self.browser.is_some() => {
                    self.on_browser_stream(event, limits, now, news)?;
                }
                Event::Stream(StreamEvent::Opened { dir: Dir::Bi }) if self.stream.is_none() => {
                    self.stream = self.quic.streams().accept(Dir::Bi);
                    self.write();
                    self.read(limits, now, news)?;
                }
                // Only a browser has a use for more streams.
                Event::Stream(StreamEvent::Opened { .. }) => return Err(CloseReason::Nonsense),
                Event::Stream(StreamEvent::Readable { .. }) => self.read(limits, now, news)?,
                Event::Stream(StreamEvent::Writable { .. }) => self.write(),
                Event::Stream(StreamEvent::Stopped { .. }) => return Err(CloseReason::Done),
                Event::ConnectionLost { reason } => lost = Some(loss(&reason)),
                _ => {}
            }
        }
        let has_message = news.len() > told;
        // Datagrams are read after the stream, as a snapshot may refer to a unit that a message in
        // the same packet introduced.
        while let Some(datagram) = self.quic.datagrams().recv() {
            self.count_one(limits, now)?;
            self.last_datagram_heard = now;
            let datagram = match self.browser {
                Some(_) => webtransport::unwrap_datagram(datagram)?,
                None => datagram,
            };
            news.push_back((self.id, Heard::Datagram(datagram)));
        }
        if has_message && self.last_datagram_heard < now {
            self.hurry(now);
        }
        self.has_ended = lost.is_some();
        news.extend(lost.map(|loss| (self.id, Heard::Lost(loss))));
        Ok(())
    }

    fn read(&mut self, limits: Limits, now: Instant, news: &mut News) -> Result<(), CloseReason> {
        let Some(mut stream) = self.stream.map(|stream| self.quic.recv_stream(stream)) else {
            return Ok(());
        };
        let mut chunks = stream.read(true).map_err(|_| CloseReason::Done)?;
        let is_open = loop {
            match chunks.next(usize::MAX) {
                Ok(Some(chunk)) => self.reassembly.push(&chunk.bytes),
                Err(ReadError::Blocked) => break true,
                Ok(None) | Err(ReadError::Reset(_)) => break false,
            }
        };
        // The flow-control credit that this frees is sent with the next packet.
        let _ = chunks.finalize();
        while let Some(message) =
            self.reassembly.pop(limits.message_bytes).map_err(|_| CloseReason::Nonsense)?
        {
            self.count_one(limits, now)?;
            news.push_back((self.id, Heard::Message(message)));
        }
        if is_open { Ok(()) } else { Err(CloseReason::Done) }
    }

    fn write(&mut self) {
        let Some(mut stream) = self.stream.map(|stream| self.quic.send_stream(stream)) else {
            return;
        };
        while let Some(frame) = self.unsent.front_mut()
            && let Ok(wrote) = stream.write_chunks(std::slice::from_mut(frame))
        {
            self.unsent.drain(..wrote.chunks);
        }
    }

    fn count_one(&mut self, limits: Limits, now: Instant) -> Result<(), CloseReason> {
        if now - self.second_began >= Duration::from_secs(1) {
            (self.second_began, self.heard_this_second) = (now, 0);
        }
        self.heard_this_second += 1;
        if self.heard_this_second > limits.per_second { Err(CloseReason::Flood) } else { Ok(()) }
    }

    fn close_and_report(&mut self, reason: CloseReason, now: Instant, news: &mut News) {
        self.close(reason, now);
        news.push_back((self.id, Heard::Lost(Loss::Closed(reason))));
    }
}

fn loss(error: &ConnectionError) -> Loss {
    match error {
        ConnectionError::TimedOut => Loss::TimedOut,
        ConnectionError::ApplicationClosed(close)
            if let Some(reason) = CloseReason::from_code(close.error_code.into()) =>
        {
            Loss::Closed(reason)
        }
        other => Loss::Broken(other.to_string()),
    }
}
