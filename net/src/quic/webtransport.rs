//! As much HTTP/3 as a browser needs for one WebTransport session, with no I/O.
//!
//! A page that trusts a certificate by its hash gets a connection to itself. So its first two-way
//! stream is the CONNECT request, whose id names the session, and its second carries our messages.

use std::sync::Arc;

use bytes::Bytes;
use rustls::{
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use waystone_proto::CloseReason;
use web_transport_proto::{
    ConnectError, ConnectRequest, ConnectResponse, Frame, Setting, Settings, VarInt,
};

use crate::BrowserCertificates;

pub(super) const ALPN: &[u8] = b"h3";
/// HTTP/3's control stream, and QPACK's two.
pub(super) const ONE_WAY_STREAMS: u8 = 3;
pub(super) const TWO_WAY_STREAMS: u8 = 2;
pub(super) const H3_NO_ERROR: u32 = 0x100;
const SESSION: u8 = 0;

/// Safari refuses a server that lacks the first, and sends nothing without credit from the rest.
const FOR_SAFARI: [(u32, u64); 4] = [
    (0x14e9_cd29, 1),  // WT_MAX_SESSIONS
    (0x2b61, 1 << 60), // WT_INITIAL_MAX_DATA
    (0x2b64, 1),       // WT_INITIAL_MAX_STREAMS_UNI
    (0x2b65, 1),       // WT_INITIAL_MAX_STREAMS_BIDI
];

/// Shows each kind of client the certificate that it can trust.
#[derive(Debug)]
pub(super) struct CertificateByProtocol {
    pub(super) native: Arc<CertifiedKey>,
    pub(super) browsers: Option<Arc<BrowserCertificates>>,
}

impl ResolvesServerCert for CertificateByProtocol {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        if hello.alpn()?.any(|protocol| protocol == super::config::ALPN) {
            Some(self.native.clone())
        } else {
            Some(self.browsers.as_ref()?.shown())
        }
    }
}

/// All that the server's control stream ever carries.
pub(super) fn settings() -> Vec<u8> {
    let (mut settings, mut bytes) = (Settings::default(), Vec::new());
    settings.enable_webtransport(1);
    for (id, value) in FOR_SAFARI {
        let value = VarInt::from_u64(value).expect("it is under 2^62");
        settings.insert(Setting(VarInt::from_u32(id)), value);
    }
    settings.encode(&mut bytes);
    bytes
}

/// The answer to the start of the first stream, or `None` if the request is not yet whole.
pub fn answer_request(mut start: &[u8]) -> Result<Option<Vec<u8>>, CloseReason> {
    match ConnectRequest::decode(&mut start) {
        Ok(_) => {
            let mut response = Vec::new();
            ConnectResponse::OK.encode(&mut response).expect("it has no header to get wrong");
            Ok(Some(response))
        }
        Err(ConnectError::UnexpectedEnd) => Ok(None),
        Err(_) => Err(CloseReason::Nonsense),
    }
}

/// What follows the header of the second stream, or `None` if the header is not yet whole.
pub fn after_stream_header(mut start: &[u8]) -> Result<Option<&[u8]>, CloseReason> {
    match (Frame::decode(&mut start), VarInt::decode(&mut start)) {
        (Ok(Frame::WEBTRANSPORT), Ok(session)) if session.into_inner() == SESSION.into() => {
            Ok(Some(start))
        }
        (Err(_), _) | (Ok(Frame::WEBTRANSPORT), Err(_)) => Ok(None),
        _ => Err(CloseReason::Nonsense),
    }
}

pub(super) fn wrap_datagram(payload: &[u8]) -> Bytes {
    [&[SESSION], payload].concat().into()
}

pub fn unwrap_datagram(mut datagram: Bytes) -> Result<Bytes, CloseReason> {
    match VarInt::decode(&mut datagram) {
        Ok(session) if session.into_inner() == SESSION.into() => Ok(datagram),
        _ => Err(CloseReason::Nonsense),
    }
}
