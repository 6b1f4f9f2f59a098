//! `admin registration`, `invite` and `maintenance`.

use serde_json::json;
use waystone_admin::{ActionLog, StoreAdmin};
use waystone_proto::v1::Registration;

use super::{
    Output,
    grammar::{Mode, Switch},
};
use crate::failure::Failure;

/// Its name, and what it means.
fn describe(registration: Registration) -> (&'static str, &'static str) {
    match registration {
        Registration::Open | Registration::Unspecified => ("open", "Anyone may register."),
        Registration::Invite => {
            ("invite", "Registering needs a code from `waystone admin invite`.")
        }
        Registration::Closed => ("closed", "Nobody may register."),
    }
}

pub(super) async fn registration(
    admin: &StoreAdmin,
    mode: Option<Mode>,
    log: &ActionLog,
    output: &Output,
) -> Result<(), Failure> {
    if let Some(mode) = mode {
        let wanted = match mode {
            Mode::Open => Registration::Open,
            Mode::Invite => Registration::Invite,
            Mode::Closed => Registration::Closed,
        };
        log.record(["registration", describe(wanted).0, ""], admin.set_registration(wanted))
            .await?;
    }
    let (name, meaning) = describe(admin.registration().await?);
    output.show(&json!({ "registration": name }), meaning)
}

pub(super) async fn invite(
    admin: &StoreAdmin,
    log: &ActionLog,
    output: &Output,
) -> Result<(), Failure> {
    if admin.registration().await? == Registration::Closed {
        tracing::warn!(
            "registration is closed, so no code works until `admin registration invite`"
        );
    }
    let invitation = log.record(["invite", "", ""], admin.invite()).await?;
    output.show(&invitation, &invitation.code)
}

pub(super) async fn maintenance(
    admin: &StoreAdmin,
    switch: Option<Switch>,
    log: &ActionLog,
    output: &Output,
) -> Result<(), Failure> {
    match &switch {
        Some(Switch::On { wait, message }) => {
            let said = message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
            let details = format!("in {}{said}", humantime::format_duration(*wait));
            let plan = admin.plan_maintenance(*wait, message.as_deref());
            log.record(["maintenance", "on", &details], plan).await?;
        }
        Some(Switch::Off) => {
            log.record(["maintenance", "off", ""], admin.end_maintenance()).await?
        }
        None => {
            let now = admin.maintenance().await?;
            return output.show(&now, &now);
        }
    }
    let now = admin.maintenance_once_settled().await.map_err(|error| {
        Failure::Failed(format!("it is done, but the players cannot be counted: {error}"))
    })?;
    output.show(&now, &now)?;
    if now.is_settled() {
        return Ok(());
    }
    Err(Failure::Failed(
        "logins are refused, but not everyone is known to be saved; see `admin players`".to_owned(),
    ))
}
