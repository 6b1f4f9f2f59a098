//! What a party's members see of each other. Each zone tells the zones of the others how its own
//! members are doing.

use std::{collections::BTreeSet, time::Duration};

use waystone_game::Unit;
use waystone_proto::{
    CharacterId, ZoneId, same_name,
    v1::{Companion, Condition, MemberRank, Party, to_client::Message},
};
use waystone_records::{Company, GroupRecord, Membership};

use super::Social;
use crate::{context::Context, realms::Realms};

const TELL_EVERY: Duration = Duration::from_millis(500);
/// Even if nothing has changed, as a notice may have been lost.
const RESTATE_EVERY: Duration = Duration::from_secs(5);

impl Social {
    pub(super) fn keep_parties_informed(&mut self, realms: &Realms, cx: &mut Context) {
        if !cx.every_but_early(TELL_EVERY, 1) {
            return;
        }
        let in_parties = self.members.iter().filter(|(_, member)| member.ties.party.is_some());
        let in_parties: Vec<_> = in_parties.map(|(character, _)| *character).collect();
        for &character in &in_parties {
            let now = condition(&realms[character]);
            if self.conditions.insert(character, now) != Some(now)
                || cx.every_but_early(RESTATE_EVERY, 1)
            {
                self.post_condition(character, now, cx);
            }
        }
        in_parties.into_iter().for_each(|character| self.show_party(character, cx));
    }

    /// Someone may have joined it, or come to a zone that has yet to hear of this member.
    pub(super) fn on_party_changed(
        &mut self,
        character: CharacterId,
        realms: &Realms,
        cx: &mut Context,
    ) {
        let now = condition(&realms[character]);
        self.conditions.insert(character, now);
        self.post_condition(character, now, cx);
        self.show_party(character, cx);
    }

    /// The character has come or gone.
    pub(super) fn tell_party_to_look(&mut self, character: CharacterId, cx: &Context) {
        let people =
            self.group(character, |ties| ties.party).into_iter().flat_map(GroupRecord::people);
        let others = people.filter(|person| person.character != character);
        let others: Vec<_> =
            others.filter_map(|it| Some((it.character, it.zone.clone()?))).collect();
        for (other, zone) in others {
            if zone == cx.config.id {
                self.look_again(other);
            } else {
                self.notices.to(zone).look_again.push(other.0);
            }
        }
    }

    pub(super) fn party_of(&self, character: CharacterId) -> Party {
        let companion = |Membership { person, rank, .. }: &Membership| {
            let zone = person.zone.as_ref();
            Companion {
                name: person.name.clone(),
                leader: *rank == MemberRank::Leader,
                land: zone.map(|_| person.land.clone()).unwrap_or_default(),
                zone: zone.map(ZoneId::to_string).unwrap_or_default(),
                condition: zone.and(self.conditions.get(&person.character)).copied(),
            }
        };
        let party = self.group(character, |ties| ties.party).into_iter();
        Party { members: party.flat_map(|party| &party.members).map(companion).collect() }
    }

    /// As placement would read it, for the land that the character is in.
    pub(super) fn company_of(&self, character: CharacterId, land: &str) -> Company {
        let people =
            self.group(character, |ties| ties.party).into_iter().flat_map(GroupRecord::people);
        let members =
            people.map(|it| (it.character, it.zone.clone().filter(|_| same_name(&it.land, land))));
        let place = self.members[&character].ties.place.clone();
        Company { place, members: members.collect(), ..Company::default() }
    }

    /// True also of one who is in no party.
    pub(super) fn leads(&self, character: CharacterId) -> bool {
        let mut members =
            self.group(character, |ties| ties.party).into_iter().flat_map(|it| &it.members);
        members
            .all(|member| member.rank != MemberRank::Leader || member.person.character == character)
    }

    fn post_condition(&mut self, character: CharacterId, condition: Condition, cx: &Context) {
        let people =
            self.group(character, |ties| ties.party).into_iter().flat_map(GroupRecord::people);
        let zones: BTreeSet<_> = people.filter_map(|person| person.zone.clone()).collect();
        for zone in zones.into_iter().filter(|zone| *zone != cx.config.id) {
            self.notices.to(zone).conditions.insert(character.0, condition);
        }
    }

    fn show_party(&mut self, character: CharacterId, cx: &mut Context) {
        let (party, shown) = (self.party_of(character), &mut self.members[&character].party_shown);
        if *shown != party {
            *shown = party.clone();
            cx.tell(character, Message::Party(party));
        }
    }
}

fn condition(unit: &Unit) -> Condition {
    let at = unit.body.position.round().as_ivec2();
    Condition {
        level: unit.level,
        health: unit.health,
        max_health: unit.max_health,
        x: at.x,
        z: at.y,
    }
}
