//! What the title screen shows.

use egui::{Align2, Button, Color32, Event, Id, RichText, ScrollArea, Ui, vec2};
use waystone_session::printable;

use super::{Title, server::whole_address};
use crate::ui::{
    FrameContext,
    theme::{self, FADED, GOLD, PARCHMENT, WARNING},
    widgets::{self, caption, field, is_focus_free, secret_field, was_entered},
};

const WIDTH: f32 = 330.0;
const MARGIN: f32 = 70.0;
/// Room for the longest name that a host can have, a port and a fingerprint.
const MAX_ADDRESS_CHARS: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    LogIn,
    Register,
}

/// The password's second typing. Nobody can recover an account whose password was mistyped.
#[derive(Default)]
pub(super) struct Confirmation {
    password: String,
    /// After a failed login, and not at the player's wish.
    is_offered: bool,
    has_had_focus: bool,
}

impl Confirmation {
    pub(super) fn offered() -> Self {
        Self { is_offered: true, ..Self::default() }
    }
}

impl Title {
    pub(super) fn form(&mut self, cx: &mut FrameContext<'_>, warnings: &[String]) -> Option<Way> {
        paint_backing(cx.interface);
        let top = ((cx.interface.content_rect().height() - 560.0) / 2.0).max(8.0);
        let area = widgets::pinned("title", Align2::LEFT_TOP, [MARGIN, top])
            .enabled(!*cx.settings_are_open);
        let room = cx.interface.content_rect().size() - vec2(16.0, 16.0);
        let form = area.show(cx.interface, |ui| {
            widgets::scrolling(ui, WIDTH, room, |ui| self.fields(ui, cx, warnings))
        });
        form.inner
    }

    fn fields(
        &mut self,
        ui: &mut Ui,
        cx: &mut FrameContext<'_>,
        warnings: &[String],
    ) -> Option<Way> {
        ui.label(RichText::new("Waystone").font(theme::display(60.0)).color(GOLD));
        ui.add_space(-14.0);
        ui.label(RichText::new("Every gate opens on another land").size(19.0).color(FADED));
        ui.add_space(14.0);
        let way = self.account(ui, *cx.settings_are_open);
        ui.add_space(10.0);
        self.worlds(ui);
        self.address(ui);
        self.offer_the_other_server(ui, &cx.settings.remembered.server);
        ui.add_space(10.0);
        ui.columns_const(|[left, right]| {
            *cx.settings_are_open |= widgets::wide_button(left, "Settings").clicked();
            *cx.has_quit |= widgets::wide_button(right, "Quit").clicked();
        });
        widgets::small_warnings(ui, warnings);
        way
    }

    fn account(&mut self, ui: &mut Ui, is_covered: bool) -> Option<Way> {
        let name = ui.add(field(&mut self.name, "Name").char_limit(64));
        let password = ui.add(secret_field(&mut self.password, "Password"));
        // Someone who corrects a slip after a failed login means to log in again.
        let is_edited = name.changed() || password.changed();
        if self.confirmation.take_if(|it| it.is_offered && is_edited).is_some() {
            self.complaint = None;
        }
        let mut fields = vec![(name, self.name.is_empty()), (password, self.password.is_empty())];
        let mut is_new = false;
        if let Some(again) = &mut self.confirmation {
            let field = secret_field(&mut again.password, "Password again");
            fields
                .push((ui.add(field.id(Id::unique("password again"))), again.password.is_empty()));
            is_new = !std::mem::replace(&mut again.has_had_focus, true);
        }
        fields.extend(self.invitation_field(ui).map(|code| (code, true)));
        let entered = was_entered(&fields[fields.len() - 1].0);
        if (is_new || is_focus_free(ui.ctx())) && !entered && !is_covered {
            let next = fields.iter().find(|(_, is_wanted)| *is_wanted);
            next.unwrap_or(&fields[fields.len() - 1]).0.request_focus();
        }

        let may_enter = self.server.why_no_worlds().is_none() && self.entering.is_none();
        let usual = if self.confirmation.is_some() { Way::Register } else { Way::LogIn };
        let buttons = ui.add_enabled_ui(may_enter, |ui| {
            let button = |ui: &mut Ui, way, label| {
                let draw = if way == usual { widgets::main_button } else { widgets::wide_button };
                draw(ui, label).clicked().then_some(way)
            };
            ui.columns_const(|[left, right]| {
                if !self.may_register() {
                    right.disable();
                }
                button(left, Way::LogIn, "Log in").or(button(right, Way::Register, "Register"))
            })
        });
        if let Some(complaint) = &self.complaint {
            ui.colored_label(WARNING, complaint);
        }
        self.admission_notes(ui);
        buttons.inner.or((entered && may_enter).then_some(usual)).filter(|way| self.is_ready(*way))
    }

    /// Registering waits until the password has been typed twice alike.
    fn is_ready(&mut self, way: Way) -> bool {
        match (way, &self.confirmation) {
            (Way::LogIn, _) => self.confirmation = None,
            (Way::Register, Some(again)) if again.password == self.password => {}
            (Way::Register, again) => {
                let is_different = again.as_ref().is_some_and(|it| !it.password.is_empty());
                if is_different {
                    // Either one may be the slip.
                    self.password.clear();
                }
                self.complaint = is_different.then(|| "The passwords differ.".to_owned());
                self.confirmation = Some(Confirmation::default());
                return false;
            }
        }
        true
    }

    /// One button, which swaps between this machine's cluster and the last server elsewhere.
    fn offer_the_other_server(&mut self, ui: &mut Ui, remembered: &str) {
        let is_other = |address: &&str| !address.is_empty() && *address != self.server.address;
        let local = self.local.as_deref().filter(is_other).map(|it| (it, "this machine"));
        let host = remembered.trim_start_matches("https://").split('#').next().unwrap_or_default();
        let away = Some(remembered).filter(is_other).map(|it| (it, host));
        let Some((address, name)) = local.or(away) else { return };
        let button = Button::new(format!("Play on {name}")).truncate();
        if ui.add_sized([ui.available_width(), 30.0], button).clicked() {
            self.server.address = address.to_owned();
            self.server.connect();
        }
    }

    fn worlds(&mut self, ui: &mut Ui) {
        caption(ui, "World");
        if let Some(why_no_worlds) = self.server.why_no_worlds() {
            ui.colored_label(WARNING, why_no_worlds);
        }
        ScrollArea::vertical().max_height(124.0).show(ui, |ui| {
            for world in self.server.worlds() {
                let playing = RichText::new(format!("{} playing", world.players)).color(FADED);
                let row = Button::new(printable(&world.name))
                    .right_text(playing)
                    .selected(world.name == self.world);
                if ui.add(row.min_size(vec2(ui.available_width(), 34.0))).clicked() {
                    self.world.clone_from(&world.name);
                }
            }
        });
    }

    fn address(&mut self, ui: &mut Ui) {
        caption(ui, "Server");
        let address = field(&mut self.server.address, "https://example.org:7700")
            .char_limit(MAX_ADDRESS_CHARS);
        let address = ui.add(address.id(Id::unique("server")).font(theme::body(15.0)));
        if address.changed() {
            // A pasted address replaces the field's text, which is nearly always another address.
            match ui.input(|input| input.events.iter().filter_map(pasted).find_map(whole_address)) {
                Some(whole) => {
                    self.server.address = whole.to_string();
                    self.server.connect();
                }
                None => self.server.disconnect(),
            }
        }
        if address.lost_focus() && self.server.gateway().is_none() {
            self.server.connect();
        }
    }
}

fn pasted(event: &Event) -> Option<&str> {
    match event {
        Event::Paste(text) | Event::MiddleClickPaste { text, .. } => Some(text),
        _ => None,
    }
}

/// Shade behind the form, and the version in the corner.
fn paint_backing(interface: &egui::Context) {
    let shade = Color32::from_rgba_unmultiplied(12, 10, 22, 205);
    let (painter, screen) = (widgets::backdrop(interface), interface.content_rect());
    let (behind, beside) = screen.split_left_right_at_x(MARGIN + WIDTH * 0.7);
    let fading = beside.with_max_x(beside.left() + 380.0);
    painter.rect_filled(behind, 0, shade);
    widgets::gradient(&painter, fading, [shade, Color32::TRANSPARENT], false);

    let corner = screen.right_bottom() - vec2(14.0, 10.0);
    let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
    painter.text(corner, Align2::RIGHT_BOTTOM, version, theme::body(14.0), PARCHMENT);
}
