//! What the stores are asked and what they answer, as plain data. It has no I/O, so the zone's
//! machine, the gateway's routing and the simulator can use it without linking a database driver.

mod admission;
mod checkpoint;
mod contacts;
mod maps;
mod new_world;
mod places;
mod routing;
mod writes;

pub use admission::{Admission, Maintenance};
pub use checkpoint::{Basis, Checkpoint, Stamp, Unsettled};
pub use contacts::{
    Affected, ContactChange, Contacts, FRIEND_REQUEST_LIFE, GroupRecord, INVITATION_LIFE,
    MAX_INVITATIONS, Membership, PARTY_WAITS, Person, Ties,
};
pub use maps::{MapKeys, MapPart};
pub use new_world::{NewWorld, UnknownWorld};
pub use places::{COPY_GRACE, ChooseZone, Company, CopyRecord, PartyPlace, PlaceOwner};
pub use routing::{
    AccountId, Issue, Login, QUEUE_PLACE_LIFE, QueuePlace, Shut, Whereabouts, World,
};
pub use writes::{
    Claim, Claimed, LedgerLine, Participant, Release, Released, Save, Saved, Transact, Transacted,
    Trip,
};
