//! An invitation or a challenge that waits for an answer, one at a time.

use egui::{Align2, Rect};
use waystone_proto::v1::DuelState;
use waystone_session::{Ask, Invitation, Scene};

use crate::{
    settings::Action,
    ui::{
        FrameContext,
        forms::{confirm, help},
        theme,
        widgets::{pinned, wide_button},
    },
};

#[derive(Default)]
pub(crate) struct Prompts {
    /// These are left for the social screen.
    put_off: Vec<Invitation>,
}

pub(crate) struct Prompt {
    words: String,
    /// `None` while it is the other player who has to answer.
    pub(crate) accept: Option<Ask>,
    decline: Ask,
    invitation: Option<Invitation>,
}

impl Prompts {
    /// The oldest invitation, so that a newer one cannot slip under a click.
    pub(crate) fn current(&mut self, scene: &Scene) -> Option<Prompt> {
        let waiting = scene.groups.invitations();
        self.put_off.retain(|invitation| waiting.contains(invitation));
        if let Some(duel) = scene.duel.as_ref().filter(|duel| duel.state == DuelState::Asked) {
            let accept = duel.they_asked.then(|| Ask::Duel(duel.with.clone()));
            return Some(Prompt {
                words: duel.to_string(),
                accept,
                decline: Ask::YieldDuel,
                invitation: None,
            });
        }
        let invitation = waiting.iter().find(|it| !self.put_off.contains(it))?;
        Some(Prompt {
            words: invitation.to_string(),
            accept: Some(invitation.answer(true)),
            decline: invitation.answer(false),
            invitation: Some(invitation.clone()),
        })
    }

    /// Puts an invitation off, and declines a duel. Returns whether there was either.
    pub(crate) fn dismiss(&mut self, scene: &Scene, asks: &mut Vec<Ask>) -> bool {
        match self.current(scene) {
            Some(Prompt { invitation: Some(invitation), .. }) => self.put_off.push(invitation),
            Some(Prompt { decline, .. }) => asks.push(decline),
            None => return false,
        }
        true
    }

    /// Under `frames`. Returns the room that it takes.
    pub(crate) fn show(&mut self, cx: &mut FrameContext<'_>, scene: &Scene, frames: Rect) -> Rect {
        let Some(Prompt { words, accept, decline, invitation }) = self.current(scene) else {
            return Rect::NOTHING;
        };
        let area = pinned("prompt", Align2::CENTER_TOP, [0.0, frames.bottom().max(84.0) + 4.0]);
        let shown = area.show(cx.interface, |ui| {
            theme::panel().inner_margin(12).show(ui, |ui| {
                ui.set_width(300.0);
                ui.label(words);
                ui.columns_const(|[left, right]| {
                    let refusal = match (&invitation, &accept) {
                        (Some(_), _) => "Decline",
                        (None, Some(_)) => "Decline (Esc)",
                        (None, None) => "Cancel (Esc)",
                    };
                    cx.asks.extend(wide_button(left, refusal).clicked().then_some(decline));
                    let label = format!("Accept ({})", cx.key_for(Action::Accept));
                    if confirm(right, &label, accept.is_none().then_some("Waiting…")).clicked() {
                        cx.asks.extend(accept);
                    }
                });
                if invitation.is_some() {
                    help(
                        ui,
                        format!(
                            "Esc keeps it for the social screen ({}).",
                            cx.key_for(Action::Social)
                        ),
                    );
                }
            });
        });
        shown.response.rect
    }
}
