//! A connection's messages: a hello, the zone's greeting, and then play.

use std::sync::Arc;

use bytes::Bytes;
use prost::Message;
use waystone_game::Content;
use waystone_proto::{
    PROTOCOL,
    v1::{Greeting, Hello, ToClient, ToZone, to_client, to_zone},
};

pub struct Conversation {
    /// Until the greeting: the content whose digest was in the hello.
    offered: Option<Arc<Content>>,
}

pub enum Received {
    /// With the content that was offered. The shell now builds the land.
    Greeting(Arc<Content>, Greeting),
    Message(to_client::Message),
    /// It comes from a newer zone, and is ignored.
    Unknown,
    Nonsense,
}

impl Conversation {
    /// With the first message to send. `content` is what the zone most likely has.
    pub fn begin(content: Arc<Content>) -> (Self, ToZone) {
        let hello = Hello { protocol: PROTOCOL, content_digest: content.digest().to_vec() };
        (Self { offered: Some(content) }, ToZone { message: Some(to_zone::Message::Hello(hello)) })
    }

    pub fn receive(&mut self, message: Bytes) -> Received {
        match (ToClient::decode(message).map(|to_client| to_client.message), self.offered.take()) {
            (Ok(message), None) => message.map_or(Received::Unknown, Received::Message),
            (Ok(Some(to_client::Message::Greeting(greeting))), Some(offered)) => {
                Received::Greeting(offered, greeting)
            }
            _ => Received::Nonsense,
        }
    }
}
