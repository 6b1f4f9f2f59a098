//! How many connections the gateway keeps open, in all and from one address.

use std::{
    collections::HashMap,
    io,
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll},
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};
use tonic::transport::server::{Connected, TcpConnectInfo};
use waystone_net::Origin;

/// Each client keeps one for as long as it plays.
const MAX_CONNECTIONS: usize = 50_000;
const MAX_FROM_ONE_ADDRESS: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Headcount(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    all: usize,
    by_address: HashMap<Origin, usize>,
}

/// Given back when it is dropped.
struct Place(Headcount, Origin);

pub(crate) struct Counted {
    stream: TcpStream,
    _place: Place,
}

impl Headcount {
    pub(crate) fn new() -> Self {
        // Services often start with room for 1,024 files. With less than this, more wait in the backlog.
        rlimit::increase_nofile_limit(MAX_CONNECTIONS as u64 + 1024).ok();
        Self(Arc::default())
    }

    /// One too many is closed.
    pub(crate) fn admit(&self, stream: TcpStream) -> Option<Counted> {
        Some(Counted { _place: self.place_for(Origin::of(stream.peer_addr().ok()?.ip()))?, stream })
    }

    fn place_for(&self, address: Origin) -> Option<Place> {
        let mut counts = self.counts();
        let theirs = counts.by_address.get(&address).copied().unwrap_or(0);
        (counts.all < MAX_CONNECTIONS && theirs < MAX_FROM_ONE_ADDRESS).then(|| {
            counts.all += 1;
            counts.by_address.insert(address, theirs + 1);
            Place(self.clone(), address)
        })
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut counts = self.0.counts();
        counts.all -= 1;
        if let Some(theirs @ 2..) = counts.by_address.remove(&self.1) {
            counts.by_address.insert(self.1, theirs - 1);
        }
    }
}

impl Counted {
    /// It is left to be read.
    pub(crate) async fn first_byte(&self) -> Option<u8> {
        let mut first = [0];
        (self.stream.peek(&mut first).await.ok()? == 1).then_some(first[0])
    }
}

impl Connected for Counted {
    type ConnectInfo = TcpConnectInfo;

    fn connect_info(&self) -> TcpConnectInfo {
        self.stream.connect_info()
    }
}

impl AsyncRead for Counted {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        into: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, into)
    }
}

impl AsyncWrite for Counted {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_cannot_take_every_place_and_a_closed_connection_frees_its_own() {
        let headcount = Headcount::new();
        let fill = |host| -> Vec<_> {
            std::iter::from_fn(|| headcount.place_for(Origin::of([10, 0, 0, host]))).collect()
        };
        let mut places: Vec<_> = (1..=6).map(fill).collect();
        assert_eq!(
            places.iter().map(Vec::len).collect::<Vec<_>>(),
            [10_000, 10_000, 10_000, 10_000, 10_000, 0]
        );
        places[0].pop();
        assert_eq!((fill(2).len(), fill(6).len()), (0, 1));
        drop(places);
        assert!(headcount.counts().by_address.is_empty());
    }
}
