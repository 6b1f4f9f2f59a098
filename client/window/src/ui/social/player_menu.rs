//! All that can be done to one player, at the pointer.

use egui::{Area, Button, Id, Order, Pos2, RichText, Ui, vec2};
use waystone_proto::{limits::MAX_PARTY, v1::MemberRank};
use waystone_session::{Ask, Group, GroupAsk, Scene};

use super::{Intent, guarded_button};
use crate::ui::{
    FrameContext,
    theme::{self, GOLD},
};

const WIDTH: f32 = 196.0;

pub(crate) struct PlayerMenu {
    name: String,
    at: Pos2,
}

enum Choice {
    Ask(Ask),
    /// It takes a second click.
    Grave(Ask),
    Intent(Intent),
}

impl PlayerMenu {
    pub(crate) fn new(name: String, at: Pos2) -> Self {
        Self { name, at }
    }

    /// Returns whether it stays open.
    pub(crate) fn show(
        &self,
        cx: &mut FrameContext<'_>,
        scene: &Scene,
        ignored: &[String],
        intents: &mut Vec<Intent>,
    ) -> bool {
        let mut is_done = false;
        let area = Area::new(Id::unique(("player", &self.name))).order(Order::Foreground);
        let shown = area.fixed_pos(self.at).fade_in(false).show(cx.interface, |ui| {
            theme::panel().inner_margin(8).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 2.0;
                let heading = RichText::new(&self.name).font(theme::display(15.0)).color(GOLD);
                ui.add(egui::Label::new(heading).truncate());
                ui.add_space(3.0);
                let add =
                    |ui: &mut Ui, button: Button<'_>| ui.add(button.min_size(vec2(WIDTH, 0.0)));
                for (label, choice) in choices(scene, &self.name, ignored.contains(&self.name)) {
                    let is_chosen = match choice {
                        Choice::Grave(_) => guarded_button(ui, label, add),
                        _ => add(ui, Button::new(label)).clicked(),
                    };
                    is_done |= is_chosen;
                    match choice {
                        _ if !is_chosen => {}
                        Choice::Ask(ask) | Choice::Grave(ask) => cx.asks.push(ask),
                        Choice::Intent(intent) => intents.push(intent),
                    }
                }
            });
        });
        // The click that opened it may have been pressed in this same frame, at its corner.
        let is_elsewhere =
            |at: Pos2| !shown.response.rect.contains(at) && at.distance(self.at) > 1.0;
        let pressed =
            cx.interface.input(|it| it.pointer.interact_pos().filter(|_| it.pointer.any_pressed()));
        !is_done && !pressed.is_some_and(is_elsewhere)
    }
}

/// Only what the zone would probably allow.
fn choices(scene: &Scene, name: &str, is_ignored: bool) -> Vec<(&'static str, Choice)> {
    use {Group::*, GroupAsk::*, MemberRank::*};
    let them = || name.to_owned();
    let ignore = Choice::Intent(Intent::SetIgnored { name: them(), ignored: !is_ignored });
    let (ask, grave) = (Choice::Ask, Choice::Grave);
    let (groups, is_near) = (&scene.groups, scene.player_named(name).is_some());
    let (is_companion, is_friend) = (groups.is_in_party(name), groups.is_friend(name));
    let leads = groups.party_leader().is_none_or(|leader| leader == scene.name);
    let (own, theirs) = (groups.rank_of(&scene.name), groups.rank_of(name));
    let has_room = groups.party().len() < MAX_PARTY;
    let contacts =
        groups.friends().iter().chain(groups.guild().into_iter().flat_map(|it| &it.members));
    let land = contacts.into_iter().find(|it| it.name == name).map(|it| it.land.as_str());
    let may_be_in_another_layer = !is_near && !is_companion && land == Some(scene.land.name());
    let (is_open, is_officer) = (!is_ignored, own >= Some(Officer));
    let all = [
        (is_open, "Whisper", Choice::Intent(Intent::OpenChat(format!("/tell {name} ")))),
        (
            is_open && leads && has_room && !is_companion,
            "Invite to party",
            ask(Ask::Group(Party, Invite(them()))),
        ),
        (is_open && is_near, "Trade", ask(Ask::Trade(them()))),
        (is_open && is_near, "Duel", ask(Ask::Duel(them()))),
        (leads && may_be_in_another_layer, "Join their layer", ask(Ask::Join(them()))),
        (is_open && !is_friend, "Add friend", ask(Ask::Befriend(them()))),
        (
            is_open && is_officer && theirs.is_none(),
            "Invite to guild",
            ask(Ask::Group(Guild, Invite(them()))),
        ),
        (leads && is_companion, "Make party leader", ask(Ask::Group(Party, Promote(them())))),
        (leads && is_companion, "Remove from party", ask(Ask::Group(Party, Kick(them())))),
        (
            own == Some(Leader) && theirs == Some(Member),
            "Make officer",
            ask(Ask::Group(Guild, Promote(them()))),
        ),
        (
            own == Some(Leader) && theirs == Some(Officer),
            "Make guild leader",
            grave(Ask::Group(Guild, Promote(them()))),
        ),
        (
            own == Some(Leader) && theirs == Some(Officer),
            "Demote to member",
            ask(Ask::Group(Guild, Demote(them()))),
        ),
        (
            is_officer && theirs.is_some() && theirs < own,
            "Remove from guild",
            grave(Ask::Group(Guild, Kick(them()))),
        ),
        (is_companion, "Leave the party", grave(Ask::Group(Party, Leave))),
        (is_friend, "Remove friend", grave(Ask::Unfriend(them()))),
        (true, if is_ignored { "Stop ignoring" } else { "Ignore" }, ignore),
    ];
    all.into_iter()
        .filter_map(|(is_offered, label, choice)| is_offered.then_some((label, choice)))
        .collect()
}
