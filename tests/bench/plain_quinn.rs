//! The baseline's sender: quinn as it comes, with the system's allocator and no game.

use std::{error::Error, net::Ipv4Addr, sync::Arc, time::Duration};

use prost::bytes::Bytes;
use quinn::{Connection, Endpoint, TokioRuntime};
use tokio::{
    task::JoinSet,
    time::{Instant, interval},
};
use waystone_net::{Identity, quic};
use waystone_proto::limits::{MAX_DATAGRAM_BYTES, TICK};

/// In case whoever started it is killed.
const LIFE: Duration = Duration::from_secs(120);

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let identity = Identity::generate()?;
    let mut config = quic::server_config(&identity, None)?;
    config.transport_config(Arc::default());
    let socket = quic::bind((Ipv4Addr::LOCALHOST, 0).into())?;
    let endpoint = Endpoint::new(Default::default(), Some(config), socket, Arc::new(TokioRuntime))?;
    println!("{} {}", endpoint.local_addr()?, identity.fingerprint());

    let (began, datagram) = (Instant::now(), Bytes::from_static(&[0; MAX_DATAGRAM_BYTES]));
    let (mut ticks, mut handshakes, mut clients) =
        (interval(TICK), JoinSet::new(), Vec::<Connection>::new());
    while began.elapsed() < LIFE {
        tokio::select! {
            _ = ticks.tick() => clients.iter().for_each(|client| drop(client.send_datagram(datagram.clone()))),
            Some(incoming) = endpoint.accept() => drop(handshakes.spawn(incoming.into_future())),
            Some(Ok(connection)) = handshakes.join_next() => clients.extend(connection),
        }
    }
    Ok(())
}
