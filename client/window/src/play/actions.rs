//! What keys do, beyond moving.

use std::mem::discriminant;

use waystone_proto::{Input, v1::TradeState};
use waystone_session::{Ask, Session};
use web_time::Instant;

use super::{Press, View};
use crate::{
    settings::Action,
    ui::{
        FrameContext, action_bar::best_potion, nameplates::Subject, panel::Panel, target::target,
        trade,
    },
};

impl View {
    pub(super) fn apply_presses(&mut self, session: &mut Session, cx: &mut FrameContext<'_>) {
        for press in std::mem::take(&mut self.presses) {
            match press {
                Press::Escape => self.back_out(session, cx),
                Press::Action(action) => self.perform(action, session, cx),
            }
        }
    }

    fn perform(&mut self, action: Action, session: &mut Session, cx: &mut FrameContext<'_>) {
        let scene = session.scene();
        match action {
            Action::Bag => self.bag.toggle(),
            Action::Log => self.log.is_open ^= true,
            Action::Dodge => self.dodge(session, cx),
            Action::Target => self.target_the_next(session, cx),
            Action::Attack => self.attack_the_target(session, cx),
            Action::Overlay => cx.settings.video.overlay ^= true,
            Action::Potion => match scene.and_then(best_potion) {
                Some(potion) => self.ask(session, Ask::Use(potion.id)),
                None => self.refuse("you have no potion", cx),
            },
            Action::Trade => match scene.and_then(trade::partner) {
                Some(name) => cx.asks.push(Ask::Trade(name.to_owned())),
                None => self.refuse("click a player first, or type /trade NAME", cx),
            },
            Action::Accept => match scene.and_then(|it| self.social.prompts.current(it)?.accept) {
                Some(ask) => cx.asks.push(ask),
                None => self.refuse("nobody has invited you", cx),
            },
            Action::Interact if self.dialog.is_open() => self.dialog.urge(),
            Action::Interact => {
                if let Some(subject) =
                    scene.and_then(|it| Subject::nearest_in_reach(it, Instant::now()))
                {
                    self.act_on(subject, session);
                }
            }
            _ => {
                if let Some(slot) = Action::SKILLS.iter().position(|it| *it == action) {
                    self.use_skill(slot, session, cx);
                } else if let Some(panel) = Panel::opened_by(action) {
                    self.toggle(panel);
                    let is_ranking = matches!(self.panel, Some(Panel::Rankings(_)));
                    cx.asks.extend(is_ranking.then_some(Ask::Rankings));
                }
            }
        }
    }

    /// Nothing takes the place of a trade.
    pub(super) fn open(&mut self, panel: Option<Panel>) {
        if !matches!(self.panel, Some(Panel::Trade(_))) {
            self.panel = panel;
        }
    }

    pub(super) fn toggle(&mut self, panel: Panel) {
        let is_open = self.panel.as_ref().map(discriminant) == Some(discriminant(&panel));
        self.dialog.close();
        self.open((!is_open).then_some(panel));
    }

    /// Calls off a trade, or closes what is open, or lets the target go, or else opens the menu.
    fn back_out(&mut self, session: &mut Session, cx: &mut FrameContext<'_>) {
        let is_trading =
            |state| session.scene().and_then(|it| trade::in_state(it, state)).is_some();
        if self.menu.is_open {
            return self.menu.close();
        } else if self.social.menu.take().is_some() {
            return;
        } else if is_trading(TradeState::Asked) || is_trading(TradeState::Open) {
            return self.ask(session, Ask::CancelTrade);
        }
        let log = std::mem::take(&mut self.log.is_open);
        let closed = [self.bag.close(), self.dialog.close(), self.panel.take().is_some(), log];
        match session.scene().and_then(target) {
            _ if closed.contains(&true) => {}
            _ if session
                .scene()
                .is_some_and(|it| self.social.prompts.dismiss(it, &mut cx.asks)) => {}
            Some(_) => session.prefer_target(None),
            None => self.open_menu(session),
        }
    }

    pub(super) fn open_menu(&mut self, session: &mut Session) {
        self.menu.is_open = true;
        self.controls.release_all();
        (self.run, self.chase) = (None, None);
        session.hold(Input::default());
    }
}
