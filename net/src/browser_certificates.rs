//! The certificates that a zone shows to browsers, which trust one by its hash only if it is valid
//! for under 14 days.
//!
//! A browser takes a list of hashes. So the next certificate is published for a whole turn before it
//! is shown, and a list stays good for at least that long after it was read. Everyone else pins the
//! zone's [`Identity`], which never changes.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use rcgen::{CertificateParams, KeyPair, PKCS_ECDSA_P256_SHA256};
use rustls::sign::CertifiedKey;

use crate::{Fingerprint, Identity, TlsError};

/// How wrong a player's clock may be, either way.
const CLOCK_ERROR: Duration = Duration::from_hours(4 * 24);

#[derive(Debug)]
pub struct BrowserCertificates {
    turn: Duration,
    turns: Mutex<Turns>,
}

#[derive(Debug)]
struct Turns {
    began: SystemTime,
    shown: Arc<CertifiedKey>,
    next: Arc<CertifiedKey>,
}

impl BrowserCertificates {
    /// With the allowance for wrong clocks, a certificate is then valid for 13 days.
    pub const LONGEST_TURN: Duration = Duration::from_hours(5 * 24);

    /// Each certificate is shown for one `turn`.
    pub fn new(turn: Duration, now: SystemTime) -> Result<Arc<Self>, TlsError> {
        let turn = turn.min(Self::LONGEST_TURN);
        Ok(Arc::new(Self { turn, turns: Turns::starting(now, turn)?.into() }))
    }

    /// Moves on to the next certificate if it is due. Open connections do not notice.
    pub fn renew(&self, now: SystemTime) -> Result<(), TlsError> {
        let (turn, mut turns) = (self.turn, self.turns());
        if now < turns.began - CLOCK_ERROR / 4 || now >= turns.began + 2 * turn {
            // The clock has been set, or the machine has slept.
            *turns = Turns::starting(now, turn)?;
        } else if now >= turns.began + turn {
            let began = turns.began + turn;
            *turns = Turns { began, shown: turns.next.clone(), next: issue(began + turn, turn)? };
        }
        Ok(())
    }

    /// What a browser should trust.
    pub fn hashes(&self) -> Vec<Fingerprint> {
        let Turns { shown, next, .. } = &*self.turns();
        [shown, next].map(|key| Fingerprint::of(&key.cert[0])).to_vec()
    }

    pub(crate) fn shown(&self) -> Arc<CertifiedKey> {
        self.turns().shown.clone()
    }

    fn turns(&self) -> MutexGuard<'_, Turns> {
        self.turns.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Turns {
    fn starting(began: SystemTime, turn: Duration) -> Result<Self, TlsError> {
        Ok(Self { began, shown: issue(began, turn)?, next: issue(began + turn, turn)? })
    }
}

fn issue(from: SystemTime, turn: Duration) -> Result<Arc<CertifiedKey>, TlsError> {
    let from =
        rcgen::date_time_ymd(1970, 1, 1) + from.duration_since(UNIX_EPOCH).unwrap_or_default();
    let mut params = CertificateParams::new(["localhost".to_owned()])?;
    (params.not_before, params.not_after) = (from - CLOCK_ERROR, from + turn + CLOCK_ERROR);
    let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
    let identity = Identity::from_pem(params.self_signed(&key)?.pem(), key.serialize_pem())?;
    Ok(identity.certified_key()?.into())
}

#[cfg(test)]
mod tests {
    use rustls::{crypto::aws_lc_rs, pki_types::UnixTime};
    use webpki::{EndEntityCert, KeyUsage, anchor_from_trusted_cert};

    use super::*;

    const HOUR: Duration = Duration::from_hours(1);
    const DAY: Duration = Duration::from_hours(24);
    const TURN: Duration = BrowserCertificates::LONGEST_TURN;

    fn start() -> SystemTime {
        UNIX_EPOCH + 20_000 * DAY
    }

    fn is_valid(key: &CertifiedKey, at: SystemTime) -> bool {
        let at = UnixTime::since_unix_epoch(at.duration_since(UNIX_EPOCH).unwrap());
        let algorithms = aws_lc_rs::default_provider().signature_verification_algorithms.all;
        let anchors = [anchor_from_trusted_cert(&key.cert[0]).unwrap()];
        EndEntityCert::try_from(&key.cert[0])
            .unwrap()
            .verify_for_usage(algorithms, &anchors, &[], at, KeyUsage::server_auth(), None, None)
            .is_ok()
    }

    #[test]
    fn for_a_month_a_browser_accepts_what_is_shown_with_a_stale_list_and_a_wrong_clock() {
        let certificates = BrowserCertificates::new(Duration::MAX, start()).unwrap();
        let mut published = Vec::new();
        for now in (0..31 * 24).map(|hours| start() + hours * HOUR) {
            certificates.renew(now).unwrap();
            published.push((now, certificates.hashes()));
            let shown = certificates.shown();
            let hash = Fingerprint::of(&shown.cert[0]);
            let mut recent = published.iter().filter(|(read_at, _)| *read_at + TURN >= now);
            assert!(recent.all(|(_, hashes)| hashes.contains(&hash)));
            assert!(is_valid(&shown, now - CLOCK_ERROR) && is_valid(&shown, now + CLOCK_ERROR));
        }
        published.dedup_by(|a, b| a.1 == b.1);
        assert_eq!(published.len(), 7);
    }

    #[test]
    fn a_certificate_is_valid_for_under_14_days() {
        let shown = BrowserCertificates::new(Duration::MAX, start()).unwrap().shown();
        let hours =
            (0..40 * 24).filter(|hours| is_valid(&shown, start() - 20 * DAY + *hours * HOUR));
        assert_eq!(hours.count(), 13 * 24 + 1);
    }

    #[test]
    fn a_clock_that_jumps_gets_a_certificate_for_its_new_time() {
        let certificates = BrowserCertificates::new(TURN, start()).unwrap();
        for now in [start() + 90 * DAY, start() - 90 * DAY] {
            certificates.renew(now).unwrap();
            assert!(is_valid(&certificates.shown(), now));
        }
        let before = certificates.hashes();
        certificates.renew(start() - 90 * DAY - HOUR).unwrap();
        assert_eq!(certificates.hashes(), before);
    }
}
