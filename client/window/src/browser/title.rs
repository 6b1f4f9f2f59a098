//! In a browser the front page is the title screen, so this only passes the player to and fro.

use waystone_session::Ending;

use super::page;
use crate::{
    play::Entry,
    render::Picture,
    ui::{FrameContext, sentence},
};

#[derive(Default)]
pub(crate) struct Title {
    pub(super) entry: Option<Entry>,
}

impl Title {
    pub(crate) fn show(&mut self, _: &mut FrameContext<'_>, _: &[String]) -> Option<Entry> {
        self.entry.take()
    }

    pub(crate) fn return_after(&mut self, ending: &Ending) {
        page().leave(&if *ending == Ending::LoggedOut { String::new() } else { sentence(ending) });
    }

    pub(crate) fn backdrop(&mut self, _: &mut FrameContext<'_>) -> Option<Picture> {
        None
    }
}
