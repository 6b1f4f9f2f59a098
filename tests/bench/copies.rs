//! A dungeon's zone with no sockets, in virtual time, while lone players come and go.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rand::SeedableRng;
use waystone_game::{Content, Land};
use waystone_proto::{CharacterId, CopyId, PROTOCOL, Ticket, limits::TICK, v1::*};
use waystone_records::{Claimed, Contacts, CopyRecord, MapPart, PartyPlace, Released, Saved, Ties};
use waystone_zone::{Action, Config, ConnectionId, Event, Zone};

pub(crate) struct Dungeon {
    pub(crate) zone: Zone,
    visitors: i64,
    now: Instant,
}

impl Dungeon {
    pub(crate) fn new() -> Self {
        let land = Arc::new(Land::build(Content::built_in(), "Barrow", 0).unwrap());
        let config = Config {
            id: "barrow".into(),
            world: "Ember".into(),
            world_seed: 0,
            capacity: 1000,
            drain_deadline: Duration::ZERO,
            idle_limit: None,
            unix_time: Duration::ZERO,
        };
        let now = Instant::now();
        let zone = Zone::new(config, land, MapPart::default(), SeedableRng::seed_from_u64(1), now);
        Self { zone, visitors: 0, now }
    }

    /// Into a new copy, which has the character's id.
    pub(crate) fn enter(&mut self) -> ConnectionId {
        self.visitors += 1;
        let (character, link) = (CharacterId(self.visitors), ConnectionId(self.visitors as u64));
        let ticket = Ticket::new(character, [0; 24]);
        let hello = Hello {
            protocol: PROTOCOL,
            content_digest: self.zone.land().content.digest().to_vec(),
        };
        let join = Join { ticket: ticket.to_bytes(), ..Join::default() };
        self.zone.reserve(character, ticket.hash(), &[], None, self.now);
        self.handle(Event::Connected(link));
        for message in [
            to_zone::Message::Hello(hello),
            to_zone::Message::Join(join),
            to_zone::Message::Ready(Ready {}),
        ] {
            self.handle(Event::Message(link, message));
        }
        link
    }

    pub(crate) fn leave(&mut self, link: ConnectionId) {
        self.handle(Event::Message(link, to_zone::Message::Leave(Leave {})));
    }

    /// Gives the time that it took.
    pub(crate) fn tick(&mut self) -> Duration {
        self.now += TICK;
        let started = Instant::now();
        self.zone.tick(self.now, Duration::ZERO);
        let took = started.elapsed();
        self.carry_out();
        took
    }

    fn handle(&mut self, event: Event) {
        self.zone.handle(event, self.now);
        self.carry_out();
    }

    /// The stores answer at once.
    fn carry_out(&mut self) {
        while let Some(action) = self.zone.poll_action() {
            let answer = match action {
                Action::Claim(claim, _) => {
                    let claimed = Claimed {
                        epoch: 1,
                        name: format!("visitor{}", claim.character.0),
                        contacts: own_copies(&[claim.character]).into(),
                        copy: CopyRecord { id: CopyId(claim.character.0), milestones: Vec::new() },
                        ..Claimed::default()
                    };
                    Event::Claimed(claim.character, Ok(Some(claimed)))
                }
                Action::ReadContacts(characters) => {
                    Event::ContactsRead(Ok(own_copies(&characters)))
                }
                Action::Release(release) => Event::Released(release.character, Ok(Released::Done)),
                Action::Save(batch) => Event::Saved(
                    batch.iter().map(|save| save.character).collect(),
                    Ok(Saved::default()),
                ),
                Action::ReadMap(copy, _) => Event::MapRead(copy, Ok(MapPart::default())),
                Action::Checkpoint(_) => Event::Checkpointed(Ok(())),
                Action::ReadNotices { .. } => Event::NoticesRead(Ok(Vec::new())),
                Action::ReadInboxes(inboxes) => {
                    Event::InboxesRead(vec![Ok(Vec::new()); inboxes.len()])
                }
                Action::PutPresence { .. } => Event::PresencePut,
                _ => continue,
            };
            self.zone.handle(answer, self.now);
        }
    }
}

fn own_copies(characters: &[CharacterId]) -> Contacts {
    let ties = |character: &CharacterId| {
        let (zone, copy) = ("barrow".into(), Some(CopyId(character.0)));
        let place = PartyPlace { zone, copy, lapses_ms: 0, time_left: Duration::MAX };
        (*character, Ties { place: Some(place), ..Ties::default() })
    };
    Contacts { ties: characters.iter().map(ties).collect(), ..Contacts::default() }
}
