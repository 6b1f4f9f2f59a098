//! How TLS and QUIC are set up at each end.

use std::{sync::Arc, time::Duration};

use quinn_proto::{
    ClientConfig, EndpointConfig, RandomConnectionIdGenerator, ServerConfig, TransportConfig,
    VarInt,
    crypto::rustls::{QuicClientConfig, QuicServerConfig},
};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use waystone_proto::limits::MAX_DATAGRAM_BYTES;

use super::{
    congestion::FlooredCubic,
    webtransport::{self, CertificateByProtocol},
};
use crate::{BrowserCertificates, Fingerprint, Identity, TlsError};

pub(super) const ALPN: &[u8] = b"waystone";
/// Zones are known by fingerprint, so the name is only a formality of TLS.
pub const SERVER_NAME: &str = "zone";
/// Every packet to a client carries its connection id, which need only differ from the others on its socket.
const CLIENT_ID_BYTES: usize = 3;
const IDLE_TIMEOUT_MS: u32 = 5_000;
const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// Stream bytes that a peer may leave unacknowledged.
const SEND_WINDOW_BYTES: u64 = 256 << 10;
/// Beyond this many, new connections' first packets are ignored, and their senders retry.
const MAX_WAITING_HANDSHAKES: usize = 2048;
const MAX_BYTES_PER_WAITING_HANDSHAKE: u64 = 4096;

/// Browsers are let in if there are certificates for them.
pub fn server_config(
    identity: &Identity,
    browsers: Option<Arc<BrowserCertificates>>,
) -> Result<ServerConfig, TlsError> {
    let certificates = CertificateByProtocol { native: identity.certified_key()?.into(), browsers };
    let mut tls = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(certificates));
    tls.alpn_protocols = vec![ALPN.to_vec(), webtransport::ALPN.to_vec()];
    // No resumption, and so no replayable 0-RTT data.
    tls.send_tls13_tickets = 0;

    let mut transport = transport();
    transport
        .max_concurrent_bidi_streams(webtransport::TWO_WAY_STREAMS.into())
        .max_concurrent_uni_streams(webtransport::ONE_WAY_STREAMS.into())
        .stream_receive_window(8192u32.into());
    let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    config
        .transport_config(Arc::new(transport))
        .max_incoming(MAX_WAITING_HANDSHAKES)
        .incoming_buffer_size(MAX_BYTES_PER_WAITING_HANDSHAKE);
    Ok(config)
}

pub fn client_config(zone: Fingerprint) -> Result<ClientConfig, TlsError> {
    let mut tls = rustls::ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(zone.verifier())
        .with_no_client_auth();
    tls.alpn_protocols = vec![ALPN.to_vec()];

    let mut transport = transport();
    transport.max_concurrent_bidi_streams(0u8.into()).keep_alive_interval(Some(KEEP_ALIVE));
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(Arc::new(transport));
    Ok(config)
}

pub(super) fn endpoint_config(is_server: bool) -> Arc<EndpointConfig> {
    let mut config = EndpointConfig::default();
    if !is_server {
        config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(CLIENT_ID_BYTES)));
    }
    config.into()
}

/// Only X25519, whose handshake is the cheapest and fits one packet, and only the cheaper ciphers.
fn provider() -> Arc<CryptoProvider> {
    let kx_groups = vec![aws_lc_rs::kx_group::X25519];
    let cipher_suites = vec![
        aws_lc_rs::cipher_suite::TLS13_AES_128_GCM_SHA256,
        aws_lc_rs::cipher_suite::TLS13_CHACHA20_POLY1305_SHA256,
    ];
    Arc::new(CryptoProvider { kx_groups, cipher_suites, ..aws_lc_rs::default_provider() })
}

fn transport() -> TransportConfig {
    let mut transport = TransportConfig::default();
    transport
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .initial_rtt(Duration::from_millis(100))
        .max_concurrent_uni_streams(0u8.into())
        .send_window(SEND_WINDOW_BYTES)
        .congestion_controller_factory(Arc::new(FlooredCubic))
        // Nothing that we send would use a larger packet.
        .mtu_discovery_config(None)
        // A late snapshot is worthless, so queue few and let the oldest drop.
        .datagram_send_buffer_size(MAX_DATAGRAM_BYTES * 3 / 2)
        .datagram_receive_buffer_size(Some(16 * MAX_DATAGRAM_BYTES));
    transport
}
