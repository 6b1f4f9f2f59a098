//! Two hubs on loopback.

use std::{
    collections::HashSet,
    io::{self, Write},
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    thread,
    time::{Duration, Instant},
};

use prost::Message;

use super::{peers::PEERS_WORTH_SHARING, *};
use crate::Identity;

const LIMITS: Limits = Limits { message_bytes: 2 << 20, per_second: u32::MAX };

struct Pair {
    server: Hub,
    client: Hub,
    address: SocketAddr,
    identity: Identity,
}

fn loopback() -> UdpSocket {
    bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap()
}

/// `None` on a machine without IPv6, which is reported. Many CI containers have none.
pub(super) fn bind_ipv6(address: &str) -> Option<UdpSocket> {
    let report = |cause: &io::Error| {
        let test = thread::current().name().unwrap_or_default().to_owned();
        // Not eprintln, which the test harness would hide.
        writeln!(io::stderr(), "SKIPPED the IPv6 part of {test}: {cause}").ok();
    };
    bind(address.parse().unwrap()).inspect_err(report).ok()
}

impl Pair {
    fn new(max_connections: usize) -> Self {
        Self::listening_on(loopback(), max_connections)
    }

    fn listening_on(socket: UdpSocket, max_connections: usize) -> Self {
        let (identity, address) = (Identity::generate().unwrap(), socket.local_addr().unwrap());
        let config = server_config(&identity, None).unwrap();
        let server = Hub::server(socket, config, max_connections, LIMITS).unwrap();
        Self { server, client: Hub::client(loopback(), LIMITS).unwrap(), address, identity }
    }

    /// The connection's ids at the client and at the server.
    fn connect(&mut self) -> (PeerId, PeerId) {
        let near = self.dial();
        self.client.send(near, &1u32);
        assert_eq!(self.client_hears(), (near, Heard::Connected));
        let (far, connected) = self.server_hears();
        assert_eq!(connected, Heard::Connected);
        assert_eq!(self.server_hears(), (far, Heard::Message(1u32.encode_to_vec().into())));
        (near, far)
    }

    fn dial(&mut self) -> PeerId {
        self.client.dial(client_config(self.identity.fingerprint()).unwrap(), self.address).unwrap()
    }

    fn client_hears(&mut self) -> (PeerId, Heard) {
        self.until(|pair| pair.client.poll_news())
    }

    fn server_hears(&mut self) -> (PeerId, Heard) {
        self.until(|pair| pair.server.poll_news())
    }

    fn until<T>(&mut self, mut look: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(60);
        while Instant::now() < deadline {
            if let Some(found) = look(self) {
                return found;
            }
            for hub in [&mut self.client, &mut self.server] {
                hub.catch_up();
                hub.run_timers();
                hub.flush();
            }
            thread::sleep(Duration::from_millis(1));
        }
        panic!("it never happened");
    }
}

#[tokio::test]
async fn a_message_larger_than_the_window_arrives_whole_and_before_the_next() {
    let mut pair = Pair::new(8);
    let (near, far) = pair.connect();
    let messages = [vec![7u8; 1 << 20], vec![8]];
    messages.iter().for_each(|message| pair.server.send(far, message));
    for message in messages {
        assert!(pair.client_hears() == (near, Heard::Message(message.encode_to_vec().into())));
    }
}

#[tokio::test]
async fn a_message_is_heard_before_the_datagram_in_its_packet_and_both_before_the_close() {
    let mut pair = Pair::new(8);
    let (near, far) = pair.connect();
    pair.server.send(far, &2u32);
    pair.server.send_datagram(far, "snapshot".into());
    pair.server.close(far, CloseReason::LoggedOut);
    assert_eq!(pair.client_hears().1, Heard::Message(2u32.encode_to_vec().into()));
    assert_eq!(pair.client_hears().1, Heard::Datagram("snapshot".into()));
    assert_eq!(pair.client_hears(), (near, Heard::Lost(Loss::Closed(CloseReason::LoggedOut))));
    pair.until(|pair| (pair.server.is_empty() && pair.client.is_empty()).then_some(()));

    let (_, next) = pair.connect();
    assert!(next != far && pair.server.bytes_received(far).is_none());
}

#[tokio::test]
async fn a_peer_that_does_not_keep_up_is_closed() {
    let mut pair = Pair::new(8);
    let (_, far) = pair.connect();
    (0..1000).for_each(|_| pair.server.send(far, &vec![0u8; 1000]));
    assert_eq!(pair.server_hears(), (far, Heard::Lost(Loss::Closed(CloseReason::TooSlow))));
    assert_eq!(pair.server.poll_news(), None);
}

#[tokio::test]
async fn a_half_full_server_lets_an_honest_client_in_and_a_full_one_refuses() {
    let mut pair = Pair::new(2);
    pair.connect();
    pair.connect();
    let third = pair.dial();
    let (id, heard) = pair.client_hears();
    assert!(
        id == third && matches!(heard, Heard::Lost(Loss::Broken(why)) if why.contains("refused"))
    );
}

#[tokio::test]
async fn among_enough_peers_to_be_shared_between_cores_each_hears_its_own_and_can_be_closed() {
    let mut pair = Pair::new(4 * PEERS_WORTH_SHARING);
    let (mut near, mut far) = (Vec::new(), Vec::new());
    while near.len() < PEERS_WORTH_SHARING {
        for _ in 0..50 {
            let id = pair.dial();
            pair.client.send(id, &id.0);
            near.push(id);
        }
        while far.len() < near.len() {
            if let (id, Heard::Message(name)) = pair.server_hears() {
                far.push((id, u64::decode(name).unwrap()));
            }
        }
    }
    near.iter().for_each(|_| assert_eq!(pair.client_hears().1, Heard::Connected));

    far.iter().for_each(|(id, name)| pair.server.send(*id, name));
    let mut unanswered: HashSet<_> = near.into_iter().collect();
    while !unanswered.is_empty() {
        let (id, heard) = pair.client_hears();
        assert!(unanswered.remove(&id) && heard == Heard::Message(id.0.encode_to_vec().into()));
    }
    pair.server.close_all(CloseReason::ZoneStopping);
    pair.until(|pair| (pair.server.is_empty() && pair.client.is_empty()).then_some(()));
}

/// A client drops what comes from any other address. Only Linux has a second one on loopback.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_server_on_every_address_answers_from_the_one_that_was_dialled() {
    let dual_stack = bind_ipv6("[::]:0");
    for socket in dual_stack.into_iter().chain([bind("0.0.0.0:0".parse().unwrap()).unwrap()]) {
        let mut pair = Pair::listening_on(socket, 2);
        pair.address = ([127, 0, 0, 2], pair.address.port()).into();
        pair.connect();
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn packets_that_the_system_drops_are_counted() {
    let mut pair = Pair::new(2);
    let sender = loopback();
    for _ in 0..pair.server.receive_buffer_bytes() / 1000 + 10 {
        sender.send_to(&[0; 1000], pair.address).unwrap();
    }
    pair.until(|pair| (pair.server.take_traffic().unread > 0).then_some(()));
}
