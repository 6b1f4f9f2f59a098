//! Playing together: the party's frames, the social screen, the menu on a player, and duels.

pub(crate) mod duel;
pub(crate) mod frames;
mod player_menu;
pub(crate) mod prompt;
mod screen;

use egui::{Button, RichText, Ui};
use waystone_session::{Listing, PartyMember, Scene};

pub(crate) use player_menu::PlayerMenu;
pub(crate) use screen::SocialScreen;

use super::theme::WARNING;

/// How long a button waits for its second click.
const ARMED_S: f64 = 4.0;

/// What a click or a typed command wants done, other than asking the zone.
#[derive(Debug, PartialEq)]
pub(crate) enum Intent {
    Target(String),
    OpenMenu(String),
    /// With these words already typed.
    OpenChat(String),
    Show(Listing),
    SetIgnored {
        name: String,
        ignored: bool,
    },
}

/// Why a member cannot be seen from here, unless it is only distance.
fn absence(member: &PartyMember<'_>, scene: &Scene) -> Option<String> {
    match member.place {
        None => Some("Offline".to_owned()),
        Some((land, _)) if land != scene.land.name() => Some(land.to_owned()),
        Some((_, zone)) => (zone != scene.zone.as_str()).then(|| "Another layer".to_owned()),
    }
}

/// For what cannot be undone: the first click only asks. Returns whether the second has come.
fn guarded_button(
    ui: &mut Ui,
    label: &str,
    add: impl FnOnce(&mut Ui, Button<'_>) -> egui::Response,
) -> bool {
    let (id, now) = (ui.scope_id().with(("armed", label)), ui.input(|input| input.time));
    let is_armed = ui.data(|data| data.get_temp(id)).is_some_and(|until: f64| now < until);
    let words =
        if is_armed { RichText::new("Sure? Click again").color(WARNING) } else { label.into() };
    let is_clicked = add(ui, Button::new(words)).clicked();
    if is_clicked {
        ui.data_mut(|data| _ = data.insert_temp(id, if is_armed { 0.0 } else { now + ARMED_S }));
    }
    is_clicked && is_armed
}
