//! A hub, and quinn speaking WebTransport to it as a browser does.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::{Duration, SystemTime},
};

use prost::Message;
use quinn::{Connection, Endpoint, RecvStream, SendStream, crypto::rustls::QuicClientConfig};
use rustls::crypto::aws_lc_rs;
use tokio::time::{sleep, timeout};
use waystone_proto::limits::MAX_DATAGRAM_BYTES;
use web_transport_proto::{ConnectRequest, ConnectResponse, Setting, Settings, VarInt};

use super::*;
use crate::{BrowserCertificates, Fingerprint, Identity};

const LIMITS: Limits = Limits { message_bytes: 1024, per_second: 200 };
const STREAM_HEADER: [u8; 3] = [0x40, 0x41, 0];

struct Zone {
    hub: Hub,
    address: SocketAddr,
    identity: Identity,
    certificates: Arc<BrowserCertificates>,
}

struct Page {
    connection: Connection,
    request: (SendStream, RecvStream),
    sending: SendStream,
    receiving: RecvStream,
    _control: (SendStream, RecvStream),
}

impl Zone {
    fn new() -> Self {
        let socket = bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        let (address, identity) = (socket.local_addr().unwrap(), Identity::generate().unwrap());
        let certificates = BrowserCertificates::new(Duration::MAX, SystemTime::now()).unwrap();
        let config = server_config(&identity, Some(certificates.clone())).unwrap();
        let hub = Hub::server(socket, config, 1000, LIMITS).unwrap();
        Self { hub, address, identity, certificates }
    }

    fn turn(&mut self) {
        self.hub.catch_up();
        self.hub.run_timers();
        self.hub.flush();
    }

    async fn during<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(timeout(Duration::from_secs(60), work));
        loop {
            self.turn();
            if let Ok(done) = timeout(Duration::from_millis(1), &mut work).await {
                return done.expect("it never happened");
            }
        }
    }

    async fn hears(&mut self) -> (PeerId, Heard) {
        for _ in 0..30_000 {
            if let Some(news) = self.hub.poll_news() {
                return news;
            }
            self.during(sleep(Duration::from_millis(1))).await;
        }
        panic!("it heard nothing");
    }

    async fn admit(&mut self, hashes: &[Fingerprint]) -> (Page, PeerId) {
        let mut page = self.during(Page::open(self.address, hashes)).await;
        page.sending.write_all(&frame(&1u32)).await.unwrap();
        loop {
            if let (id, Heard::Message(message)) = self.hears().await {
                assert_eq!(u32::decode(message), Ok(1));
                return (page, id);
            }
        }
    }
}

async fn dial(config: quinn::ClientConfig, to: SocketAddr) -> Option<Connection> {
    let endpoint = Endpoint::client((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    endpoint.connect_with(config, to, SERVER_NAME).unwrap().await.ok()
}

async fn dial_h3(to: SocketAddr, hashes: &[Fingerprint]) -> Connection {
    for hash in hashes {
        let mut tls =
            rustls::ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into())
                .with_safe_default_protocol_versions()
                .unwrap()
                .dangerous()
                .with_custom_certificate_verifier(hash.verifier())
                .with_no_client_auth();
        tls.alpn_protocols = vec![b"h3".to_vec()];
        let config = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).unwrap()));
        if let Some(connection) = dial(config, to).await {
            return connection;
        }
    }
    panic!("the zone's certificate is not among the hashes");
}

impl Page {
    async fn open(to: SocketAddr, hashes: &[Fingerprint]) -> Self {
        let connection = dial_h3(to, hashes).await;
        let mut control =
            (connection.open_uni().await.unwrap(), connection.accept_uni().await.unwrap());
        Settings::default().write(&mut control.0).await.unwrap();
        let settings = Settings::read(&mut control.1).await.unwrap();
        for wanted in [0x8, 0x33, 0x2b60_3742, 0xc671_706a, 0x14e9_cd29] {
            assert_eq!(settings[&Setting(VarInt::from_u32(wanted))].into_inner(), 1);
        }
        let mut request = connection.open_bi().await.unwrap();
        let connect = ConnectRequest::new(format!("https://{to}/").parse::<url::Url>().unwrap());
        connect.write(&mut request.0).await.unwrap();
        ConnectResponse::read(&mut request.1).await.unwrap();
        let (mut sending, receiving) = connection.open_bi().await.unwrap();
        for byte in STREAM_HEADER {
            sending.write_all(&[byte]).await.unwrap();
            sleep(Duration::from_millis(3)).await;
        }
        Self { connection, request, sending, receiving, _control: control }
    }

    async fn read(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.receiving.read_exact(&mut bytes).await.unwrap();
        bytes
    }
}

#[tokio::test]
async fn a_browser_gets_messages_full_datagrams_and_then_the_reason_for_its_close() {
    let mut zone = Zone::new();
    let (mut page, id) = zone.admit(&zone.certificates.hashes()).await;
    page.connection.send_datagram(b"\0inputs"[..].into()).unwrap();
    assert_eq!(zone.hears().await, (id, Heard::Datagram("inputs".into())));
    zone.hub.send_datagram(id, vec![7; MAX_DATAGRAM_BYTES].into());
    let datagram = zone.during(page.connection.read_datagram()).await.unwrap();
    assert_eq!(datagram, [&[0][..], &[7; MAX_DATAGRAM_BYTES]].concat());

    let large = vec![7u8; 1 << 20];
    zone.hub.send(id, &large);
    zone.hub.close(id, CloseReason::Replaced);
    let expected = [&frame(&large)[..], &CloseReason::Replaced.to_last_frame()].concat();
    assert!(zone.during(page.read(expected.len())).await == expected);

    // A page that does not hang up is not heard, and is cut off.
    page.sending.write_all(&frame(&2u32)).await.unwrap();
    zone.during(page.connection.closed()).await;
    assert_eq!(zone.hub.poll_news(), None);
}

#[tokio::test]
async fn a_quiet_browser_is_kept_alive_and_is_lost_when_it_ends_its_session() {
    let mut zone = Zone::new();
    let (mut page, id) = zone.admit(&zone.certificates.hashes()).await;
    let pings = || page.connection.stats().frame_rx.ping;
    let enough = pings() + 2;
    while pings() < enough {
        assert_eq!(zone.hub.poll_news(), None);
        zone.during(sleep(Duration::from_millis(50))).await;
    }
    page.request.0.finish().unwrap();
    assert_eq!(zone.hears().await, (id, Heard::Lost(Loss::Closed(CloseReason::Done))));
    zone.during(page.connection.closed()).await;
}

#[tokio::test]
async fn a_browser_has_the_limits_of_any_stranger_and_one_on_http() {
    type Offence = fn(&Page) -> (Vec<u8>, Vec<u8>);
    let offences: [(Offence, CloseReason); 4] = [
        (|_| (frame(&vec![0u8; 1025]).to_vec(), vec![]), CloseReason::Nonsense),
        (|_| (frame(&1u32).repeat(401), vec![]), CloseReason::Flood),
        (|_| (vec![], vec![0; 8192]), CloseReason::Flood),
        (
            |page| {
                page.connection
                    .send_datagram("another session".into())
                    .map(|()| (vec![], vec![]))
                    .unwrap()
            },
            CloseReason::Nonsense,
        ),
    ];
    for (offend, reason) in offences {
        let mut zone = Zone::new();
        let (mut page, _) = zone.admit(&zone.certificates.hashes()).await;
        let (messages, capsules) = offend(&page);
        zone.during(page.sending.write_all(&messages)).await.unwrap();
        zone.during(page.request.0.write_all(&capsules)).await.ok();
        let loss = loop {
            if let Heard::Lost(loss) = zone.hears().await.1 {
                break loss;
            }
        };
        assert_eq!(loss, Loss::Closed(reason));
    }
}

#[tokio::test]
async fn a_request_for_a_page_and_a_native_second_stream_are_nonsense() {
    let mut zone = Zone::new();
    let (to, hashes) = (zone.address, zone.certificates.hashes());
    let browser = zone.during(dial_h3(to, &hashes)).await;
    let mut get = browser.open_bi().await.unwrap();
    // HEADERS, with :method GET, :scheme https and :path / from QPACK's static table.
    get.0.write_all(&[1, 5, 0, 0, 0xd1, 0xd7, 0xc1]).await.unwrap();
    assert_eq!(zone.hears().await.1, Heard::Connected);
    assert_eq!(zone.hears().await.1, Heard::Lost(Loss::Closed(CloseReason::Nonsense)));

    let config = client_config(zone.identity.fingerprint()).unwrap();
    let native = zone.during(dial(config, to)).await.unwrap();
    native.open_uni().await.unwrap().write_all(b"?").await.unwrap();
    assert_eq!(zone.hears().await.1, Heard::Connected);
    assert_eq!(zone.hears().await.1, Heard::Lost(Loss::Closed(CloseReason::Nonsense)));
}

#[tokio::test]
async fn over_a_month_of_new_certificates_nobody_is_dropped_and_yesterdays_address_works() {
    let (mut zone, start) = (Zone::new(), SystemTime::now());
    let first_hashes = zone.certificates.hashes();
    let (mut veteran, id) = zone.admit(&first_hashes).await;
    let mut visitors = Vec::new();
    for day in 1..=31 {
        let yesterdays = zone.certificates.hashes();
        zone.certificates.renew(start + Duration::from_hours(24 * day)).unwrap();
        visitors.push(zone.admit(&yesterdays).await);
        let config = client_config(zone.identity.fingerprint()).unwrap();
        assert!(zone.during(dial(config, zone.address)).await.is_some());
        zone.hub.send(id, &day);
        assert_eq!(zone.during(veteran.read(frame(&day).len())).await, frame(&day));
    }
    assert!(zone.certificates.hashes().iter().all(|hash| !first_hashes.contains(hash)));
}
