use std::fmt;

use crate::v1::{Denial, ShutReason};

impl std::error::Error for Denial {}

/// In words for the player.
impl fmt::Display for Denial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unspecified => "the server refused",
            Self::Gone => "that is not there, or not yours",
            Self::OutOfReach => "that is out of reach",
            Self::BagFull => "your bag is full",
            Self::ContainerFull => "there is no room in that",
            Self::GroundFull => "too much is lying about in this land already",
            Self::TooMuchLitter => "you have left too much lying in this land; pick some up",
            Self::InsideItself => "a container cannot go inside itself",
            Self::TooDeep => "containers cannot be nested that deep",
            Self::TooMany => "that would be too many things in one place",
            Self::BadCount => "the count must be from 1 to what is in the stack",
            Self::BadSlot => "there is no such slot, or it is taken",
            Self::NotAContainer => "that is not a container",
            Self::NotAWeapon => "that is not a weapon, or anything to wear",
            Self::Fixed => "that cannot be carried",
            Self::NoUse => "that cannot be used",
            Self::NotHeld => "you must be carrying that",
            Self::TooSoon => "it is too soon for that again",
            Self::Dead => "you are dead",
            Self::InAFight => "you cannot do that in a fight",
            Self::CannotSave => "the server cannot save just now, so nothing was moved",
            Self::Unsettled => {
                "the server cannot save just now; this will be tried again, and nothing is lost"
            }
            Self::TooFast => "that is too much at once; slow down",
            Self::EmptyLine => "there is nothing to say",
            Self::LongLine => "a line is at most 200 bytes",
            Self::Unprintable => "a line cannot hold control characters",
            Self::Muted => "an operator has muted you",
            Self::NotOnline => "nobody of that name is online in this world",
            Self::ChatDown => "chat beyond those nearby is unavailable just now",
            Self::NoSuchNpc => "nobody of that name is here to talk to",
            Self::LandDown => "that land has no server running",
            Self::LandFull => "that land is full",
            Self::NoStandby => "no server is free to open that land",
            Self::OtherLand => "they are in another land; go there first",
            Self::SameLayer => "you are in their layer already",
            Self::LayerFull => "that layer is full",
            Self::FullHealth => "your health is full already",
            Self::AlreadyThere => "you are already where that leads",
            Self::NotYours => "that is someone else's loot, for now",
            Self::NoSuchSkill => "there is no such skill",
            Self::NotLearnt => "you have not learnt that",
            Self::AlreadyLearnt => "you have learnt that already",
            Self::NotOnBar => "that is not on your bar",
            Self::NoTrainer => "no trainer is near enough",
            Self::LevelTooLow => "your level is too low for that",
            Self::NoGold => "you do not have enough gold",
            Self::NoEnergy => "you do not have enough energy",
            Self::NoTarget => "there is nobody to use that on",
            Self::TooFar => "too far away",
            Self::NeedsMelee => "that needs a melee weapon",
            Self::NeedsRanged => "that needs a ranged weapon",
            Self::NeedsOffHand => "that needs something in your off hand",
            Self::Stunned => "you are stunned",
            Self::NoSuchLooks => "those looks are not among the choices",
            Self::LooksChosen => "you have chosen your looks already",
            Self::HadToday => "you have had that reward today",
            Self::NoSuchQuest => "there is no such quest",
            Self::NotOffered => "that quest is not on offer to you",
            Self::NotOnQuest => "you are not on that quest",
            Self::QuestUnfinished => "that quest is not finished",
            Self::NoGiver => "the one to see about that quest is not near enough",
            Self::BadChoice => "that is not one of the rewards",
            Self::NoTrader => "no trader is near enough",
            Self::NotForSale => "that is not for sale here",
            Self::Worthless => "no trader will buy that",
            Self::Worn => "take that off first",
            Self::NotEmpty => "empty that first",
            Self::NoBanker => "no banker is near enough",
            Self::BankFull => "your bank is full",
            Self::NoSuchRecipe => "there is no such recipe",
            Self::LacksThings => "you are not carrying all that it needs",
            Self::NotRegrown => "you have had all that there is here, for now",
            Self::NoWaystone => "no waystone is near enough",
            Self::NotFound => "you have not found that waystone",
            Self::NobodyNear => "no player of that name is within 5 m",
            Self::Trading => "one of you is already trading",
            Self::NotTrading => "you are not in a trade",
            Self::OfferChanged => "the offer has changed; look at it again",
            Self::TradeSettling => "you have both agreed, and the trade is being saved",
            Self::NoRoomForTrade => "one of you has no room for it all",
            Self::BadAmount => "the count must be from 1 to 1000",
            Self::NobodyToDuel => "no other player of that name is within 10 m",
            Self::Duelling => "you cannot do that in a duel",
            Self::NotDuelling => "you are not in a duel, and nobody has asked for one",
            Self::TheyAreBusy => "they are fighting, dead or on the move",
            Self::NoRankings => "the rankings are unavailable just now",
            Self::NoSuchPlayer => "nobody of that name has played in this world",
            Self::Yourself => "you cannot do that to yourself",
            Self::NoParty => "you are not in a party",
            Self::NoGuild => "you are not in a guild",
            Self::InAParty => "you are in a party already; leave it first",
            Self::InAGuild => "you are in a guild already; leave it first",
            Self::TheyHaveAParty => "they are in a party already",
            Self::TheyHaveAGuild => "they are in a guild already",
            Self::PartyFull => "a party has at most 5 members",
            Self::GuildFull => "a guild has at most 200 members",
            Self::NotAMember => "they are not a member",
            Self::RankTooLow => "your rank does not allow that",
            Self::NoInvitation => "there is no such invitation; it may have expired",
            Self::TooManyInvitations => "too many invitations are waiting for an answer",
            Self::BadGuildName => "a guild's name is 3 to 24 letters, digits and spaces",
            Self::GuildNameTaken => "another guild has that name, or one that looks like it",
            Self::BadTag => "a tag is 2 to 4 letters or digits",
            Self::TooManyFriends => "one of you has 100 friends already",
            Self::NotAFriend => "they are not your friend",
            Self::GroupsDown => "parties, guilds and friends cannot be changed just now",
            Self::LeaderChoosesLayer => {
                "a party stays in one layer, which only its leader can change"
            }
            Self::YouIgnoreThem => "you are ignoring them",
            Self::LowestRank => "they have the lowest rank already",
            Self::OnTheMove => "that character is on the move",
            Self::LeverGuarded => "the lever will not move while its guardian lives",
            Self::AlreadyPulled => "that lever has been pulled already",
            Self::NoSuchLever => "there is no such lever here",
            Self::OutOfSight => "there is a wall in the way",
            Self::UnknownRequest => "this server does not know that request",
        })
    }
}

/// What follows "the gate is shut".
impl fmt::Display for ShutReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unspecified => f.write_str("try again later"),
            // The denial goes on to speak of objects.
            Self::CannotSave => f.write_str("the server cannot save just now"),
            reason => Denial::from(reason).fmt(f),
        }
    }
}

impl From<ShutReason> for Denial {
    fn from(reason: ShutReason) -> Self {
        match reason {
            ShutReason::Unspecified => Self::Unspecified,
            ShutReason::LandDown => Self::LandDown,
            ShutReason::LandFull => Self::LandFull,
            ShutReason::CannotSave => Self::CannotSave,
            ShutReason::NoStandby => Self::NoStandby,
        }
    }
}
