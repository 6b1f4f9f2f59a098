//! The bodies of a unary gRPC-Web call. `tonic-web-wasm-client` would bring tonic, tower and http
//! into the page for these few lines.

use percent_encoding::percent_decode_str;
use prost::Message;
use waystone_proto::Refused;

pub const CONTENT_TYPE: &str = "application/grpc-web+proto";
const MESSAGE: u8 = 0;
const TRAILERS: u8 = 0x80;
const OK: &str = "0";
const NOT_FOUND: &str = "5";

#[derive(Debug, PartialEq)]
pub enum Failure {
    Refused(Refused),
    Broken(String),
}

pub fn request(message: &impl Message) -> Vec<u8> {
    [vec![MESSAGE], crate::frames::frame(message)].concat()
}

/// A status is in the body's trailers, or in the HTTP headers if there is no message.
pub fn answer<T: Message + Default>(
    header: impl Fn(&str) -> Option<String>,
    mut body: &[u8],
) -> Result<T, Failure> {
    let not_ours = || Failure::Broken("what answers there is not a Waystone gateway".to_owned());
    let (mut message, mut trailers) = (None, "");
    while !body.is_empty() {
        let (&[kind, length @ ..], rest) = body.split_first_chunk::<5>().ok_or_else(not_ours)?;
        let part;
        (part, body) =
            rest.split_at_checked(u32::from_be_bytes(length) as usize).ok_or_else(not_ours)?;
        match kind {
            MESSAGE => message = Some(part),
            TRAILERS => trailers = str::from_utf8(part).map_err(|_| not_ours())?,
            _ => return Err(not_ours()),
        }
    }
    let value = |key: &str| {
        let mut pairs = trailers.lines().filter_map(|line| line.split_once(':'));
        let found = pairs.find(|(name, _)| name.eq_ignore_ascii_case(key));
        found.map(|(_, value)| value.trim().to_owned()).or_else(|| header(key))
    };
    let status = value("grpc-status").ok_or_else(not_ours)?;
    if status == OK {
        return T::decode(message.ok_or_else(not_ours)?).map_err(|_| not_ours());
    }
    let words = value("grpc-message").unwrap_or_default();
    let words = percent_decode_str(&words).decode_utf8_lossy();
    Err(match Refused::from_metadata(&words, status == NOT_FOUND, value) {
        Some(refused) => Failure::Refused(refused),
        None => Failure::Broken(format!("gRPC status {status}: {words}")),
    })
}
