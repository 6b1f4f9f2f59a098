//! Parties and copies: what players ask for, and the witness of it.

use std::{collections::BTreeSet, time::Duration};

use waystone_game::sheet;
use waystone_proto::{
    CharacterId, CopyId, ZoneId,
    limits::TICKET_LIFE,
    v1::{ChangeGroup, GroupAction},
};
use waystone_records::{Claimed, Issue, Transact};
use waystone_session::{Ask, Group, GroupAsk, Scene};

use crate::{
    content::{DUNGEON, DUNGEON_BOSS, name_of},
    model::Database,
    run::{CHARACTERS, Sim},
};

/// What one seed does about parties.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Parties {
    None,
    /// Three are a party throughout, and no fault gives them a reason to be apart.
    Steady,
    /// They start the same, and then come and go.
    Changing,
}

/// The copies whose boss each character has been paid for.
pub(crate) type Paid = BTreeSet<(CharacterId, CopyId)>;

pub(crate) fn any_request(sim: &Sim) -> Ask {
    let name = name_of(CharacterId(sim.below(CHARACTERS) as i64));
    let ask = match sim.below(if sim.parties == Parties::Steady { 2 } else { 12 }) {
        0 => return Ask::Tell { to: name, text: sim.next_number().to_string() },
        1 => GroupAsk::Say(sim.next_number().to_string()),
        2..5 => GroupAsk::Invite(name),
        5..9 => GroupAsk::Accept(String::new()),
        9 => GroupAsk::Leave,
        10 => GroupAsk::Kick(name),
        _ => GroupAsk::Promote(name),
    };
    Ask::Group(Group::Party, ask)
}

/// Of all but the last character. Only those who are online can be invited, so each gets a ticket
/// that has run out by the time that they log in.
pub(crate) fn form(database: &mut Database) {
    let (leader, guests) = (CharacterId(0), (1..CHARACTERS as i64 - 1).map(CharacterId));
    for guest in guests {
        let issue = |life| Issue {
            character: guest,
            epoch: 0,
            login: 0,
            ticket_hash: [0; 32],
            zone: "nowhere".into(),
            life,
        };
        database.issue(&issue(TICKET_LIFE));
        for (actor, action, name) in [
            (leader, GroupAction::Invite, name_of(guest)),
            (guest, GroupAction::Accept, String::new()),
        ] {
            let request = ChangeGroup { action: action.into(), name, ..ChangeGroup::default() };
            database.change_party(actor, &request).expect("both are free");
        }
        database.issue(&issue(Duration::ZERO));
    }
}

impl Sim {
    pub(crate) fn witness_arrival(&self, zone: &ZoneId, character: CharacterId, claimed: &Claimed) {
        let database = self.database.borrow();
        let company = database.company(character, &database.row(character).land);
        let others = company.members.iter().filter(|(member, _)| *member != character);
        for theirs in others.filter_map(|(_, zone)| zone.as_ref()) {
            self.count("arrivals beside a companion");
            self.require(theirs == zone || self.parties != Parties::Steady, || {
                format!("{character:?} was split from its party, in {zone} and not {theirs}")
            });
        }
        if claimed.copy.id != CopyId::OPEN {
            self.count("copies entered");
            claimed
                .copy
                .milestones
                .iter()
                .for_each(|_| self.count("copies entered with their boss dead"));
        }
    }

    /// After a try at a transaction that SQL has not refused.
    pub(crate) fn witness_milestone(&self, write: &Transact) {
        let Some((copy, _)) = write.transaction.milestone().filter(|(copy, _)| *copy == write.copy)
        else {
            return;
        };
        let (character, paid) = (write.lead(), &mut *self.paid.borrow_mut());
        if paid.insert((character, copy)) {
            self.count("dungeon bosses paid for");
        }
        let kills = self
            .database
            .borrow()
            .row(character)
            .belongings
            .sheet
            .get(&sheet::kills_of(DUNGEON_BOSS));
        let copies = paid.iter().filter(|(whose, _)| *whose == character).count();
        self.require(kills == copies as i64, || {
            format!("{character:?} was paid twice in one copy")
        });
    }

    /// What is not yet as it should be for one who is in play in `copy`.
    pub(crate) fn party_symptom(
        &self,
        character: CharacterId,
        scene: &Scene,
        copy: CopyId,
    ) -> Option<&'static str> {
        let database = self.database.borrow();
        let land = &database.row(character).land;
        let company = database.company(character, land);
        let stored = company.members.iter().map(|(member, _)| name_of(*member));
        let zones: BTreeSet<_> =
            company.members.iter().filter_map(|(_, zone)| zone.as_ref()).collect();
        if !stored.eq(scene.groups.party().iter().map(|member| member.name.clone())) {
            Some("sees a party that is not the stored one")
        } else if zones.len() > 1 {
            Some("is apart from its party")
        } else if land == DUNGEON && company.place.and_then(|place| place.copy) != Some(copy) {
            Some("is in a copy that is not its own")
        } else {
            None
        }
    }
}
