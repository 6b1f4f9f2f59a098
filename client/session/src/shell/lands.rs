//! Lands are built once, however many bots or trips need them.

use std::{collections::VecDeque, fmt::Display, sync::Arc};

use waystone_game::{Content, Land};
use waystone_proto::v1::Greeting;

use crate::printable;

const MAX_KEPT: usize = 8;

/// All that decides what a zone's land is like.
#[derive(Clone)]
pub struct Blueprint {
    pub content: Arc<Content>,
    name: String,
    world_seed: u64,
}

impl Blueprint {
    /// `offered` is the content whose digest was sent in the hello.
    pub fn of(offered: Arc<Content>, greeting: Greeting) -> Result<Self, String> {
        let content = match &greeting.content[..] {
            [] => offered,
            bytes => Arc::new(Content::decode(bytes).map_err(unusable)?),
        };
        Ok(Self { content, name: greeting.land, world_seed: greeting.world_seed })
    }

    /// This takes longer than a frame.
    pub fn build(self) -> Result<Arc<Land>, String> {
        let land = Land::build(self.content, &self.name, self.world_seed).map_err(unusable)?;
        land.survey_roads();
        Ok(Arc::new(land))
    }
}

fn unusable(cause: impl Display) -> String {
    printable(&format!("the zone's content is unusable: {cause}"))
}

/// Built lands with their world seeds, newest first.
#[derive(Default)]
pub struct Lands(VecDeque<(u64, Arc<Land>)>);

impl Lands {
    pub const fn new() -> Self {
        Self(VecDeque::new())
    }

    pub fn find(&self, wanted: &Blueprint) -> Option<Arc<Land>> {
        let (_, land) = self.0.iter().find(|(seed, land)| {
            *seed == wanted.world_seed
                && land.name() == wanted.name
                && land.content.digest() == wanted.content.digest()
        })?;
        Some(land.clone())
    }

    pub fn keep(&mut self, blueprint: &Blueprint, land: Arc<Land>) {
        self.0.push_front((blueprint.world_seed, land));
        self.0.truncate(MAX_KEPT);
    }
}
