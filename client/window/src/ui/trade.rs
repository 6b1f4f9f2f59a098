//! Trade with another player: the request, and then both offers.

use std::time::Duration;

use egui::{Align2, Rect, RichText, Ui, vec2};
use waystone_game::objects::{Object, ObjectTree};
use waystone_proto::v1::TradeState;
use waystone_session::{Ask, Offer, Scene, Trade};
use web_time::Instant;

use super::{
    FrameContext,
    bag::{Dragged, dropped_on},
    forms::{column, confirm, help, number_field, side_panel},
    items::ItemRow,
    sentence,
    social::Intent,
    target::target,
    theme::{self, FADED, GOLD, LEAF, WARNING},
    widgets::{caption, pinned, wide_button},
};
use crate::settings::Action;

const WIDTH: f32 = 520.0;
const HEIGHT: f32 = 222.0;
/// So that a click meant for one offer cannot fall on the next.
const PAUSE_AFTER_A_CHANGE: Duration = Duration::from_secs(1);
const MAX_INDENTS: usize = 5;

#[derive(Default)]
pub(crate) struct TradeTable {
    /// As it stands in the field.
    gold: u64,
    /// The revision that the last frame drew, and the other player's offer in it.
    drawn: Option<(u32, Offer)>,
    changed_at: Option<Instant>,
}

pub(crate) fn in_state(scene: &Scene, state: TradeState) -> Option<&Trade> {
    scene.trade.as_ref().filter(|trade| trade.state == state)
}

/// Whom the trade key would ask: one who has asked first, or else the target.
pub(crate) fn partner(scene: &Scene) -> Option<&str> {
    let asker = in_state(scene, TradeState::Asked).filter(|trade| trade.they_asked);
    let target = target(scene).filter(|other| other.is_player()).map(|player| &*player.name);
    asker.map(|trade| &*trade.with).or(target)
}

/// Under the target's frame: a request that awaits its answer, or else buttons for that player.
/// Returns the room that it takes.
pub(crate) fn invitation(
    cx: &mut FrameContext<'_>,
    scene: &Scene,
    frames: Rect,
    intents: &mut Vec<Intent>,
) -> Rect {
    let (asked, key) = (in_state(scene, TradeState::Asked), cx.key_for(Action::Trade));
    let name = asked.map(|trade| &*trade.with).or(partner(scene));
    let is_busy = in_state(scene, TradeState::Open).is_some()
        || asked.is_none() && scene.duel.as_ref().is_some_and(|duel| !duel.is_over());
    let Some(name) = name.filter(|_| !is_busy) else {
        return Rect::NOTHING;
    };
    let top = frames.bottom().max(84.0) + 4.0;
    let area = pinned(("invitation", asked.is_some()), Align2::CENTER_TOP, [0.0, top]);
    let shown = area.show(cx.interface, |ui| {
        let Some(trade) = asked else {
            ui.horizontal(|ui| {
                let mut button = |label: &str| ui.button(RichText::new(label).small()).clicked();
                cx.asks
                    .extend(button(&format!("Trade ({key})")).then(|| Ask::Trade(name.to_owned())));
                let more =
                    if scene.groups.is_in_party(name) { "More…" } else { "Invite, duel…" };
                intents.extend(button(more).then(|| Intent::OpenMenu(name.to_owned())));
            });
            return;
        };
        theme::panel().inner_margin(12).show(ui, |ui| {
            ui.set_width(300.0);
            ui.label(trade.to_string());
            ui.columns_const(|[left, right]| {
                let refusal = if trade.they_asked { "Decline (Esc)" } else { "Cancel (Esc)" };
                cx.asks.extend(wide_button(left, refusal).clicked().then_some(Ask::CancelTrade));
                let waiting = (!trade.they_asked).then_some("Waiting…");
                if confirm(right, &format!("Accept ({key})"), waiting).clicked() {
                    cx.asks.push(Ask::Trade(name.to_owned()));
                }
            });
        });
    });
    shown.response.rect
}

impl TradeTable {
    /// Returns whether it stays open, which is for as long as the trade does.
    pub(crate) fn show(&mut self, cx: &mut FrameContext<'_>, scene: &Scene, now: Instant) -> bool {
        let Some(trade) = in_state(scene, TradeState::Open) else { return false };
        let seen = self.see(trade, now);
        let is_open =
            side_panel(cx.interface, &format!("Trade with {}", trade.with), WIDTH, |ui| {
                ui.columns_const(|[left, right]| {
                    offer(left, cx, scene, &trade.mine, true);
                    left.horizontal(|ui| self.own_gold(ui, cx, scene, trade));
                    agreement(left, "You have", &trade.mine);
                    offer(right, cx, scene, &trade.theirs, false);
                    right.horizontal(|ui| {
                        ui.set_min_height(29.0);
                        ui.colored_label(GOLD, format!("{} gold", trade.theirs.gold));
                    });
                    agreement(right, &format!("{} has", trade.with), &trade.theirs);
                });
                if let Some(denial) = trade.denial {
                    ui.colored_label(WARNING, sentence(denial));
                }
                ui.columns_const(|[left, right]| {
                    cx.asks
                        .extend(wide_button(left, "Cancel").clicked().then_some(Ask::CancelTrade));
                    if confirm(right, "Agree", self.obstacle(trade, now)).clicked() {
                        cx.asks.extend(seen.map(Ask::Agree));
                    }
                });
                if let Some(Dragged { object, count }) = dropped_on(ui) {
                    cx.asks.push(Ask::Offer { object: object.id, count });
                }
            });
        cx.asks.extend((!is_open).then_some(Ask::CancelTrade));
        true
    }

    /// Returns the revision that was on the screen when this frame's clicks were made.
    fn see(&mut self, trade: &Trade, now: Instant) -> Option<u32> {
        let theirs = Offer { has_agreed: false, ..trade.theirs.clone() };
        if self.drawn.as_ref().is_some_and(|(_, drawn)| *drawn != theirs) {
            self.changed_at = Some(now);
        }
        self.drawn.replace((trade.revision, theirs)).map(|(revision, _)| revision)
    }

    fn obstacle(&self, trade: &Trade, now: Instant) -> Option<&'static str> {
        if self.changed_at.is_some_and(|at| now - at < PAUSE_AFTER_A_CHANGE) {
            Some("Their offer has changed")
        } else {
            trade.mine.has_agreed.then_some("Waiting for them…")
        }
    }

    fn own_gold(&mut self, ui: &mut Ui, cx: &mut FrameContext<'_>, scene: &Scene, trade: &Trade) {
        ui.set_min_height(29.0);
        let field = number_field(ui, &mut self.gold, scene.gold().max(0).cast_unsigned(), 100.0);
        if field.changed() {
            cx.asks.push(Ask::OfferGold(self.gold));
        } else if !field.has_focus() {
            self.gold = trade.mine.gold;
        }
        ui.colored_label(GOLD, "gold");
    }
}

fn offer(ui: &mut Ui, cx: &mut FrameContext<'_>, scene: &Scene, offer: &Offer, is_mine: bool) {
    let heading = if is_mine { "You give" } else { "You get" };
    caption(ui, heading);
    column(ui, heading, vec2(ui.available_width(), HEIGHT), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        if offer.things.is_empty() {
            help(ui, "Nothing yet.");
        }
        for (thing, _) in offer.things.carried().into_iter().filter(|it| it.1.container().is_none())
        {
            let row = ItemRow::of(thing);
            let row =
                if is_mine { row.note("Click to take back", FADED).clickable(false) } else { row };
            if row.show(ui, cx, scene).clicked() {
                cx.asks.push(Ask::Offer { object: thing.id, count: Some(0) });
            }
            contents(ui, cx, scene, (&offer.things, thing), MAX_INDENTS);
        }
    });
}

fn contents(
    ui: &mut Ui,
    cx: &mut FrameContext<'_>,
    scene: &Scene,
    (things, container): (&ObjectTree, Object),
    indents: usize,
) {
    let note = format!("In the {}", scene.land.content.items.name(container.item));
    for (thing, _) in things.inside(container.id).filter(|_| indents > 0) {
        ui.indent(thing.id, |ui| {
            ItemRow::of(thing).note(&note, FADED).show(ui, cx, scene);
            contents(ui, cx, scene, (things, thing), indents - 1);
        });
    }
}

fn agreement(ui: &mut Ui, subject: &str, offer: &Offer) {
    match offer.has_agreed {
        true => ui.colored_label(LEAF, format!("{subject} agreed.")),
        false => ui.colored_label(FADED, format!("{subject} not agreed.")),
    };
}

#[test]
fn a_click_agrees_to_what_was_drawn_and_not_just_after_the_other_side_changes() {
    let (mut table, now) = (TradeTable::default(), Instant::now());
    let first = Trade { revision: 7, ..waystone_proto::v1::Trade::default().into() };
    let agreed = Trade { theirs: Offer { has_agreed: true, ..Offer::default() }, ..first.clone() };
    let changed =
        Trade { revision: 8, theirs: Offer { gold: 1, ..Offer::default() }, ..first.clone() };
    table.see(&first, now);
    assert_eq!((table.see(&agreed, now), table.obstacle(&agreed, now)), (Some(7), None));
    assert_eq!(table.see(&changed, now), Some(7));
    assert!(table.obstacle(&changed, now).is_some());
    assert!(table.obstacle(&changed, now + PAUSE_AFTER_A_CHANGE).is_none());
}
