//! TLS with a certificate that can be replaced while connections go on, and plain HTTP on the
//! same port.

use std::{
    io,
    sync::{Arc, PoisonError, RwLock},
    time::Duration,
};

use futures_util::{Stream, StreamExt, future::ready, stream};
use rustls::{
    ServerConfig,
    crypto::aws_lc_rs,
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::mpsc,
    time::{sleep, timeout},
};
use tokio_rustls::{TlsAcceptor, server::TlsStream};
use waystone_net::{Identity, TlsError, grpc};

use crate::headcount::{Counted, Headcount};

const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(5);
/// More wait in the system's backlog.
const MAX_HANDSHAKES: usize = 8192;
/// The first byte that a TLS client sends. No HTTP request starts with it.
const TLS_HANDSHAKE: u8 = 0x16;

#[derive(Debug)]
pub struct Certificate(RwLock<Arc<CertifiedKey>>);

impl Certificate {
    pub fn new(identity: &Identity) -> Result<Arc<Self>, TlsError> {
        Ok(Arc::new(Self(Arc::new(identity.certified_key()?).into())))
    }

    /// A key that is not the certificate's, as when only one file has been renewed, is refused.
    pub fn replace(&self, identity: &Identity) -> Result<(), TlsError> {
        let certified = Arc::new(identity.certified_key()?);
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = certified;
        Ok(())
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.0.read().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

pub(crate) trait Connections<T>: Stream<Item = io::Result<T>> {}

impl<T, S: Stream<Item = io::Result<T>>> Connections<T> for S {}

/// Those that speak TLS, and those that do not. Any that fail their handshake are left out. Only
/// polling the first stream accepts connections.
pub(crate) fn connections(
    listeners: Vec<TcpListener>,
    certificate: Arc<Certificate>,
) -> Result<(impl Connections<TlsStream<Counted>>, impl Connections<Counted>), TlsError> {
    let mut config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_cert_resolver(certificate);
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    // The headcount bounds it.
    let (in_the_clear, mut plain) = mpsc::unbounded_channel();
    let (acceptor, headcount) = (TlsAcceptor::from(Arc::new(config)), Headcount::new());
    let shake_hands = move |accepted: io::Result<TcpStream>| {
        let (acceptor, headcount) = (acceptor.clone(), headcount.clone());
        let in_the_clear = in_the_clear.clone();
        tokio::spawn(async move {
            let Ok(stream) = accepted else {
                // Out of file descriptors, most likely. Asking again at once would spin.
                sleep(HANDSHAKE_DEADLINE / 5).await;
                return None;
            };
            let stream = headcount.admit(stream)?;
            let handshake = async {
                if stream.first_byte().await? != TLS_HANDSHAKE {
                    in_the_clear.send(Ok(stream)).ok();
                    return None;
                }
                acceptor.accept(stream).await.ok()
            };
            timeout(HANDSHAKE_DEADLINE, handshake).await.ok()?
        })
    };
    let accepted = stream::select_all(listeners.into_iter().map(grpc::incoming));
    let handshakes = accepted.map(shake_hands).buffer_unordered(MAX_HANDSHAKES);
    let encrypted = handshakes.filter_map(|done| ready(done.ok().flatten().map(Ok)));
    Ok((encrypted, stream::poll_fn(move |context| plain.poll_recv(context))))
}
