//! The server that is typed in, and the worlds that it has up.

use std::time::{Duration, Instant};

use waystone_native::{Gateway, GatewayAddress};
use waystone_proto::v1::{ListWorldsResponse, WorldSummary};
use waystone_session::GatewayError;

use crate::{job::Job, ui::sentence};

const LIST_WORLDS_EVERY: Duration = Duration::from_secs(2);

pub(super) struct Server {
    /// The text of the address field. Nothing is dialled until [`Self::connect`].
    pub(super) address: String,
    authority: Option<Vec<u8>>,
    gateway: Option<Gateway>,
    /// `None` until the first answer.
    answer: Option<Result<ListWorldsResponse, String>>,
    answered_at: Option<Instant>,
    asking: Option<Job<Result<ListWorldsResponse, GatewayError>>>,
}

impl Server {
    pub(super) fn new(address: String, authority: Option<Vec<u8>>) -> Self {
        let mut server = Self {
            address,
            authority,
            gateway: None,
            answer: None,
            answered_at: None,
            asking: None,
        };
        if server.address.is_empty() {
            server.answer = Some(Err(
                "Type a server's address below, or start waystone with no command to run your own."
                    .to_owned(),
            ));
        } else {
            server.connect();
        }
        server
    }

    pub(super) fn connect(&mut self) {
        let gateway = self.address.parse::<GatewayAddress>().map_err(sentence);
        let gateway = gateway
            .and_then(|address| Gateway::new(&address, self.authority.clone()).map_err(sentence));
        (self.answered_at, self.asking) = (None, None);
        self.answer = gateway.as_ref().err().cloned().map(Err);
        self.gateway = gateway.ok();
    }

    /// Drops the gateway, so that a password never goes to any server but the one that is shown.
    pub(super) fn disconnect(&mut self) {
        (self.gateway, self.asking) = (None, None);
        self.answer = Some(Err("Press Enter to connect.".to_owned()));
    }

    pub(super) fn keep_fresh(&mut self) {
        if let Some(answer) = Job::collect(&mut self.asking) {
            (self.answer, self.answered_at) =
                (Some(answer.map_err(sentence)), Some(Instant::now()));
        }
        if self.asking.is_none()
            && self.answered_at.is_none_or(|at| at.elapsed() > LIST_WORLDS_EVERY)
            && let Some(gateway) = self.gateway()
        {
            self.asking = Some(Job::start(async move { gateway.lobby().await }));
        }
    }

    pub(super) fn gateway(&self) -> Option<Gateway> {
        self.gateway.clone()
    }

    pub(super) fn worlds(&self) -> &[WorldSummary] {
        self.lobby().map_or(&[], |lobby| &lobby.worlds)
    }

    pub(super) fn lobby(&self) -> Option<&ListWorldsResponse> {
        self.answer.as_ref()?.as_ref().ok()
    }

    /// Why there is no world to choose.
    pub(super) fn why_no_worlds(&self) -> Option<&str> {
        match &self.answer {
            None => Some("Looking for worlds…"),
            Some(Err(cause)) => Some(cause),
            Some(Ok(lobby)) => lobby.worlds.is_empty().then_some("No world is up."),
        }
    }
}

/// Parses pasted text if it is a whole address. White space is ignored, as terminals and chat
/// programs wrap long lines anywhere.
pub(super) fn whole_address(pasted: &str) -> Option<GatewayAddress> {
    let joined: String = pasted.split_whitespace().collect();
    // A fingerprint by itself would pass for a host's name.
    joined.parse().ok().filter(|_| joined.contains([':', '#']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_address_survives_white_space_and_a_piece_of_one_is_left_to_the_field() {
        let half = "ab".repeat(16);
        let meant = format!("https://192.168.1.20:7700#{half}{half}");
        for pasted in [
            format!(" \t192.168.1.20:7700#{half}{half}\r\n"),
            format!("https://192.168.1.20:7700\u{a0}#{half}\n  {half}"),
        ] {
            assert_eq!(whole_address(&pasted).unwrap().to_string(), meant);
        }
        for piece in [half.repeat(2), format!("#{half}{half}"), ":7700".to_owned()] {
            assert_eq!(whole_address(&piece), None, "{piece}");
        }
    }
}
