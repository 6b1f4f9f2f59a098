//! Plain HTTP is served only to a browser on this machine, which treats loopback as secure. Anyone
//! else is sent to HTTPS before they see a form, so a password never crosses a network in the clear.

use std::net::IpAddr;

use axum::{
    extract::Request,
    http::{Method, StatusCode, header},
    middleware::{Next, from_fn},
    response::{IntoResponse, Redirect, Response},
};
use tonic::{service::Routes, transport::server::TcpConnectInfo};
use waystone_net::{Address, host_and_port};

pub(crate) fn for_this_machine_only(routes: Routes) -> Routes {
    routes.into_axum_router().layer(from_fn(guard)).into()
}

async fn guard(request: Request, next: Next) -> Response {
    let peer = request.extensions().get::<TcpConnectInfo>().and_then(TcpConnectInfo::remote_addr);
    let host =
        request.headers().get(header::HOST).and_then(|host| host.to_str().ok()?.parse().ok());
    match (peer, host) {
        (Some(peer), Some(host)) if is_local(peer.ip(), &host) => next.run(request).await,
        (_, Some(Address { host, port })) if request.method() == Method::GET => {
            let authority = host_and_port(&host, port.unwrap_or(443));
            Redirect::temporary(&format!("https://{authority}/")).into_response()
        }
        _ => (StatusCode::FORBIDDEN, "Use HTTPS. Plain HTTP is served only on loopback.\n")
            .into_response(),
    }
}

/// A proxy on this machine connects from loopback too, but its callers ask for another host.
fn is_local(peer: IpAddr, Address { host, .. }: &Address) -> bool {
    let is_loopback = |ip: IpAddr| ip.to_canonical().is_loopback();
    is_loopback(peer)
        && (host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(is_loopback))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_the_caller_and_the_host_that_it_asked_for_must_be_loopback() {
        let local =
            |peer: &str, host: &str| is_local(peer.parse().unwrap(), &host.parse().unwrap());
        assert!(local("127.0.0.1", "localhost:7700") && local("::ffff:127.0.0.1", "[::1]:7700"));
        assert!(!local("192.0.2.7", "localhost:7700") && !local("127.0.0.1", "play.example.org"));
        assert!(!local("127.0.0.1", "localhost.example.org") && !local("127.0.0.1", "192.0.2.7"));
    }
}
