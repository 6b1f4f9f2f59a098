//! The game menu. The world does not stop for it.

use egui::{Align2, Color32, Order, Ui};
use waystone_session::{GatewayError, Session};
use web_time::Instant;

use super::{
    FrameContext, sentence,
    theme::{LEAF, WARNING},
    widgets::{
        backdrop, is_focus_free, main_button, pinned, secret_field, titled, was_entered,
        wide_button,
    },
};
use crate::{IN_A_BROWSER, job::Job, platform::shell::Account};

pub(crate) struct Menu {
    pub(crate) is_open: bool,
    account: Account,
    /// The old password, the new one, and the new one again, while they are being typed.
    passwords: Option<[String; 3]>,
    changing: Option<Job<Result<(), GatewayError>>>,
    outcome: Option<(Color32, String)>,
}

impl Menu {
    pub(crate) fn new(account: Account) -> Self {
        Self { is_open: false, account, passwords: None, changing: None, outcome: None }
    }

    pub(crate) fn close(&mut self) {
        (self.is_open, self.passwords, self.outcome) = (false, None, None);
    }

    pub(crate) fn show(&mut self, cx: &mut FrameContext<'_>, session: &mut Session, now: Instant) {
        match Job::collect(&mut self.changing) {
            Some(Ok(())) => {
                (self.passwords, self.outcome) =
                    (None, Some((LEAF, "Your password is changed.".to_owned())))
            }
            Some(Err(cause)) => self.outcome = Some((WARNING, sentence(cause))),
            None => {}
        }
        if !self.is_open || *cx.settings_are_open {
            return;
        }
        backdrop(cx.interface).rect_filled(
            cx.interface.content_rect(),
            0,
            Color32::from_black_alpha(110),
        );
        pinned("menu", Align2::CENTER_CENTER, [0.0, 0.0]).order(Order::Foreground).show(
            cx.interface,
            |ui| {
                let title = if self.passwords.is_some() { "Change password" } else { "Menu" };
                let is_closed = titled(ui, title, 260.0, |ui| {
                    if self.passwords.is_some() {
                        self.change_password(ui);
                    } else {
                        self.choices(ui, cx, session, now);
                    }
                    if let Some((colour, words)) = &self.outcome {
                        ui.colored_label(*colour, words);
                    }
                });
                if is_closed {
                    self.close();
                }
            },
        );
    }

    fn choices(
        &mut self,
        ui: &mut Ui,
        cx: &mut FrameContext<'_>,
        session: &mut Session,
        now: Instant,
    ) {
        let resume = main_button(ui, "Resume");
        if is_focus_free(ui.ctx()) {
            resume.request_focus();
        }
        if resume.clicked() {
            self.close();
        }
        *cx.settings_are_open |= wide_button(ui, "Settings").clicked();
        if wide_button(ui, "Change password").clicked() {
            (self.passwords, self.outcome) = (Some(Default::default()), None);
        }
        if wide_button(ui, "Log out").clicked() {
            session.log_out(now);
        }
        *cx.has_quit |= !IN_A_BROWSER && wide_button(ui, "Quit").clicked();
    }

    fn change_password(&mut self, ui: &mut Ui) {
        let Some(passwords) = &mut self.passwords else { return };
        let hints = ["Old password", "New password", "New password again"];
        let fields = passwords.iter_mut().zip(hints);
        let fields: Vec<_> = fields.map(|(text, hint)| ui.add(secret_field(text, hint))).collect();
        let entered = was_entered(&fields[2]);
        if is_focus_free(ui.ctx()) && !entered {
            fields[passwords.iter().position(String::is_empty).unwrap_or(2)].request_focus();
        }
        let ([old, new, again], is_idle) = (passwords.clone(), self.changing.is_none());
        let change = ui.add_enabled_ui(is_idle, |ui| main_button(ui, "Change it")).inner;
        if change.clicked() || entered && is_idle {
            let account = self.account.clone();
            self.outcome =
                (new != again).then(|| (WARNING, "The new passwords differ.".to_owned()));
            self.changing = (new == again)
                .then(|| Job::start(async move { account.change_password(&old, &new).await }));
        }
        if wide_button(ui, "Back").clicked() {
            (self.passwords, self.outcome) = (None, None);
        }
    }
}
