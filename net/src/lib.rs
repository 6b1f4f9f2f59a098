//! Certificates, pinning and framing: what servers and clients share under gRPC and QUIC.

mod address;
mod browser_certificates;
mod fingerprint;
pub mod grpc;
mod identity;
mod origin;
pub mod quic;
pub mod refusal;

/// The gRPC clients and servers of `waystone.v1`.
pub mod services {
    tonic::include_proto!("waystone.v1");
}

use std::{error::Error, io, net::SocketAddr};

pub use address::{Address, NotAnAddress, host_and_port};
pub use browser_certificates::BrowserCertificates;
pub use fingerprint::{BadFingerprint, Fingerprint};
pub use identity::Identity;
pub use origin::Origin;

#[derive(Debug, thiserror::Error)]
pub enum TlsError {
    #[error("cannot make a certificate: {0}")]
    Generate(#[from] rcgen::Error),
    #[error("the {0} is not in PEM form")]
    NotPem(&'static str),
    #[error("the certificate or its key cannot be used: {0}")]
    Unusable(#[from] rustls::Error),
    #[error("this machine trusts no authority, so give a fingerprint or an authority's file: {0}")]
    NoRoots(rustls::Error),
    #[error("TLS lacks a cipher that QUIC needs")]
    NoQuicCipher(#[from] quinn_proto::crypto::rustls::NoInitialCipherSuite),
    #[error("cannot set up TLS: {}", root_cause(.0))]
    Transport(#[from] tonic::transport::Error),
}

/// A listener that could not start, and the flag that changes its address.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {}", explain(.cause, .flag))]
pub struct ListenError {
    pub address: SocketAddr,
    pub flag: &'static str,
    pub cause: io::Error,
}

fn explain(cause: &io::Error, flag: &str) -> String {
    match cause.kind() {
        io::ErrorKind::AddrInUse => {
            format!("the port is in use; stop what uses it, or choose another with {flag}")
        }
        io::ErrorKind::AddrNotAvailable => "that is not one of this machine's addresses".to_owned(),
        io::ErrorKind::PermissionDenied => {
            format!("this user may not use that port; choose one above 1023 with {flag}")
        }
        _ => cause.to_string(),
    }
}

pub async fn listen_tcp(
    address: SocketAddr,
    flag: &'static str,
) -> Result<(tokio::net::TcpListener, SocketAddr), ListenError> {
    let failed = |cause| ListenError { address, flag, cause };
    let listener = tokio::net::TcpListener::bind(address).await.map_err(failed)?;
    // What fits IPv6's smallest packet. TCP hangs on a path that silently drops larger ones.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&listener).set_tcp_mss(1220).map_err(failed)?;
    let bound = listener.local_addr().map_err(failed)?;
    Ok((listener, bound))
}

/// The innermost error, which in transport libraries is the only one that says what happened.
pub fn root_cause(mut error: &(dyn Error + 'static)) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
