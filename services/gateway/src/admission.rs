//! Who is let in: registration that is open, by invitation or closed, and maintenance.

use std::time::Duration;

use opentelemetry::{KeyValue, global};
use rand::seq::IndexedRandom;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;
use waystone_proto::{
    Digest, Refused, digest,
    v1::{Refusal, Registration},
};
use waystone_records::{Admission, Maintenance};
use waystone_store::Database;

const READ_EVERY: Duration = Duration::from_secs(1);
/// None of them looks like another.
const CODE_SYMBOLS: &[u8] = b"ABCDEFGHJKMNPQRSTVWXYZ23456789";

/// What the database last said, for callers who have not logged in. It costs them no query, and it
/// outlasts an outage. Whatever lets someone in asks the database itself.
pub(crate) struct Watch {
    latest: watch::Receiver<Admission>,
    _reading: AbortOnDropHandle<()>,
}

impl Watch {
    pub(crate) fn start(database: Database) -> Self {
        let (sender, latest) = watch::channel(Admission::default());
        Self { latest, _reading: AbortOnDropHandle::new(tokio::spawn(follow(database, sender))) }
    }

    /// The rule for registering, and what to say of maintenance, if anything.
    pub(crate) fn lobby(&self) -> (Registration, String) {
        let Admission { registration, maintenance } = &*self.latest.borrow();
        (*registration, maintenance.as_ref().map(Maintenance::to_string).unwrap_or_default())
    }
}

async fn follow(database: Database, latest: watch::Sender<Admission>) {
    let meter = global::meter("waystone");
    let gauge = |name, help| meter.u64_gauge(name).with_description(help).build();
    gauge("waystone.build.info", "1, with this server's release")
        .record(1, &[KeyValue::new("version", env!("CARGO_PKG_VERSION"))]);
    let closed = gauge("waystone.maintenance", "1 while logins are refused for maintenance");
    loop {
        // The check of the store's health reports an outage.
        if let Ok(admission) = database.admission().await {
            closed.record(refuse_during(admission.maintenance.as_ref()).is_err().into(), &[]);
            latest.send_replace(admission);
        }
        tokio::time::sleep(READ_EVERY).await;
    }
}

pub(crate) fn refuse_during(maintenance: Option<&Maintenance>) -> Result<(), Refused> {
    let begun = maintenance.filter(|it| it.has_begun());
    begun.map_or(Ok(()), |it| Err(Refused::new(Refusal::Maintenance, it.to_string())))
}

/// The hash of the code that this registration must use up, if it needs one.
pub(crate) fn may_register(admission: &Admission, code: &str) -> Result<Option<Digest>, Refused> {
    refuse_during(admission.maintenance.as_ref())?;
    match admission.registration {
        Registration::Open | Registration::Unspecified => Ok(None),
        Registration::Closed => {
            Err(Refused::new(Refusal::RegistrationClosed, "registration is closed"))
        }
        Registration::Invite if code.trim().is_empty() => Err(Refused::new(
            Refusal::BadInvitation,
            "registration is by invitation, so it needs a code from the operator",
        )),
        Registration::Invite => Ok(Some(hash_code(code))),
    }
}

pub(crate) fn bad_code() -> Refused {
    Refused::new(Refusal::BadInvitation, "that invitation code is wrong, used or too old")
}

/// A code of 78 random bits, such as `K7QM-2XWD-9RHT-4BCE`, and the hash by which it is stored.
pub fn new_invitation_code() -> (String, Digest) {
    let symbol = |_| CODE_SYMBOLS.choose(&mut rand::rng()).map(|it| char::from(*it));
    let code = [(); 4].map(|()| (0..4).filter_map(symbol).collect::<String>()).join("-");
    let hash = hash_code(&code);
    (code, hash)
}

/// Case, dashes and spaces do not count.
fn hash_code(typed: &str) -> Digest {
    digest(typed.replace(|c: char| !c.is_alphanumeric(), "").to_uppercase().as_bytes())
}
