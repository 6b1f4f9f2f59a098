//! Acts on the social parts of the interface, and tells the player their news.

use std::time::Duration;

use egui::Rect;
use waystone_proto::v1::DuelState;
use waystone_session::{Ask, Duel, Group, GroupNews, RequestId, Session};
use web_time::Instant;

use super::View;
use crate::{
    job::Job,
    platform::shell::Account,
    sound::Cue,
    ui::{
        FrameContext,
        panel::Panel,
        sentence,
        social::{Intent, PlayerMenu, SocialScreen, duel, prompt::Prompts},
        theme::{FADED, FRIEND, GUILD, PARTY},
    },
};

/// While the social screen is open. Otherwise who is online is as old as the zone lets it be.
const REFRESH_EVERY: Duration = Duration::from_secs(5);

pub(super) struct Social {
    account: Account,
    /// Acted on as the frame ends.
    pub(super) intents: Vec<Intent>,
    pub(super) menu: Option<PlayerMenu>,
    pub(super) prompts: Prompts,
    /// Each ends in a sentence for the player.
    ignoring: Vec<Option<Job<String>>>,
    refreshed_at: Option<Instant>,
    refreshes: Vec<RequestId>,
}

impl Social {
    pub(super) fn new(account: Account) -> Self {
        let (intents, menu, prompts, ignoring, refreshed_at, refreshes) = Default::default();
        Self { account, intents, menu, prompts, ignoring, refreshed_at, refreshes }
    }

    /// The player did not ask for such a request, and is not told if it is refused.
    pub(super) fn was_a_refresh(&mut self, answered: RequestId) -> bool {
        self.refreshes.extract_if(.., |asked| *asked == answered).count() > 0
    }

    fn refresh(&mut self, session: &mut Session, now: Instant) {
        self.refreshed_at = Some(now);
        self.refreshes.push(session.ask(Ask::Refresh));
    }

    fn set_ignored(&mut self, name: String, ignored: bool) {
        let account = self.account.clone();
        self.ignoring.push(Some(Job::start(async move {
            let verb = if ignored { "ignore" } else { "no longer ignore" };
            account
                .set_ignored(&name, ignored)
                .await
                .map_or_else(sentence, |()| format!("You {verb} {name}."))
        })));
    }
}

impl View {
    /// What hangs under the target's `frames`. Returns the room that it takes.
    pub(super) fn show_prompts(
        &mut self,
        session: &Session,
        cx: &mut FrameContext<'_>,
        frames: Rect,
        now: Instant,
    ) -> Rect {
        let Some(scene) = session.scene() else { return Rect::NOTHING };
        let taken = duel::show(cx, scene, frames, now);
        let intents = &mut self.social.intents;
        self.social.menu.take_if(|menu| !menu.show(cx, scene, session.ignored(), intents));
        taken | self.social.prompts.show(cx, scene, frames | taken)
    }

    /// Call once a frame, after the interface has been drawn.
    pub(super) fn follow_intents(
        &mut self,
        session: &mut Session,
        cx: &mut FrameContext<'_>,
        now: Instant,
    ) {
        for intent in std::mem::take(&mut self.social.intents) {
            match intent {
                Intent::Target(name) => match session.scene().and_then(|it| it.player_named(&name))
                {
                    Some(other) => session.prefer_target(Some(other.state().id)),
                    None => self.refuse(format!("{name} is out of sight"), cx),
                },
                Intent::OpenMenu(name) => {
                    let at = cx
                        .interface
                        .pointer_latest_pos()
                        .unwrap_or(cx.interface.content_rect().center());
                    self.social.menu = Some(PlayerMenu::new(name, at));
                }
                Intent::OpenChat(start) => self.open_chat(&start),
                Intent::Show(listing) => {
                    self.dialog.close();
                    self.open(Some(Panel::Social(SocialScreen::showing(listing))));
                }
                Intent::SetIgnored { name, ignored } => self.social.set_ignored(name, ignored),
            }
        }
        let outcomes: Vec<_> = self.social.ignoring.iter_mut().filter_map(Job::collect).collect();
        self.social.ignoring.retain(Option::is_some);
        let is_stale = self.social.refreshed_at.is_none_or(|at| now - at >= REFRESH_EVERY);
        if !outcomes.is_empty() || is_stale && matches!(self.panel, Some(Panel::Social(_))) {
            self.social.refresh(session, now);
        }
        outcomes.into_iter().for_each(|outcome| self.chat.note(outcome, FADED));
    }

    pub(super) fn report_group(&mut self, news: &GroupNews, cx: &mut FrameContext<'_>) {
        let (colour, sound) = match news {
            GroupNews::Invited(_) => (FRIEND, Some("message")),
            GroupNews::Befriended(_) => (FRIEND, Some("chime")),
            GroupNews::InParty(_) | GroupNews::Joined(Group::Party, _) => (PARTY, Some("chime")),
            GroupNews::Left(Group::Party, _) | GroupNews::Ranked(Group::Party, ..) => (PARTY, None),
            GroupNews::InGuild { .. } => (GUILD, Some("chime")),
            _ => (GUILD, None),
        };
        cx.cues.extend(sound.map(|sound| Cue::plain(sound, 0.4)));
        self.chat.note(news.to_string(), colour);
    }

    pub(super) fn report_duel(&mut self, duel: &Duel, cx: &mut FrameContext<'_>) {
        let line = duel.to_string();
        let sound = match duel.state {
            DuelState::Asked => duel.they_asked.then_some("message"),
            DuelState::Countdown => Some("horn"),
            DuelState::Fighting => Some("gong"),
            DuelState::Won => {
                self.banners.proclaim("Victory", &line);
                Some("learnt")
            }
            DuelState::Lost => {
                self.banners.proclaim("Defeat", &line);
                Some("gong")
            }
            DuelState::Cancelled | DuelState::Unspecified => {
                self.banners.remark(line.trim_end_matches('.'));
                None
            }
        };
        cx.cues.extend(sound.map(|sound| Cue::plain(sound, 0.45)));
        self.log.note_once(line, FRIEND);
    }
}
