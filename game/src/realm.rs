//! One layer of a land, with everyone in it.

use std::{ops::Index, sync::Arc};

use rustc_hash::FxHashMap;
use waystone_proto::{
    Input, UnitId,
    snapshot::UnitState,
    v1::{CharacterState, OwnState, UnitKind},
};

use crate::{Body, Land};

pub struct Unit {
    pub id: UnitId,
    pub kind: UnitKind,
    pub name: String,
    pub body: Body,
}

impl Unit {
    /// What others see.
    pub fn state(&self) -> UnitState {
        let Body { position, yaw, motion } = self.body;
        UnitState { id: self.id, x: position.x, z: position.y, yaw, motion }
    }

    /// What its own client is told.
    pub fn own_state(&self) -> OwnState {
        self.body.own_state()
    }

    /// What is saved.
    pub fn saved_state(&self) -> CharacterState {
        CharacterState { place: Some(self.body.place()) }
    }
}

pub struct Realm {
    land: Arc<Land>,
    units: FxHashMap<UnitId, Unit>,
    last_id: u32,
}

impl Realm {
    pub fn new(land: Arc<Land>) -> Self {
        Self { land, units: FxHashMap::default(), last_id: 0 }
    }

    pub fn land(&self) -> &Arc<Land> {
        &self.land
    }

    /// A new character starts in the middle, as does one whose spot the content has since changed.
    pub fn add_player(&mut self, name: String, saved: &CharacterState) -> UnitId {
        let body = saved.place.map(Body::at).filter(|body| self.land.is_walkable(body.position));
        self.last_id += 1;
        let id = UnitId(self.last_id);
        let unit = Unit { id, kind: UnitKind::Player, name, body: body.unwrap_or(Body::START) };
        self.units.insert(id, unit);
        id
    }

    pub fn remove(&mut self, id: UnitId) {
        self.units.remove(&id);
    }

    /// One tick of one player's input.
    pub fn step(&mut self, id: UnitId, input: Input) {
        if let Some(unit) = self.units.get_mut(&id) {
            unit.body.step(input, &self.land);
        }
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.units.values()
    }
}

impl Index<UnitId> for Realm {
    type Output = Unit;

    /// For ids that the caller itself keeps in the realm, never for one from a client.
    fn index(&self, id: UnitId) -> &Unit {
        &self.units[&id]
    }
}
