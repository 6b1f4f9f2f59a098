//! What the title screen says of who may register, and of maintenance.

use egui::{Id, Response, Ui};
use waystone_proto::v1::{ListWorldsResponse, Registration};

use super::Title;
use crate::ui::{
    sentence,
    theme::{FADED, GOLD},
    widgets::field,
};

/// Room for a code that was pasted with spaces round it.
const MAX_CODE_CHARS: usize = 64;

impl Title {
    pub(super) fn may_register(&self) -> bool {
        self.registration() != Registration::Closed
    }

    /// Only while the player is registering with a server that wants a code.
    pub(super) fn invitation_field(&mut self, ui: &mut Ui) -> Option<Response> {
        (self.confirmation.is_some() && self.registration() == Registration::Invite).then(|| {
            let code = field(&mut self.invitation, "Invitation code").char_limit(MAX_CODE_CHARS);
            ui.add(code.id(Id::unique("invitation")))
        })
    }

    pub(super) fn admission_notes(&self, ui: &mut Ui) {
        let news = self.server.lobby().map(|lobby| &lobby.maintenance).filter(|it| !it.is_empty());
        // A refused login has just said the same.
        if let Some(news) = news.map(sentence).filter(|news| Some(news) != self.complaint.as_ref())
        {
            ui.colored_label(GOLD, news);
        }
        match self.registration() {
            Registration::Closed => _ = ui.colored_label(FADED, "Registration is closed."),
            Registration::Invite if self.confirmation.is_none() => {
                ui.colored_label(FADED, "Registering needs an invitation code.");
            }
            _ => {}
        }
    }

    fn registration(&self) -> Registration {
        self.server.lobby().map(ListWorldsResponse::registration).unwrap_or_default()
    }
}
