//! Who has asked whom for a duel, and what each duellist has been told. The realm has the rules.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use waystone_proto::{
    CharacterId, same_name,
    v1::{Denial, Duel, DuelState, UnitKind, to_client::Message},
};

use crate::{context::Context, realms::Realms};

const REQUEST_LIFE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(crate) struct Duels {
    /// By who asked. Each has one at a time.
    requests: BTreeMap<CharacterId, Request>,
    told: BTreeMap<CharacterId, DuelState>,
}

struct Request {
    of: CharacterId,
    lapses: Instant,
    /// It is never shown to them, and looks to its maker like any other that goes unanswered.
    is_ignored: bool,
}

impl Duels {
    /// `ignores` says whether a character ignores the player of a name.
    pub(crate) fn ask(
        &mut self,
        character: CharacterId,
        name: &str,
        ignores: impl Fn(CharacterId, &str) -> bool,
        realms: &mut Realms,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        let (realm, own) = realms.locate(character);
        let named =
            realm.units().find(|it| it.kind == UnitKind::Player && same_name(&it.name, name));
        let units = [own, named.ok_or(Denial::NobodyToDuel)?.id];
        realm.may_duel(units)?;
        let other = realms.character_of(units[1], character).ok_or(Denial::NobodyToDuel)?;
        if self.requests.get(&other).is_some_and(|it| it.of == character) {
            realms.locate(character).0.begin_duel(units)?;
            let pair = [character, other];
            self.requests.retain(|by, it| !(pair.contains(by) && pair.contains(&it.of)));
            self.withdraw(|by, it| pair.contains(&by) || pair.contains(&it.of), realms, cx);
            pair.into_iter().for_each(|it| self.show(it, realms, cx));
        } else {
            realms.locate(character).0.allow_line(own)?;
            self.withdraw(|by, it| by == character && it.of != other, realms, cx);
            let is_ignored = ignores(other, &realms[character].name);
            let request = Request { of: other, lapses: cx.now + REQUEST_LIFE, is_ignored };
            request.show(character, DuelState::Asked, realms, cx);
            self.requests.insert(character, request);
        }
        Ok(())
    }

    /// Declines or takes back any requests, and gives up any duel.
    pub(crate) fn decline(
        &mut self,
        character: CharacterId,
        realms: &mut Realms,
        cx: &mut Context,
    ) -> Result<(), Denial> {
        let (requests, is_duelling) = (self.requests.len(), realms[character].opponent().is_some());
        self.withdraw(|by, it| by == character || it.of == character && !it.is_ignored, realms, cx);
        if is_duelling {
            let (realm, unit) = realms.locate(character);
            realm.lose_duel(unit);
            self.show(character, realms, cx);
        }
        (is_duelling || self.requests.len() < requests).then_some(()).ok_or(Denial::NotDuelling)
    }

    /// A new connection is told of a duel that is under way.
    pub(crate) fn on_attached(
        &mut self,
        character: CharacterId,
        realms: &mut Realms,
        cx: &mut Context,
    ) {
        if realms[character].opponent().is_some() {
            self.told.remove(&character);
            self.show(character, realms, cx);
        }
    }

    /// While the character still has its body.
    pub(crate) fn remove(&mut self, character: CharacterId, realms: &Realms, cx: &mut Context) {
        self.withdraw(|by, it| [by, it.of].contains(&character), realms, cx);
        self.told.remove(&character);
    }

    pub(crate) fn tick(&mut self, realms: &mut Realms, cx: &mut Context) {
        let now = cx.now;
        self.withdraw(|_, it| it.lapses <= now, realms, cx);
        for character in self.told.keys().copied().collect::<Vec<_>>() {
            self.show(character, realms, cx);
        }
    }

    /// Tells a duellist of any change, until the duel is over.
    fn show(&mut self, character: CharacterId, realms: &mut Realms, cx: &mut Context) {
        let (realm, unit) = realms.locate(character);
        if let Some(duel) = realm.duel_of(unit)
            && self.told.insert(character, duel.state()) != Some(duel.state())
        {
            cx.tell(character, Message::Duel(duel));
        }
        if realm[unit].opponent().is_none() {
            self.told.remove(&character);
        }
    }

    fn withdraw(
        &mut self,
        is_over: impl Fn(CharacterId, &Request) -> bool,
        realms: &Realms,
        cx: &mut Context,
    ) {
        for (by, request) in self.requests.extract_if(.., |by, it| is_over(*by, it)) {
            request.show(by, DuelState::Cancelled, realms, cx);
        }
    }
}

impl Request {
    fn show(&self, by: CharacterId, state: DuelState, realms: &Realms, cx: &mut Context) {
        for (to, other) in [(by, self.of), (self.of, by)] {
            let (with, unit, they_asked) =
                (realms[other].name.clone(), realms[other].id.0, other == by);
            if !(they_asked && self.is_ignored) {
                let duel = Duel { state: state.into(), with, unit, they_asked, ..Duel::default() };
                cx.tell(to, Message::Duel(duel));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use waystone_game::Vec2;

    use super::*;
    use crate::{fixtures::*, signal::Signal};

    #[test]
    fn a_request_from_someone_who_is_ignored_is_not_shown_and_its_maker_cannot_tell() {
        let ((mut realms, mut cx), mut duels) = (meadows(), Duels::default());
        [ALICE, BOB].into_iter().for_each(|it| realms.add(it, &claimed(it, Vec2::ONE), &mut cx));
        duels
            .ask(ALICE, "player2", |by, name| (by, name) == (BOB, "player1"), &mut realms, &mut cx)
            .unwrap();
        assert_eq!(duels.decline(BOB, &mut realms, &mut cx), Err(Denial::NotDuelling));
        cx.now += REQUEST_LIFE;
        duels.tick(&mut realms, &mut cx);
        let told = take!(cx.signals, Signal::Tell(to, Message::Duel(it)) => (to, it.state()));
        assert_eq!(told, [(ALICE, DuelState::Asked), (ALICE, DuelState::Cancelled)]);
    }
}
