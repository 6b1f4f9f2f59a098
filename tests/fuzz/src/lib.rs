//! One function for each way that bytes get in. None may panic. The property tests here and the
//! cargo-fuzz targets beside them call the same functions.

mod machines;
#[cfg(test)]
mod tests;

use waystone_browser::{frames::Frames, grpc_web};
use waystone_game::{
    Content,
    chat::{check_line, split_to_fit},
    content::FILES,
};
use waystone_native::GatewayAddress;
use waystone_net::{Fingerprint, quic::webtransport};
use waystone_proto::{Ticket, name_key, v1::RouteResponse};
use waystone_session::shell::Login;

pub use machines::{to_client, to_zone};

/// The first byte picks the file.
pub fn content_file(bytes: &[u8]) {
    let Some((which, text)) = bytes.split_first() else { return };
    if let Ok(content) =
        Content::load(&[(FILES[usize::from(*which) % FILES.len()].name(), text.to_vec())])
    {
        assert!(
            Content::decode(content.encoded()).is_ok(),
            "a client would refuse what a zone accepts"
        );
    }
}

/// Laid over the built-in content, as protobuf merges what is appended, so that most is sound.
pub fn content_from_zone(bytes: &[u8]) {
    for encoded in [bytes, &[Content::built_in().encoded(), bytes].concat()] {
        if let Ok(content) = Content::decode(encoded) {
            assert!(!content.lands().is_empty());
        }
    }
}

/// Tickets, fingerprints, addresses, names and lines.
pub fn words(bytes: &[u8]) {
    assert!(Ticket::from_bytes(bytes).is_none_or(|ticket| ticket.to_bytes() == bytes));
    let text = String::from_utf8_lossy(bytes);
    if let Ok(fingerprint) = text.parse::<Fingerprint>() {
        assert_eq!(fingerprint.to_string().parse().ok(), Some(fingerprint));
    }
    if let Ok(address) = text.parse::<GatewayAddress>() {
        assert_eq!(address.to_string().parse().ok(), Some(address));
    }
    assert_eq!(name_key(&format!(" {text} ")), name_key(&text));
    assert!(split_to_fit(&text).iter().all(|line| check_line(line).is_ok()));
}

/// What a browser sends to a zone round its messages, and what a page reads from a zone, a gateway
/// or its own storage.
pub fn web(bytes: &[u8]) {
    // A stream arrives in pieces, so the start of something good must never be refused.
    let half = &bytes[..bytes.len() / 2];
    assert!(
        webtransport::answer_request(half).is_ok() || webtransport::answer_request(bytes).is_err()
    );
    match webtransport::after_stream_header(bytes) {
        Ok(Some(rest)) => {
            assert!(bytes.ends_with(rest) && webtransport::after_stream_header(half).is_ok())
        }
        Ok(None) => assert!(bytes.len() < 16),
        Err(_) => {}
    }
    assert!(
        webtransport::unwrap_datagram(bytes.to_vec().into())
            .ok()
            .is_none_or(|rest| rest.len() < bytes.len())
    );

    let [whole, in_pieces] = [bytes.len().max(1), 3].map(|size| {
        let (mut frames, mut messages) = (Frames::default(), Vec::new());
        let end = bytes.chunks(size).try_for_each(|chunk| {
            frames.push(chunk);
            while let Some(message) = frames.pop()? {
                messages.push(message);
            }
            Ok::<_, waystone_proto::CloseReason>(())
        });
        (messages, end)
    });
    assert_eq!(whole, in_pieces);

    let text = String::from_utf8_lossy(bytes);
    grpc_web::answer::<RouteResponse>(|_| None, bytes).ok();
    assert!(grpc_web::answer::<RouteResponse>(|_| Some(text.to_string()), &[]).is_err());
    if let Some(login) = Login::from_stored(&text) {
        assert!(
            Login::from_stored(&login.to_stored()).is_some_and(|again| again.name == login.name)
        );
    }
}
