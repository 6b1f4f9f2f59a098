use std::{collections::BTreeMap, fmt};

use waystone_net::Fingerprint;
use waystone_proto::{ZoneId, same_name, v1::ZoneAddress};

use crate::Proof;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ZoneState {
    Serving,
    /// Never a destination.
    Draining,
    /// It has no land until it is woken.
    Standby,
}

impl fmt::Display for ZoneState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Serving => "serving",
            Self::Draining => "draining",
            Self::Standby => "standby",
        })
    }
}

/// What a zone says about itself. It holds nothing that changes often: for load, ask the zone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    pub id: ZoneId,
    pub world: String,
    pub land: String,
    pub state: ZoneState,
    /// Where players send QUIC, as `host:port`.
    pub address: String,
    /// Where the cluster reaches the two ports below.
    pub internal_host: String,
    pub rpc_port: u16,
    pub metrics_port: u16,
    /// Of the certificate that serves gRPC and native clients, for the life of the process.
    pub fingerprint: Fingerprint,
    /// Of the one that browsers are shown, and of the next. A zone of 0.1.0 has none.
    pub browser_certificates: Vec<Fingerprint>,
    /// The machine's name.
    pub host: String,
    pub pid: u32,
    /// One for each line of its cluster secret. A zone of 0.1.0 has neither these nor the next two.
    pub proofs: Vec<Proof>,
    pub version: String,
    /// The start of its content's digest.
    pub content: String,
}

pub(crate) type Meta = BTreeMap<String, String>;

impl Listing {
    pub fn serves(&self, world: &str, land: &str) -> bool {
        self.state == ZoneState::Serving
            && same_name(&self.world, world)
            && same_name(&self.land, land)
    }

    pub fn zone_address(&self) -> ZoneAddress {
        ZoneAddress {
            zone: self.id.to_string(),
            land: self.land.clone(),
            address: self.address.clone(),
            fingerprint: self.fingerprint.0.to_vec(),
            browser_certificates: self
                .browser_certificates
                .iter()
                .map(|it| it.0.to_vec())
                .collect(),
        }
    }

    /// What its proofs sign, so that whoever can write to the directory cannot swap any of them.
    pub(crate) fn certificates(&self) -> Vec<u8> {
        [self.fingerprint].iter().chain(&self.browser_certificates).flat_map(|it| it.0).collect()
    }

    /// The fingerprints of the secrets that it says it holds, with spaces between.
    pub fn secrets(&self) -> String {
        self.proofs.iter().map(|proof| &*proof.fingerprint).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn to_meta(&self) -> Meta {
        let proofs = self.proofs.iter().map(|proof| format!("{}:{}", proof.fingerprint, proof.tag));
        let proofs = proofs.collect::<Vec<_>>().join(" ");
        let for_browsers = self.browser_certificates.iter().map(Fingerprint::to_string);
        let for_browsers = for_browsers.collect::<Vec<_>>().join(" ");
        let fields: [(&str, &dyn ToString); 15] = [
            ("id", &self.id),
            ("world", &self.world),
            ("land", &self.land),
            ("state", &self.state),
            ("address", &self.address),
            ("internal_host", &self.internal_host),
            ("rpc_port", &self.rpc_port),
            ("metrics_port", &self.metrics_port),
            ("fingerprint", &self.fingerprint),
            ("browser_certificates", &for_browsers),
            ("host", &self.host),
            ("pid", &self.pid),
            ("proofs", &proofs),
            ("version", &self.version),
            ("content", &self.content),
        ];
        fields.into_iter().map(|(key, value)| (key.to_owned(), value.to_string())).collect()
    }

    /// `None` for a stranger's entry under our service name.
    pub(crate) fn from_meta(mut meta: Meta) -> Option<Self> {
        let mut take = |key: &str| meta.remove(key);
        let proof = |text: &str| {
            let (fingerprint, tag) = text.split_once(':')?;
            Some(Proof { fingerprint: fingerprint.to_owned(), tag: tag.to_owned() })
        };
        Some(Self {
            id: take("id")?.as_str().into(),
            world: take("world")?,
            land: take("land")?,
            state: match take("state")?.as_str() {
                "serving" => ZoneState::Serving,
                "standby" => ZoneState::Standby,
                // A state that a later release adds is not one to send players to.
                _ => ZoneState::Draining,
            },
            address: take("address")?,
            internal_host: take("internal_host")?,
            rpc_port: take("rpc_port")?.parse().ok()?,
            metrics_port: take("metrics_port")?.parse().ok()?,
            fingerprint: take("fingerprint")?.parse().ok()?,
            browser_certificates: take("browser_certificates")
                .unwrap_or_default()
                .split(' ')
                .filter_map(|hash| hash.parse().ok())
                .collect(),
            host: take("host")?,
            pid: take("pid")?.parse().ok()?,
            proofs: take("proofs").unwrap_or_default().split(' ').filter_map(proof).collect(),
            version: take("version").unwrap_or_default(),
            content: take("content").unwrap_or_default(),
        })
    }
}
