//! Content: the files that a designer edits, checked and turned into types that can be trusted.

mod check;
mod dungeons;
mod effects;
mod files;
mod floor;
mod furnishings;
mod gear;
mod items;
mod landmarks;
mod lands;
mod looks;
mod monsters;
mod npcs;
mod outline;
mod problems;
mod prune;
mod quests;
mod recipes;
mod rules;
mod skills;
mod sources;
#[cfg(test)]
mod tests;
mod text;
mod weapons;

use std::sync::{Arc, LazyLock};

use prost::Message;
use waystone_proto::{
    Digest, ItemId, QuestId, content as schema, digest, limits::MAX_CONTENT_BYTES, same_name,
};

use check::{At, Flaws};
pub use dungeons::{Door, DungeonPlan, DungeonProp, Light, Pack};
pub(crate) use dungeons::{ENTRANCE_M, outside};
pub use effects::{Effect, EffectId};
pub use files::{FILES, File};
pub use floor::{Face, Floor, TILE_M, Tile};
pub use furnishings::{ChestPlan, FortPlan, Furnishings};
pub use gear::{Gear, Rarity, Slot};
pub use items::{Item, ItemLook, Items, Loot, Potion};
pub(crate) use landmarks::MAX_LANDMARKS;
pub use landmarks::{LandmarkPlan, NodePlan};
pub use lands::{GatePlan, LandPlan, Population};
pub use looks::{Colour, Look};
pub use monsters::{Bestiary, Boss, Creature, Phase, Resistance};
pub use npcs::{Npc, Stories, Ware};
pub use problems::{Problem, Problems};
pub use quests::{Goal, Objective, Quest};
pub use recipes::Recipe;
pub use rules::Rules;
pub use skills::{Aim, Needs, Skill, SkillLook, Skills};
pub use sources::Source;
pub use weapons::{Blow, Damage, Lingering, Projectile, Weapon};

#[derive(Debug)]
pub struct Content {
    pub rules: Rules,
    pub items: Items,
    pub skills: Skills,
    pub bestiary: Bestiary,
    pub quests: Vec<Arc<Quest>>,
    pub recipes: Vec<Arc<Recipe>>,
    npcs: Vec<Arc<Npc>>,
    effects: Vec<Effect>,
    worlds: Vec<schema::World>,
    /// Never empty.
    lands: Vec<LandPlan>,
    /// As the files give it.
    source: Vec<u8>,
    encoded: Vec<u8>,
    digest: Digest,
}

impl Content {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Content>> = LazyLock::new(|| {
            Arc::new(Content::load(&[]).unwrap_or_else(|problems| panic!("{problems}")))
        });
        BUILT_IN.clone()
    }

    /// Each of `overrides` (name, bytes) replaces the built-in file of its name. If they include
    /// every kind of file that release 0.1.0 had, no built-in file is used, and any later kind that
    /// they lack is empty.
    pub fn load(overrides: &[(String, Vec<u8>)]) -> Result<Self, Problems> {
        files::load(overrides)
    }

    /// Content as a zone sent it, which gets the same checks as files do.
    pub fn decode(bytes: &[u8]) -> Result<Self, Problems> {
        if bytes.len() > MAX_CONTENT_BYTES {
            return Err(Problems::whole(format!("it is over {MAX_CONTENT_BYTES} bytes")));
        }
        let raw = schema::Content::decode(bytes).map_err(|e| Problems::whole(e.to_string()))?;
        let flaws = Flaws::default();
        let content = Self::check(raw, &flaws);
        Problems(flaws.into_iter().map(|flaw| flaw.without_line()).collect()).or(content)
    }

    /// The result is valid only if no flaw was recorded.
    fn check(raw: schema::Content, flaws: &Flaws) -> Self {
        let (source, encoded) = (raw.encode_to_vec(), for_clients(raw.clone()).encode_to_vec());
        let file = |name| At::file(name, flaws);
        let rules = Rules::check(raw.rules.unwrap_or_default(), &file("rules"));
        let looks = looks::check(&raw.looks.unwrap_or_default(), &file("looks"));
        let effects = effects::check(&raw.effects.unwrap_or_default(), &file("effects"));
        let items = Items::check(&raw.items.unwrap_or_default(), &effects, &file("items"));
        let monsters = raw.monsters.unwrap_or_default();
        let skills =
            Skills::check(&raw.skills.unwrap_or_default(), &monsters.monster, &file("skills"));
        let bestiary = Bestiary::check(&monsters, &items, &skills, &file("monsters"));
        let npcs = npcs::check(&raw.npcs.unwrap_or_default(), &items, &file("npcs"));
        let lands = raw.lands.unwrap_or_default().land;
        let known = lands::Known {
            looks: &looks,
            items: &items,
            bestiary: &bestiary,
            npcs: &npcs,
            lands: &lands,
        };
        let mut content = Self {
            worlds: lands::check_worlds(raw.worlds.unwrap_or_default(), &file("worlds")),
            lands: lands::check(&known, &file("lands")),
            rules,
            items,
            skills,
            bestiary,
            npcs,
            effects,
            digest: digest(&encoded),
            source,
            encoded,
            quests: Vec::new(),
            recipes: Vec::new(),
        };
        // These lean on every other file, so one flaw there would show as dozens here.
        if flaws.is_empty() {
            let recipes = raw.recipes.unwrap_or_default();
            content.recipes = recipes::check(&recipes, &content, &file("recipes"));
            recipes::check_sources(&recipes, &content, &file("recipes"));
            content.quests =
                quests::check(&raw.quests.unwrap_or_default(), &content, &file("quests"));
        }
        content
    }

    /// As a zone sends it to clients.
    pub fn encoded(&self) -> &[u8] {
        &self.encoded
    }

    /// Of [`Self::encoded`], so the same for files that differ only in comments, layout or encoding.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The same, but of everything, including what clients are not sent.
    pub fn source_digest(&self) -> Digest {
        digest(&self.source)
    }

    /// Each file's name and its text in normal form.
    pub fn normal_form(&self) -> Vec<(String, String)> {
        files::normal_form(&self.source)
    }

    pub fn effect(&self, id: EffectId) -> Option<&Effect> {
        self.effects.iter().find(|effect| effect.id == id)
    }

    pub fn npc(&self, name: &str) -> Option<&Arc<Npc>> {
        self.npcs.iter().find(|npc| same_name(&npc.name, name))
    }

    pub fn quest(&self, id: QuestId) -> Option<&Arc<Quest>> {
        self.quests.iter().find(|quest| quest.id == id)
    }

    pub fn recipe(&self, name: &str) -> Option<&Arc<Recipe>> {
        self.recipes.iter().find(|recipe| same_name(&recipe.name, name))
    }

    pub fn recipe_for(&self, item: ItemId) -> Option<&Arc<Recipe>> {
        self.recipes.iter().find(|recipe| recipe.makes.item == item)
    }

    pub fn lands(&self) -> &[LandPlan] {
        &self.lands
    }

    pub fn land(&self, name: &str) -> Result<&LandPlan, UnknownLand> {
        self.lands.iter().find(|land| same_name(&land.name, name)).ok_or_else(|| UnknownLand {
            name: name.to_owned(),
            known: self.lands.iter().map(|land| land.name.clone()).collect(),
        })
    }

    /// A world's name as the content spells it, and the seed that it is first made with. A world
    /// that the content does not list gets a seed from its name.
    pub fn world(&self, name: &str) -> Result<(String, u64), BadName> {
        if let Some(world) = self.worlds.iter().find(|world| same_name(&world.name, name)) {
            return Ok((world.name.clone(), world.seed));
        }
        let name = name.trim();
        check::name(name)?;
        let [a, b, c, d, ..] = digest(name.to_lowercase().as_bytes());
        Ok((name.to_owned(), u32::from_be_bytes([a, b, c, d]).into()))
    }

    pub fn lists_world(&self, name: &str) -> bool {
        self.worlds.iter().any(|world| same_name(&world.name, name))
    }

    /// The next land on the shortest way by gates from one land to another.
    pub fn next_land(&self, from: &str, to: &str) -> Option<&str> {
        let (from, to) = (self.land(from).ok()?, self.land(to).ok()?);
        let onward = |name: &&str| self.land(name).into_iter().flat_map(LandPlan::neighbours);
        let way = pathfinding::prelude::bfs(&from.name.as_str(), onward, |name| *name == to.name)?;
        way.get(1).copied()
    }
}

/// A client checks the content that it is sent against its own release's limits, and refuses it all
/// if one number is over. So a limit that has been raised must not show in what is sent.
fn for_clients(mut content: schema::Content) -> schema::Content {
    // Clients learn a monster's health when they see it.
    for monster in content.monsters.iter_mut().flat_map(|file| &mut file.monster) {
        monster.health = monster.health.min(60_000);
    }
    // What is worn needs no length.
    let items = content.items.iter_mut().flat_map(|file| &mut file.item);
    for look in items.filter_map(|item| item.look.as_mut()) {
        look.length = look.length.max(0.05);
    }
    content.npcs.iter_mut().flat_map(|file| &mut file.npc).for_each(npcs::prepare_for_clients);
    content
}

#[derive(Debug, thiserror::Error)]
#[error("there is no land called {name:?}; the lands are {}", known.join(", "))]
pub struct UnknownLand {
    name: String,
    known: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} cannot be a name: use 1 to 32 letters, digits, inner spaces, hyphens or apostrophes"
)]
pub struct BadName(String);
