//! Packets on their way out, gathered so that one system call sends many.

use quinn_proto::Transmit;

use super::{Traffic, socket::SendHalf};

const MAX_PACKETS: usize = 64;

#[derive(Default)]
pub(super) struct Batch {
    /// Where quinn writes the next packet.
    pub(super) packet: Vec<u8>,
    packets: Vec<Transmit>,
    /// The contents of all the packets, concatenated.
    bytes: Vec<u8>,
    pub(super) traffic: Traffic,
}

impl Batch {
    /// Adds the packet that quinn has just written.
    pub(super) fn add(&mut self, transmit: Transmit, send_half: &SendHalf) {
        self.add_copies(&transmit, 1, send_half);
    }

    /// QUIC drops all but the first that arrives.
    pub(super) fn add_copies(&mut self, transmit: &Transmit, copies: usize, send_half: &SendHalf) {
        for _ in 0..copies {
            self.bytes.extend_from_slice(&self.packet[..transmit.size]);
            self.packets.push(Transmit { ..*transmit });
        }
        self.packet.clear();
        if self.packets.len() >= MAX_PACKETS {
            self.send(send_half);
        }
    }

    /// A packet that cannot go now is lost, which QUIC already copes with.
    pub(super) fn send(&mut self, send_half: &SendHalf) {
        let (mut packets, mut bytes) = (&self.packets[..], &self.bytes[..]);
        while let Some(first) = packets.first() {
            // The fallback sends one packet through quinn, which handles each platform's quirks and
            // errors.
            let (count, went) = match send_half.send_many(packets, bytes) {
                0 => (1, send_half.send_one(first, &bytes[..first.size])),
                count => (count, true),
            };
            let size: usize = packets[..count].iter().map(|packet| packet.size).sum();
            match went {
                true => self.traffic.sent_bytes += size as u64,
                false => self.traffic.unsent += 1,
            }
            (packets, bytes) = (&packets[count..], &bytes[size..]);
        }
        self.packets.clear();
        self.bytes.clear();
    }
}

#[cfg(test)]
mod tests {
    use std::{
        net::{SocketAddr, UdpSocket},
        time::Duration,
    };

    use quinn_proto::EcnCodepoint;

    use super::*;
    use crate::quic::{bind, socket::Socket};

    /// A sender and a receiver, for each family that this machine has.
    fn pairs() -> impl Iterator<Item = (Socket, UdpSocket)> {
        let open = |address: &str| bind(address.parse().unwrap());
        let six = crate::quic::tests::bind_ipv6("[::1]:0")
            .map(|sender| (sender, open("[::1]:0").unwrap()));
        let four = (open("127.0.0.1:0").unwrap(), open("127.0.0.1:0").unwrap());
        six.into_iter().chain([four]).map(|(sender, receiver)| {
            receiver.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
            (Socket::new(sender).unwrap(), receiver)
        })
    }

    fn transmit(destination: SocketAddr, size: usize) -> Transmit {
        let (ecn, src_ip) = (Some(EcnCodepoint::Ect0), Some(destination.ip()));
        Transmit { destination, ecn, size, segment_size: None, src_ip }
    }

    fn next_packet(receiver: &UdpSocket) -> Vec<u8> {
        let mut packet = [0; 256];
        let size = receiver.recv(&mut packet).unwrap();
        packet[..size].to_vec()
    }

    #[tokio::test]
    async fn packets_arrive_in_order_and_one_that_is_refused_holds_none_up() {
        for (Socket { send_half, .. }, receiver) in pairs() {
            let (mut batch, to) = (Batch::default(), receiver.local_addr().unwrap());
            for size in 1..=100 {
                batch.packet.resize(size, size as u8);
                batch.add(transmit(to, size), &send_half);
                if size % 30 == 0 {
                    // No system can send a packet this large.
                    batch.packet.resize(1 << 17, 0);
                    batch.add(transmit(to, 1 << 17), &send_half);
                }
            }
            batch.send(&send_half);
            (1..=100).for_each(|size| assert_eq!(next_packet(&receiver), vec![size as u8; size]));
            assert_eq!((batch.traffic.sent_bytes, batch.traffic.unsent), (5050, 3));
        }
    }

    /// If the batched call failed, the one-by-one fallback would hide that from the other tests.
    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn linux_takes_many_in_one_call() {
        for (Socket { send_half, .. }, receiver) in pairs() {
            let to = receiver.local_addr().unwrap();
            let packets = [transmit(to, 3), Transmit { src_ip: None, ..transmit(to, 5) }];
            assert_eq!(send_half.send_many(&packets, b"onethree"), 2);
            assert_eq!(next_packet(&receiver), b"one");
            assert_eq!(next_packet(&receiver), b"three");
        }
    }
}
