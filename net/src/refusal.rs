//! A gateway's refusal as a gRPC status, and back.

use tonic::{Code, Status, metadata::MetadataValue};
use waystone_proto::{Refused, v1::Refusal};

pub fn to_status(refused: Refused) -> Status {
    let code = match refused.kind {
        _ if refused.is_not_found => Code::NotFound,
        Refusal::Unspecified => Code::Unknown,
        Refusal::Incompatible => Code::FailedPrecondition,
        Refusal::BadName | Refusal::BadPassword => Code::InvalidArgument,
        Refusal::NameTaken => Code::AlreadyExists,
        Refusal::WrongLogin | Refusal::SessionEnded => Code::Unauthenticated,
        Refusal::Replaced => Code::Aborted,
        Refusal::Banned | Refusal::RegistrationClosed | Refusal::BadInvitation => {
            Code::PermissionDenied
        }
        Refusal::Busy | Refusal::LandFull => Code::ResourceExhausted,
        Refusal::WorldDown | Refusal::LandDown | Refusal::DatabaseDown | Refusal::Maintenance => {
            Code::Unavailable
        }
    };
    let mut status = Status::new(code, refused.message);
    let name = MetadataValue::from_static(refused.kind.as_str_name());
    status.metadata_mut().insert(Refused::KIND_KEY, name);
    if let Some(position) = refused.position {
        status.metadata_mut().insert(Refused::POSITION_KEY, position.into());
    }
    if refused.has_no_way_home {
        status
            .metadata_mut()
            .insert(Refused::FIRST_LAND_KEY, MetadataValue::from_static("unavailable"));
    }
    status
}

/// `None` if the status came from the network and not from a gateway.
pub fn from_status(status: &Status) -> Option<Refused> {
    let value = |key: &str| Some(status.metadata().get(key)?.to_str().ok()?.to_owned());
    Refused::from_metadata(status.message(), status.code() == Code::NotFound, value)
}
