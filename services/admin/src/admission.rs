//! Deciding who may register, and closing for maintenance.

use std::{
    fmt,
    time::{Duration, SystemTime},
};

use serde::Serialize;
use tokio::time::{Instant, sleep};
use waystone_game::chat::check_line;
use waystone_proto::v1::Registration;
use waystone_records::Maintenance;

use crate::{AdminError, StoreAdmin, show::moment};

const CODE_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Many times as long as zones take to read that maintenance has begun, and to save everyone.
const TIME_TO_EMPTY: Duration = Duration::from_secs(20);
const LOOK_AGAIN: Duration = Duration::from_millis(200);

#[derive(Debug, Serialize)]
pub struct Invitation {
    pub code: String,
    pub expires: String,
}

#[derive(Debug, Serialize)]
pub struct MaintenanceState {
    /// `off`, `planned` or `on`.
    pub state: &'static str,
    pub starts: Option<String>,
    pub message: Option<String>,
    /// In the zones that answered.
    pub in_play: u32,
    /// They may have players too.
    pub silent_zones: Vec<String>,
}

impl StoreAdmin {
    pub async fn registration(&self) -> Result<Registration, AdminError> {
        Ok(self.database.admission().await?.registration)
    }

    pub async fn set_registration(&self, registration: Registration) -> Result<(), AdminError> {
        Ok(self.database.set_registration(registration).await?)
    }

    /// Only its hash is stored, so it cannot be shown again.
    pub async fn invite(&self) -> Result<Invitation, AdminError> {
        let (code, hash) = waystone_gateway::new_invitation_code();
        self.database.add_registration_code(&hash, CODE_LIFE).await?;
        let expires = humantime::format_rfc3339_seconds(SystemTime::now() + CODE_LIFE).to_string();
        Ok(Invitation { code, expires })
    }

    /// The servers do the rest, so it holds whether or not this process goes on.
    pub async fn plan_maintenance(
        &self,
        wait: Duration,
        message: Option<&str>,
    ) -> Result<(), AdminError> {
        let message = message.map(check_line).transpose()?.unwrap_or_default();
        Ok(self.database.plan_maintenance(wait, message).await?)
    }

    pub async fn end_maintenance(&self) -> Result<(), AdminError> {
        Ok(self.database.end_maintenance().await?)
    }

    pub async fn maintenance(&self) -> Result<MaintenanceState, AdminError> {
        let plan = self.database.admission().await?.maintenance;
        let zones = self.admin.peers(|_| true).await?;
        let statuses = futures_util::future::join_all(zones.iter().map(|zone| zone.status())).await;
        let silent = zones.iter().zip(&statuses).filter(|(_, status)| status.is_err());
        let time = |plan: &Maintenance| {
            humantime::format_rfc3339_seconds(moment(plan.starts_ms)).to_string()
        };
        Ok(MaintenanceState {
            state: plan
                .as_ref()
                .map_or("off", |plan| if plan.has_begun() { "on" } else { "planned" }),
            starts: plan.as_ref().map(time),
            message: plan.map(|plan| plan.message).filter(|message| !message.is_empty()),
            in_play: statuses.iter().flatten().map(|status| status.players).sum(),
            silent_zones: silent.map(|(zone, _)| zone.listing.id.to_string()).collect(),
        })
    }

    /// If maintenance has begun, waits a while for the zones to save everyone.
    pub async fn maintenance_once_settled(&self) -> Result<MaintenanceState, AdminError> {
        let give_up_at = Instant::now() + TIME_TO_EMPTY;
        loop {
            let now = self.maintenance().await?;
            if now.is_settled() || Instant::now() >= give_up_at {
                return Ok(now);
            }
            sleep(LOOK_AGAIN).await;
        }
    }
}

impl MaintenanceState {
    /// False while it has begun and someone may not be saved yet.
    pub fn is_settled(&self) -> bool {
        self.state != "on" || self.in_play == 0 && self.silent_zones.is_empty()
    }
}

impl fmt::Display for MaintenanceState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.state, &self.starts) {
            ("on", Some(starts)) => {
                write!(f, "Maintenance began at {starts}, and logins are refused.")
            }
            (_, Some(starts)) => {
                write!(f, "Maintenance begins at {starts}, and players are being warned.")
            }
            (_, None) => f.write_str("Maintenance is off."),
        }?;
        write!(f, " In play: {}.", self.in_play)?;
        self.message.iter().try_for_each(|message| write!(f, "\nThe message: {message}"))?;
        self.silent_zones.iter().try_for_each(|zone| write!(f, "\n{zone} did not answer."))
    }
}
