//! What differs when a peer is a browser: the streams round ours, keeping alive, and closing.

use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{
    Connection, Dir, ReadError, Side, StreamEvent, StreamId, crypto::rustls::HandshakeData,
};
use waystone_proto::CloseReason;

use super::{News, Peer};
use crate::quic::{Limits, webtransport};

/// A page cannot send pings, and the browser's own are rarer than our idle timeout.
const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// How long a page has to read why it is being closed, and to hang up.
const LINGER: Duration = Duration::from_secs(3);
/// The most that a browser may send outside our stream, over the connection's life.
const MAX_OVERHEAD_BYTES: usize = 8192;
/// What an extra stream counts as, so that empty ones run out too.
const STREAM_BYTES: usize = 256;

pub(super) struct Browser {
    stage: Stage,
    /// The bytes so far of the request, and later of our stream's header.
    start: Vec<u8>,
    overhead_bytes: usize,
    /// Of the next ping, or of the end of the linger.
    pub(super) deadline: Instant,
}

#[derive(PartialEq)]
enum Stage {
    AwaitingRequest,
    AwaitingStream,
    Open,
    /// The session has ended or broken HTTP/3's rules, so nobody is listening.
    Over,
}

impl Browser {
    /// `None` until the session is open.
    pub(super) fn wrap(&mut self, datagram: &[u8], now: Instant) -> Option<Bytes> {
        self.deadline = now + KEEP_ALIVE;
        (self.stage == Stage::Open).then(|| webtransport::wrap_datagram(datagram))
    }

    /// Reads what there is, and says whether the stream is still open.
    fn read(
        &mut self,
        quic: &mut Connection,
        id: StreamId,
    ) -> Result<(Vec<u8>, bool), CloseReason> {
        let (mut stream, mut bytes) = (quic.recv_stream(id), Vec::new());
        let Ok(mut chunks) = stream.read(true) else { return Ok((bytes, false)) };
        let is_open = loop {
            match chunks.next(usize::MAX) {
                Ok(Some(chunk)) => bytes.extend_from_slice(&chunk.bytes),
                Err(ReadError::Blocked) => break true,
                Ok(None) | Err(ReadError::Reset(_)) => break false,
            }
        };
        let _ = chunks.finalize();
        self.count(bytes.len()).map(|()| (bytes, is_open))
    }

    fn count(&mut self, bytes: usize) -> Result<(), CloseReason> {
        self.overhead_bytes += bytes;
        if self.overhead_bytes > MAX_OVERHEAD_BYTES { Err(CloseReason::Flood) } else { Ok(()) }
    }

    /// Returns the first bytes of our messages, if this is our stream and its header is now whole.
    fn on_readable(
        &mut self,
        quic: &mut Connection,
        id: StreamId,
    ) -> Result<Option<Vec<u8>>, CloseReason> {
        let (bytes, is_open) = self.read(quic, id)?;
        match (id.dir(), id.index(), &self.stage) {
            // The browser's settings. We use no dynamic table, so QPACK's streams say nothing.
            (Dir::Uni, ..) => {}
            _ if !is_open => return Err(CloseReason::Done),
            (Dir::Bi, 0, Stage::AwaitingRequest) => {
                self.start.extend(bytes);
                if let Some(response) = webtransport::answer_request(&self.start)? {
                    write_all(quic, id, &response)?;
                    (self.stage, self.start) = (Stage::AwaitingStream, Vec::new());
                }
            }
            // Capsules. The one that closes the session comes with the end of the stream.
            (Dir::Bi, 0, _) => {}
            (Dir::Bi, 1, Stage::AwaitingStream) => {
                self.start.extend(bytes);
                if let Some(messages) = webtransport::after_stream_header(&self.start)? {
                    let messages = messages.to_vec();
                    (self.stage, self.start) = (Stage::Open, Vec::new());
                    return Ok(Some(messages));
                }
            }
            _ => return Err(CloseReason::Nonsense),
        }
        Ok(None)
    }
}

impl Peer {
    /// Once TLS has chosen a protocol. A browser waits for our settings before its request, so
    /// they go out with the handshake.
    pub(super) fn recognise_browser(&mut self, now: Instant) {
        let is_h3 = |data: Box<HandshakeData>| data.protocol.as_deref() == Some(webtransport::ALPN);
        let chosen = || self.quic.crypto_session().handshake_data()?.downcast().ok();
        if self.browser.is_some()
            || self.quic.side() == Side::Client
            || !chosen().is_some_and(is_h3)
        {
            return;
        }
        let control = self.quic.streams().open(Dir::Uni);
        let sent = control.map(|id| write_all(&mut self.quic, id, &webtransport::settings()));
        self.browser = Some(Box::new(Browser {
            stage: if sent == Some(Ok(())) { Stage::AwaitingRequest } else { Stage::Over },
            start: Vec::new(),
            overhead_bytes: 0,
            deadline: now + KEEP_ALIVE,
        }));
    }

    pub(super) fn on_browser_stream(
        &mut self,
        event: StreamEvent,
        limits: Limits,
        now: Instant,
        news: &mut News,
    ) -> Result<(), CloseReason> {
        match event {
            StreamEvent::Opened { dir } => {
                while let Some(id) = self.quic.streams().accept(dir) {
                    self.browser.as_mut().map_or(Ok(()), |browser| browser.count(STREAM_BYTES))?;
                    self.on_browser_stream(StreamEvent::Readable { id }, limits, now, news)?;
                }
            }
            StreamEvent::Readable { id } if self.stream == Some(id) => {
                self.read(limits, now, news)?
            }
            StreamEvent::Readable { id } => {
                let Some(browser) = &mut self.browser else { return Ok(()) };
                let read = browser.on_readable(&mut self.quic, id);
                if let Some(messages) = read.inspect_err(|_| browser.stage = Stage::Over)? {
                    self.reassembly.push(&messages);
                    self.stream = Some(id);
                    self.write();
                    self.read(limits, now, news)?;
                }
            }
            StreamEvent::Writable { .. } => self.write(),
            StreamEvent::Stopped { .. } => return Err(CloseReason::Done),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn keep_browser_alive(&mut self, now: Instant) {
        if let Some(browser) = self.browser.as_mut().filter(|browser| now >= browser.deadline) {
            browser.deadline = now + KEEP_ALIVE;
            self.quic.ping();
        }
    }

    /// The reason goes last on our stream, and the page then hangs up.
    pub(super) fn close_browser(&mut self, reason: CloseReason, now: Instant) {
        match &mut self.browser {
            Some(browser) if browser.stage != Stage::Over => {
                browser.deadline = now + LINGER;
                self.unsent.push_back(reason.to_last_frame().to_vec().into());
                self.write();
            }
            _ => self.hang_up_on_browser(now),
        }
    }

    /// After a close, the browser is still served until it has read the reason, but is not heard.
    pub(super) fn linger(&mut self, limits: Limits, now: Instant) {
        let Some(browser) = self.browser.as_ref().filter(|_| !self.quic.is_closed()) else {
            return;
        };
        if now >= browser.deadline || self.try_poll_events(limits, now, &mut News::new()).is_err() {
            self.hang_up_on_browser(now);
        }
        self.has_ended = true;
    }

    fn hang_up_on_browser(&mut self, now: Instant) {
        self.quic.close(now, webtransport::H3_NO_ERROR.into(), Bytes::new());
    }
}

/// For a few bytes at the start of a stream, which any real browser has room for.
fn write_all(quic: &mut Connection, id: StreamId, bytes: &[u8]) -> Result<(), CloseReason> {
    let is_written = quic.send_stream(id).write(bytes) == Ok(bytes.len());
    is_written.then_some(()).ok_or(CloseReason::Nonsense)
}
