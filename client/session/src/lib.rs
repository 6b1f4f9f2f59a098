//! The headless client. The window, the console and the bots all play through it, so a bot is a
//! real client.
//!
//! A [`Session`] makes every decision and has no socket or clock of its own. `waystone-native` runs
//! one over real sockets, `waystone-browser` in a page, and the simulator runs one in virtual time.

mod chat_command;
mod error;
pub mod machine;
mod scene;
pub mod shell;

pub use chat_command::{BadChatCommand, ChatCommand, Listing};
pub use error::GatewayError;
pub use machine::{
    Ask, AskError, Combat, Ending, Group, GroupAsk, GroupNews, Notice, QuestNews, RequestId,
    Sample, Session, SteerError, Trouble,
};
pub use scene::{
    Area, Casting, Condition, Duel, Flash, Groups, Invitation, InvitedTo, Offer, Other, Owner,
    PartyMember, Pose, Scene, Shot, Trade, rank_name,
};

/// A server's or another player's text, made safe to print on one line of a terminal.
pub fn printable(text: &str) -> String {
    text.replace(waystone_game::chat::is_unprintable, "\u{fffd}")
}
