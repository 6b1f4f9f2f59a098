//! A connection to a zone, with none of the real client behind it.

use std::net::Ipv4Addr;

use tokio::io::AsyncReadExt;
use waystone_net::{Fingerprint, quic};
use waystone_proto::{CloseReason, PROTOCOL, v1::*};

pub(crate) struct Raw {
    pub(crate) connection: quinn::Connection,
    pub(crate) sending: quinn::SendStream,
    receiving: quinn::RecvStream,
}

impl Raw {
    pub(crate) async fn dial(to: &ZoneAddress) -> Result<Self, quinn::ConnectionError> {
        let endpoint = quinn::Endpoint::client((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        let config =
            quic::client_config(Fingerprint::try_from(&to.fingerprint[..]).unwrap()).unwrap();
        let connection = endpoint
            .connect_with(config, to.address.parse().unwrap(), quic::SERVER_NAME)
            .unwrap()
            .await?;
        let (sending, receiving) = connection.open_bi().await?;
        Ok(Self { connection, sending, receiving })
    }

    pub(crate) async fn send(&mut self, message: to_zone::Message) {
        self.sending.write_chunk(quic::frame(&ToZone { message: Some(message) })).await.ok();
    }

    pub(crate) async fn present(to: &ZoneAddress, ticket: &[u8]) -> Result<Self, CloseReason> {
        let mut raw = Self::arrive(to, ticket).await?;
        raw.send(to_zone::Message::Ready(Ready {})).await;
        Ok(raw)
    }

    pub(crate) async fn arrive(to: &ZoneAddress, ticket: &[u8]) -> Result<Self, CloseReason> {
        let mut raw = Self::dial(to).await.unwrap();
        raw.send(to_zone::Message::Hello(Hello { protocol: PROTOCOL, content_digest: vec![] }))
            .await;
        // As a real client does. While quinn has the content still to send, it sends no close.
        raw.read().await;
        raw.send(to_zone::Message::Join(Join {
            ticket: ticket.to_vec(),
            inputs: None,
            heard: None,
            heard_inbox: None,
        }))
        .await;
        while let Some(ToClient { message }) = raw.read().await {
            if let Some(to_client::Message::Welcome(_)) = message {
                return Ok(raw);
            }
        }
        // On a busy machine the zone may forget the connection before we have read why it closed,
        // and its reset then takes the reason's place. A refusal is the same the second time.
        if raw.connection.closed().await == quinn::ConnectionError::Reset {
            return Box::pin(Self::arrive(to, ticket)).await;
        }
        Err(raw.closed().await)
    }

    async fn read(&mut self) -> Option<ToClient> {
        Some(prost::Message::decode(&self.read_bytes().await?[..]).unwrap())
    }

    pub(crate) async fn read_bytes(&mut self) -> Option<Vec<u8>> {
        let mut message = vec![0; self.receiving.read_u32().await.ok()? as usize];
        self.receiving.read_exact(&mut message).await.ok()?;
        Some(message)
    }

    pub(crate) async fn closed(&self) -> CloseReason {
        match self.connection.closed().await {
            quinn::ConnectionError::ApplicationClosed(close) => {
                CloseReason::from_code(close.error_code.into()).unwrap()
            }
            other => panic!("{other}"),
        }
    }
}
