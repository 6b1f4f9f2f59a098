//! All that a player can ask a zone for.

use waystone_game::{Appearance, chat::check_line, objects::Destination};
use waystone_proto::{
    ItemId, ObjectId, QuestId, SkillId, UnitId,
    v1::{
        Abandon, Accept, Agree, AskDuel, AskTrade, Befriend, Buy, BuyBack, CancelTrade, Cast,
        Channel, ChooseLooks, Craft, Denial, Finish, Follow, Gather, Learn, OfferGold, OfferObject,
        Pull, Rank, Refresh, Say, Sell, SetBar, Sort, Talk, Travel, Use, Who, request::Kind,
    },
};

use super::{Group, GroupAsk};

/// Longer than any name, and short enough that no request outgrows a message.
pub(super) const MAX_NAME_BYTES: usize = 128;

#[derive(Debug, Clone, PartialEq)]
pub enum Ask {
    /// Take, drop, put, equip or split. With no count, the whole stack.
    Move {
        object: ObjectId,
        count: Option<u32>,
        to: Destination,
    },
    Use(ObjectId),
    /// [`Session::cast`] asks this, and also shows it at once.
    Cast {
        skill: SkillId,
        target: Option<UnitId>,
    },
    Learn(SkillId),
    ChooseLooks(Appearance),
    /// From slot 0.
    SetBar {
        slot: usize,
        skill: SkillId,
    },
    Say(String),
    Shout(String),
    Tell {
        to: String,
        text: String,
    },
    Who,
    Group(Group, GroupAsk),
    /// They are friends once each has asked.
    Befriend(String),
    /// Also declines a request, or takes one back.
    Unfriend(String),
    /// Brings who is online up to date, and has the zone read the list of the ignored again.
    Refresh,
    /// Move to the layer that a player in this land is in.
    Join(String),
    /// With words, a storyteller makes a story of them.
    Talk {
        npc: String,
        words: String,
    },
    Accept(QuestId),
    /// With which of its choices, from 0.
    Finish {
        quest: QuestId,
        choice: u32,
    },
    Abandon(QuestId),
    /// To the waystone of this name.
    Travel(String),
    /// They are in the scene when the answer comes.
    Rankings,
    Buy {
        item: ItemId,
        count: u32,
    },
    Sell {
        object: ObjectId,
        count: Option<u32>,
    },
    BuyBack(ObjectId),
    Craft {
        recipe: String,
        count: u32,
    },
    /// At the land's node of this number.
    Gather(usize),
    /// The lever of the door of this number.
    Pull(usize),
    Sort {
        bank: bool,
    },
    /// With the player of this name. It opens when they have asked too.
    Trade(String),
    /// A count of 0 takes it back.
    Offer {
        object: ObjectId,
        count: Option<u32>,
    },
    OfferGold(u64),
    /// To the revision that the player was shown.
    Agree(u32),
    CancelTrade,
    /// With the player of this name. It begins when they have asked too.
    Duel(String),
    /// Declines or takes back a request, or gives up a duel.
    YieldDuel,
}

impl Ask {
    pub(super) fn into_kind(self) -> Result<Kind, Denial> {
        let say = |channel: Channel, to, text: &str| {
            Ok(Kind::Say(Say { channel: channel.into(), to, text: check_line(text)?.to_owned() }))
        };
        match self {
            Self::Move { object, count, to } => Ok(Kind::Move(to.request(object, count))),
            Self::Use(object) => Ok(Kind::Use(Use { object: object.0 })),
            Self::Cast { skill, target } => {
                Ok(Kind::Cast(Cast { skill: skill.0, target: target.map_or(0, |it| it.0) }))
            }
            Self::ChooseLooks(looks) => Ok(Kind::ChooseLooks(ChooseLooks { looks: looks.pack() })),
            Self::Learn(skill) => Ok(Kind::Learn(Learn { skill: skill.0 })),
            Self::SetBar { slot, skill } => {
                let slot = slot.try_into().map_err(|_| Denial::BadSlot)?;
                Ok(Kind::SetBar(SetBar { slot, skill: skill.0 }))
            }
            Self::Say(text) => say(Channel::Nearby, String::new(), &text),
            Self::Shout(text) => say(Channel::World, String::new(), &text),
            Self::Tell { to, .. } if to.len() > MAX_NAME_BYTES => Err(Denial::NotOnline),
            Self::Tell { to, text } => say(Channel::Private, to, &text),
            Self::Join(name) if name.len() > MAX_NAME_BYTES => Err(Denial::NotOnline),
            Self::Join(name) => Ok(Kind::Follow(Follow { name })),
            Self::Who => Ok(Kind::Who(Who {})),
            Self::Group(group, ask) => ask.into_kind(group),
            Self::Befriend(name) | Self::Unfriend(name) if name.len() > MAX_NAME_BYTES => {
                Err(Denial::NoSuchPlayer)
            }
            Self::Befriend(name) => Ok(Kind::Befriend(Befriend { name, undo: false })),
            Self::Unfriend(name) => Ok(Kind::Befriend(Befriend { name, undo: true })),
            Self::Refresh => Ok(Kind::Refresh(Refresh {})),
            Self::Accept(quest) => Ok(Kind::Accept(Accept { quest: quest.0 })),
            Self::Finish { quest, choice } => Ok(Kind::Finish(Finish { quest: quest.0, choice })),
            Self::Abandon(quest) => Ok(Kind::Abandon(Abandon { quest: quest.0 })),
            Self::Travel(name) if name.len() > MAX_NAME_BYTES => Err(Denial::NotFound),
            Self::Travel(waystone) => Ok(Kind::Travel(Travel { waystone })),
            Self::Rankings => Ok(Kind::Rank(Rank {})),
            Self::Buy { item, count } => Ok(Kind::Buy(Buy { item: item.0, count })),
            Self::Sell { object, count } => Ok(Kind::Sell(Sell { object: object.0, count })),
            Self::BuyBack(object) => Ok(Kind::BuyBack(BuyBack { object: object.0 })),
            Self::Craft { recipe, .. } if recipe.len() > MAX_NAME_BYTES => {
                Err(Denial::NoSuchRecipe)
            }
            Self::Craft { recipe, count } => Ok(Kind::Craft(Craft { recipe, count })),
            Self::Gather(node) => {
                Ok(Kind::Gather(Gather { node: node.try_into().map_err(|_| Denial::Gone)? }))
            }
            Self::Pull(lever) => {
                Ok(Kind::Pull(Pull { lever: lever.try_into().map_err(|_| Denial::NoSuchLever)? }))
            }
            Self::Sort { bank } => Ok(Kind::Sort(Sort { bank })),
            Self::Trade(name) if name.len() > MAX_NAME_BYTES => Err(Denial::NobodyNear),
            Self::Trade(name) => Ok(Kind::AskTrade(AskTrade { name })),
            Self::Offer { object, count } => {
                Ok(Kind::OfferObject(OfferObject { object: object.0, count }))
            }
            Self::OfferGold(gold) => Ok(Kind::OfferGold(OfferGold { gold })),
            Self::Duel(name) if name.is_empty() || name.len() > MAX_NAME_BYTES => {
                Err(Denial::NobodyToDuel)
            }
            Self::Duel(name) => Ok(Kind::AskDuel(AskDuel { name })),
            Self::YieldDuel => Ok(Kind::AskDuel(AskDuel::default())),
            Self::Agree(revision) => Ok(Kind::Agree(Agree { revision })),
            Self::CancelTrade => Ok(Kind::CancelTrade(CancelTrade {})),
            Self::Talk { npc, .. } if npc.len() > MAX_NAME_BYTES => Err(Denial::NoSuchNpc),
            Self::Talk { npc, words } => match check_line(&words) {
                Ok(words) => Ok(Kind::Talk(Talk { npc, words: words.to_owned() })),
                Err(Denial::EmptyLine) => Ok(Kind::Talk(Talk { npc, words: String::new() })),
                Err(denial) => Err(denial),
            },
        }
    }
}
