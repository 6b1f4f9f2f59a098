//! The large panels. They share one place on the screen, so only one is open at a time.

use waystone_session::Scene;
use web_time::Instant;

use super::{
    FrameContext,
    bag::{Bag, Outlet},
    character::CharacterSheet,
    crafting::Crafting,
    map::{Overview, WorldMap},
    quests::{Agenda, QuestLog},
    rankings::Rankings,
    shop::Shop,
    skill_book::SkillBook,
    social::{Intent, SocialScreen},
    trade::TradeTable,
};
use crate::{settings::Action, stage::Actor};

pub(crate) enum Panel {
    Character(CharacterSheet),
    Skills(SkillBook),
    Quests(QuestLog),
    Crafting(Crafting),
    Map(WorldMap),
    Rankings(Rankings),
    Social(SocialScreen),
    Shop(Shop),
    Bank,
    Trade(TradeTable),
}

/// What one panel or another needs, besides the scene.
pub(crate) struct Surroundings<'a> {
    pub(crate) bag: &'a mut Bag,
    pub(crate) agenda: &'a mut Agenda,
    pub(crate) overview: &'a Overview,
    pub(crate) own: Actor<'a>,
    pub(crate) world: &'a str,
    pub(crate) ignored: &'a [String],
    pub(crate) intents: &'a mut Vec<Intent>,
    /// Set to a spot that the player wants to run to.
    pub(crate) destination: &'a mut Option<glam::Vec2>,
}

impl Panel {
    pub(crate) fn opened_by(action: Action) -> Option<Self> {
        Some(match action {
            Action::Character => Self::Character(CharacterSheet::default()),
            Action::Skills => Self::Skills(SkillBook::default()),
            Action::Quests => Self::Quests(QuestLog::default()),
            Action::Crafting => Self::Crafting(Crafting::default()),
            Action::Map => Self::Map(WorldMap::default()),
            Action::Rankings => Self::Rankings(Rankings::default()),
            Action::Social => Self::Social(SocialScreen::default()),
            _ => return None,
        })
    }

    pub(crate) fn outlet(&self) -> Option<Outlet> {
        match self {
            Self::Shop(_) => Some(Outlet::Shop),
            Self::Bank => Some(Outlet::Bank),
            Self::Trade(_) => Some(Outlet::Trade),
            _ => None,
        }
    }

    /// Returns whether it stays open.
    pub(crate) fn show(
        &mut self,
        cx: &mut FrameContext<'_>,
        scene: &Scene,
        Surroundings { bag, agenda, overview, own, world, ignored, intents, destination }: Surroundings<'_>,
        now: Instant,
    ) -> bool {
        match self {
            Self::Character(sheet) => sheet.show(cx, scene, own, bag, world),
            Self::Skills(book) => book.show(cx, scene),
            Self::Quests(log) => log.show(cx, scene, agenda, now),
            Self::Crafting(crafting) => crafting.show(cx, scene, now),
            Self::Map(map) => map.show(cx, scene, overview, destination),
            Self::Rankings(rankings) => rankings.show(cx.interface, scene),
            Self::Social(screen) => screen.show(cx, scene, ignored, intents),
            Self::Shop(shop) => shop.show(cx, scene),
            Self::Bank => bag.show_bank(cx, scene),
            Self::Trade(table) => table.show(cx, scene, now),
        }
    }
}
