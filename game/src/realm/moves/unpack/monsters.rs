//! A monster that arrives takes its twin's place, unless someone here would notice. It is then a guest.

use waystone_proto::{
    UnitId,
    limits::TICKS_PER_SECOND,
    same_name,
    v1::{UnitKind, fight},
};

use super::{MAX_OF_EACH, Reader, spot, ticks};
use crate::{
    Realm, Route, Unit,
    land::{Spawn, noise::Dice},
    realm::{
        abilities::Abilities,
        aggro::{Aggro, Approach},
        chase::Way,
        monsters::Doing,
        threat::{Entry, ThreatTable},
    },
};

/// A player who came this lately is probably a neighbour from the same zone, who went a moment ahead.
const NEWCOMER_TICKS: u32 = 10 * TICKS_PER_SECOND;
/// Far above any that content allows, and far enough below what overflows.
const LARGEST: u32 = 1 << 30;

impl Realm {
    /// Finds or makes a unit for each monster that can come.
    pub(super) fn place_monsters<'a>(
        &mut self,
        written: &'a [fight::Monster],
        reader: &mut Reader,
    ) -> Vec<(UnitId, &'a fight::Monster)> {
        let mut placed: Vec<(UnitId, &fight::Monster)> = Vec::new();
        let (given, copied): (Vec<_>, Vec<_>) =
            written.iter().partition(|monster| monster.is_given);
        for monster in given.into_iter().chain(copied).take(MAX_OF_EACH) {
            let is_spare = |id: &UnitId| placed.iter().all(|(taken, _)| taken != id);
            let twin = self.twin_of(monster).filter(|twin| self.gives_way(twin, monster));
            let twin = twin.map(|twin| twin.id).filter(is_spare);
            let Some(unit) = &monster.unit else {
                if let Some(id) = twin.filter(|_| reader.land.is_dungeon()) {
                    self.end_fight(id);
                    self.remove_monster(id);
                }
                continue;
            };
            if reader.arrived(unit.id).is_none()
                && reader.standing_room(unit.at).is_some()
                && let Some(id) = twin.or_else(|| self.admit_visitor(monster, unit.id, reader))
            {
                self.end_fight(id);
                reader.ids.insert(UnitId(unit.id), id);
                placed.push((id, monster));
            }
        }
        placed
    }

    fn twin_of(&self, monster: &fight::Monster) -> Option<&Unit> {
        let home = spot(monster.home).filter(|_| monster.master == 0)?;
        self.units
            .values()
            .find(|it| it.home == home && it.is_resident() && same_name(&it.name, &monster.name))
    }

    fn gives_way(&self, twin: &Unit, to: &fight::Monster) -> bool {
        // A copy of a living monster is only for looks, and must not undo what has happened here.
        let is_needed = to.is_given || to.health == 0;
        let is_local =
            |player: &Unit| !is_needed || self.tick - player.arrived_at >= NEWCOMER_TICKS;
        let near = self.near_players.within(twin.body.position, self.land.content.rules.sight);
        let mut near = near.filter_map(|(_, id)| self.units.get(id));
        let is_watched = near.any(|player| player.halted_at.is_none() && is_local(player));
        // A neighbour who came first may have woken it, which is not yet a fight of their own.
        let (is_whole, is_roused) =
            (twin.health == twin.max_health, twin.aggro.is_engaged() || twin.life().is_some());
        let is_free = if is_needed { is_whole || !is_roused } else { is_whole && !is_roused };
        is_free && !is_watched && twin.halted_at.is_none()
    }

    /// A helper comes if its master has. Any other needs to be in a fight, and not in a dungeon,
    /// which has no room for two of a boss.
    fn admit_visitor(
        &mut self,
        monster: &fight::Monster,
        old_id: u32,
        reader: &Reader,
    ) -> Option<UnitId> {
        let creature = reader
            .land
            .content
            .bestiary
            .named(&monster.name)
            .filter(|it| it.kind == UnitKind::Monster)?;
        let spawn = Spawn::alone(creature, reader.standing_room(monster.home)?);
        let is_master =
            |id: &UnitId| self.units[id].creature.is_some() && self.units[id].master.is_none();
        let master = reader.arrived(monster.master).filter(is_master);
        let has_foes = monster.threat.as_ref().is_some_and(|threat| !threat.foes.is_empty());
        let is_guest = monster.master == 0 && has_foes && !reader.land.is_dungeon();
        (monster.is_given && (is_guest || master.is_some())).then(|| {
            let id = self.spawn_as(self.visitor_id(old_id), spawn, Dice::default());
            self.with(id, |unit| (unit.master, unit.is_guest) = (master, is_guest));
            id
        })
    }

    pub(super) fn restore_monster(
        &mut self,
        id: UnitId,
        written: &fight::Monster,
        reader: &Reader,
    ) {
        let mind = self.minds.iter_mut().find(|mind| mind.unit == id);
        let (Some(mind), Some(unit), Some(body)) = (mind, self.units.get_mut(&id), &written.unit)
        else {
            return;
        };
        let creature = &mind.spawn.creature;
        unit.start_afresh();
        // If the content has changed its health, it keeps the share that it had lost.
        if unit.is_boss() && written.base_health == creature.health {
            unit.max_health =
                written.max_health.clamp(creature.health, creature.health.max(LARGEST));
        }
        if unit.kind == UnitKind::Monster {
            let share = |full: u32| {
                (u64::from(written.health) * u64::from(full))
                    .div_ceil(written.max_health.max(1).into())
            };
            unit.health = share(unit.max_health).min(unit.max_health.into()) as u32;
        }
        let mut abilities = written.abilities.clone().unwrap_or_default();
        abilities.entries.values_mut().for_each(|number| *number = (*number).min(LARGEST.into()));
        unit.abilities = Abilities::load(&abilities);
        unit.restore(body, reader);
        (unit.dice, unit.life) = (Dice(written.dice), written.life);
        if unit.health == 0 {
            let longest = creature.respawn_ticks.unwrap_or(reader.land.content.rules.death_ticks);
            unit.dead_ticks = written.dead_ticks.min(longest);
        } else {
            unit.phase = (written.phase as usize).min(creature.phases.len() - 1);
            unit.last_chance = written.last_chance.map(|moment| reader.past(moment));
            unit.last_hit = reader.past(written.last_hit);
            unit.threat = written.threat.as_ref().map(|it| threat(it, reader)).unwrap_or_default();
            unit.aggro = match written
                .aggro
                .filter(|_| unit.kind == UnitKind::Monster && unit.fights_back())
            {
                Some(fight::monster::Aggro::Engaged(it)) => Aggro::Engaged(approach(it)),
                Some(fight::monster::Aggro::Returning(it)) => Aggro::Returning(approach(it)),
                None => Aggro::Calm,
            };
        }
        mind.way = written.way.as_ref().map(|it| way(it, reader)).unwrap_or_default();
        mind.doing = match (written.idle_ticks.map(ticks), spot(written.strolling_to)) {
            (Some(ticks), Some(to)) => Doing::Strolling { to, ticks },
            (Some(ticks), None) => Doing::Resting { ticks },
            (None, _) => Doing::Hunting,
        };
        if unit.aggro.is_engaged() {
            self.engaged.insert(id);
        }
    }
}

fn threat(written: &fight::Threat, reader: &Reader) -> ThreatTable {
    let mut table = ThreatTable::default();
    for foe in written.foes.iter().take(MAX_OF_EACH) {
        let Some(player) = reader.player(foe.player) else { continue };
        let [dealt, taken] = [foe.dealt, foe.taken].map(|damage| damage.min(u32::MAX.into()));
        let threat = if (0.0..f32::MAX / 4.0).contains(&foe.threat) { foe.threat } else { 0.0 };
        let (last_blow, passed_over) =
            (reader.past(foe.last_blow), reader.moment(foe.passed_over_until));
        *table.entry(player) = Entry { player, threat, dealt, taken, last_blow, passed_over };
    }
    let help = |it: &fight::Help| reader.player(it.healer).zip(reader.player(it.healed));
    table.help = written.help.iter().filter_map(help).collect();
    table.taunt =
        reader.player(written.taunted_by).map(|by| (by, reader.moment(written.taunt_ends)));
    table
}

fn approach(written: fight::Approach) -> Approach {
    let nearest_m = if written.nearest_m >= 0.0 { written.nearest_m } else { f32::INFINITY };
    Approach { nearest_m, stalled_ticks: ticks(written.stalled_ticks) }
}

fn way(written: &fight::Way, reader: &Reader) -> Way {
    let route = written.progress.map(approach).map(|progress| Route {
        waypoints: written
            .waypoints
            .iter()
            .take(MAX_OF_EACH)
            .filter_map(|at| spot(Some(*at)))
            .collect(),
        closest_yet: progress.nearest_m,
        ticks_without_gain: progress.stalled_ticks,
    });
    Way { prey: reader.player(written.prey), route, replan_at: reader.moment(written.replan_at) }
}
