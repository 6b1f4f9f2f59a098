//! The cluster secret, and how a zone proves that it holds it without showing it.

use std::{
    fmt,
    str::FromStr,
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard},
};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use subtle::{Choice, ConstantTimeEq};
use tonic::{
    Request, Status,
    metadata::{AsciiMetadataValue, MetadataMap},
};
use waystone_proto::digest;

use crate::Listing;

const MIN_CHARS: usize = 16;
const MAX_CHARS: usize = 1024;
const MAX_LINES: usize = 4;
const HEADER: &str = "authorization";

/// What servers and operators show each other: one secret a line. Two that have any line in common
/// get on, so a new one can be added everywhere before the old one is taken away.
///
/// Clones share their lines.
#[derive(Clone)]
pub struct Secret {
    lines: Arc<RwLock<Vec<Line>>>,
    /// Show it even to a zone that offers no proof at all.
    pub trusts_directory: bool,
}

#[derive(Clone)]
struct Line {
    header: AsciiMetadataValue,
    mac: Hmac<Sha256>,
}

/// That whoever has a certificate's key also holds one line of the secret. Callers pin that
/// certificate, so a copy of this is of no use to anyone else.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Proof {
    /// Names the line, for operators.
    pub fingerprint: String,
    pub tag: String,
}

#[derive(Debug, thiserror::Error)]
pub enum BadSecret {
    #[error("the cluster secret must be at least {MIN_CHARS} printable ASCII characters")]
    Weak,
    #[error("the cluster secret may have {MAX_LINES} lines of {MAX_CHARS} characters at most")]
    TooLong,
}

/// Why a listed zone is not shown the secret.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stranger {
    #[error(
        "it offers no proof that it holds the cluster secret; if it is of release 0.1.0, give \
         --trust-directory until it has been replaced"
    )]
    Unproven,
    #[error("wrong cluster secret: it holds {theirs}, and this process holds {ours}")]
    OtherSecret { theirs: String, ours: String },
}

impl Secret {
    pub fn replace(&self, with: &Self) {
        let lines = with.lines().clone();
        *self.lines.write().unwrap_or_else(PoisonError::into_inner) = lines;
    }

    /// One for each line, with spaces between.
    pub fn fingerprints(&self) -> String {
        self.lines().iter().map(Line::fingerprint).collect::<Vec<_>>().join(" ")
    }

    pub fn proofs(&self, zone: &Listing) -> Vec<Proof> {
        self.lines().iter().map(|line| line.proof(zone)).collect()
    }

    /// For a gateway, which is trusted by its certificate.
    pub fn add_to(&self, metadata: &mut MetadataMap) {
        for line in self.lines().iter() {
            metadata.append(HEADER, line.header.clone());
        }
    }

    /// Only the lines that the zone has proved that it holds already.
    pub(crate) fn credentials_for(&self, zone: &Listing) -> Result<MetadataMap, Stranger> {
        let mut metadata = MetadataMap::new();
        let is_taken_on_trust = zone.proofs.is_empty() && self.trusts_directory;
        for line in self.lines().iter() {
            if is_taken_on_trust || zone.proofs.contains(&line.proof(zone)) {
                metadata.append(HEADER, line.header.clone());
            }
        }
        if !metadata.is_empty() {
            Ok(metadata)
        } else if zone.proofs.is_empty() {
            Err(Stranger::Unproven)
        } else {
            Err(Stranger::OtherSecret { theirs: zone.secrets(), ours: self.fingerprints() })
        }
    }

    /// For a gRPC interceptor.
    pub fn require(&self, request: Request<()>) -> Result<Request<()>, Status> {
        let mut matches = Choice::from(0);
        for shown in request.metadata().get_all(HEADER).iter().take(MAX_LINES) {
            for line in self.lines().iter() {
                // Comparing digests hides the secret's length too.
                matches |= digest(shown.as_bytes()).ct_eq(&digest(line.header.as_bytes()));
            }
        }
        if matches.into() {
            Ok(request)
        } else {
            Err(Status::unauthenticated("wrong cluster secret"))
        }
    }

    fn lines(&self) -> RwLockReadGuard<'_, Vec<Line>> {
        self.lines.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Line {
    fn parse(text: &str) -> Result<Self, BadSecret> {
        if text.len() < MIN_CHARS || !text.is_ascii() {
            return Err(BadSecret::Weak);
        } else if text.len() > MAX_CHARS {
            return Err(BadSecret::TooLong);
        }
        let mut header: AsciiMetadataValue =
            format!("Bearer {text}").parse().map_err(|_| BadSecret::Weak)?;
        header.set_sensitive(true);
        let mac = Hmac::new_from_slice(text.as_bytes()).expect("HMAC takes a key of any length");
        Ok(Self { header, mac })
    }

    fn fingerprint(&self) -> String {
        self.sign(b"fingerprint", 4)
    }

    fn proof(&self, zone: &Listing) -> Proof {
        Proof { fingerprint: self.fingerprint(), tag: self.sign(&zone.certificates(), 16) }
    }

    fn sign(&self, message: &[u8], bytes: usize) -> String {
        hex::encode(&self.mac.clone().chain_update(message).finalize().into_bytes()[..bytes])
    }
}

impl FromStr for Secret {
    type Err = BadSecret;

    fn from_str(text: &str) -> Result<Self, BadSecret> {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let lines: Vec<_> = lines.map(Line::parse).collect::<Result<_, _>>()?;
        match lines.len() {
            0 => Err(BadSecret::Weak),
            1..=MAX_LINES => Ok(Self { lines: Arc::new(lines.into()), trusts_directory: false }),
            _ => Err(BadSecret::TooLong),
        }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}
