//! In the game: steer the session, and show its scene.

mod actions;
mod arrivals;
mod fighting;
mod flashes;
mod input;
mod news;
mod panels;
mod pointing;
mod quest_news;
mod social;
mod staging;

use waystone_game::TimeOfDay;
use waystone_session::{Ask, Ending, Notice, RequestId, Session};
use web_time::Instant;

use arrivals::ShownLand;
use fighting::Chase;
use input::Press;
use pointing::Run;
use social::Social;

use crate::{
    camera::Orbit,
    controls::Controls,
    daylight::SkyClock,
    platform::shell::{Gateway, Login, Observer, Options, Player},
    render::Picture,
    settings::Remembered,
    sound::Cue,
    stage::Actors,
    ui::{
        FrameContext, Weather, bag::Bag, banners::Banners, chat::Chat, chooser::Chooser,
        countdown::Countdown, dialog::Dialog, floaters::Floaters, log::Log, map::Chart, menu::Menu,
        panel::Panel, quests::Agenda,
    },
};

/// All that it takes to start playing.
pub(crate) struct Entry {
    pub(crate) gateway: Gateway,
    pub(crate) login: Login,
    pub(crate) world: String,
}

pub(crate) struct Play {
    pub(crate) player: Player,
    view: View,
}

/// All that the window keeps beside the session. Nearly all of it carries through a gate.
struct View {
    world: String,
    controls: Controls,
    /// One-shot key presses, queued for the next frame.
    presses: Vec<Press>,
    /// Whether the last key to go down was the game's, and not the interface's.
    took_last_key: bool,
    /// `None` until the first arrival.
    here: Option<ShownLand>,
    /// The zone has not yet been told that its land is being shown.
    owes_ready: bool,
    actors: Actors,
    run: Option<Run>,
    chase: Option<Chase>,
    /// As last announced, to tell what a new level has added.
    level: u32,
    cause_of_death: String,
    is_crowded: bool,
    /// From 0 to 1, as the camera draws back for a boss.
    widening: f32,
    clock: SkyClock,
    held_hour: Option<TimeOfDay>,
    /// Requests that make a sound if they succeed.
    moves: Vec<RequestId>,

    banners: Banners,
    countdown: Countdown,
    /// The room that banners and frames took in the last frame, which labels keep clear of.
    covered: Vec<egui::Rect>,
    floaters: Floaters,
    log: Log,
    agenda: Agenda,
    chart: Chart,
    chat: Chat,
    social: Social,
    bag: Bag,
    chooser: Chooser,
    dialog: Dialog,
    panel: Option<Panel>,
    menu: Menu,
}

impl Play {
    pub(crate) fn enter(
        Entry { gateway, login, world }: Entry,
        observer: Observer,
        remembered: &Remembered,
        held_hour: Option<TimeOfDay>,
    ) -> Self {
        #[allow(clippy::needless_update, reason = "only the native shell has more options")]
        let options = Options { says_ready: true, observer: Some(observer), ..Options::default() };
        let player = Player::enter(gateway, login, &world, options);
        let view = View {
            world: waystone_session::printable(&world),
            controls: Controls::new(
                Orbit { distance_m: remembered.camera_distance, ..Orbit::behind(0.0) },
                remembered.always_run,
            ),
            presses: Vec::new(),
            took_last_key: false,
            here: None,
            owes_ready: false,
            actors: Actors::default(),
            run: None,
            chase: None,
            level: 1,
            cause_of_death: String::new(),
            is_crowded: false,
            widening: 0.0,
            clock: SkyClock::default(),
            held_hour,
            moves: Vec::new(),
            floaters: Floaters::default(),
            log: Log::default(),

            banners: Banners::default(),
            countdown: Countdown::default(),
            covered: Vec::new(),
            agenda: Agenda::default(),
            chart: Chart::default(),
            chat: Chat::new(player.account.clone()),
            social: Social::new(player.account.clone()),
            bag: Bag::default(),
            chooser: Chooser::default(),
            dialog: Dialog::default(),
            panel: None,
            menu: Menu::new(player.account.clone()),
        };
        Self { player, view }
    }

    pub(crate) fn weather(&mut self) -> Option<&mut Weather> {
        self.view.here.as_mut().map(|here| &mut here.weather)
    }

    /// No picture until there is a land to show.
    pub(crate) fn frame(&mut self, cx: &mut FrameContext<'_>) -> Result<Option<Picture>, Ending> {
        let notices: Vec<Notice> = std::iter::from_fn(|| self.player.waiting_notice()).collect();
        self.player.with(|session| {
            notices.into_iter().try_for_each(|notice| self.view.hear(notice, session, cx))?;
            Ok(self.view.frame(session, cx))
        })
    }
}

impl View {
    fn hear(
        &mut self,
        notice: Notice,
        session: &mut Session,
        cx: &mut FrameContext<'_>,
    ) -> Result<(), Ending> {
        if let Some(scene) = session.scene() {
            self.report(&notice, scene, cx);
        }
        match notice {
            Notice::Arrived { way, .. } => self.arrive(way, session, cx),
            Notice::GateShut { message, .. } => self.banners.remark(message),
            Notice::Reached => {
                self.chase = self.chase.map(|(monster, _)| (monster, None));
                if let Some(subject) = self.run.take().and_then(|run| run.subject) {
                    self.act_on(subject, session);
                }
            }
            Notice::Stuck | Notice::Died => (self.run, self.chase) = (None, None),
            Notice::Chat(line) if self.dialog.hear(&line) => {}
            Notice::Chat(line) => {
                self.countdown.hear(&line, cx.interface);
                cx.cues.extend(self.chat.hear(line));
            }
            Notice::Answered(request, _) if self.social.was_a_refresh(request) => {}
            Notice::Answered(request, answer) => {
                self.chat.answered(request, answer.is_ok(), session.scene());
                let was_a_move = self.moves.extract_if(.., |asked| *asked == request).count() > 0;
                self.dialog.answered(request);
                self.chooser.answered(request);
                match answer {
                    Ok(Some(roster)) => self.chat.list(&roster),
                    Ok(None) => cx.cues.extend(was_a_move.then(|| Cue::plain("item", 0.5))),
                    Err(refusal) if self.chat.refused(request, refusal) => {}
                    Err(refusal) => self.refuse(refusal, cx),
                }
            }
            Notice::Closed(ending) => return Err(ending),
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self, session: &mut Session, cx: &mut FrameContext<'_>) -> Option<Picture> {
        let now = Instant::now();
        self.controls.glide(cx.time.elapsed_s);
        // Rounded, or the end of a glide would keep changing the settings.
        cx.settings.remembered.camera_distance =
            (self.controls.orbit.distance_m * 10.0).round() / 10.0;
        cx.settings.remembered.always_run = self.controls.always_runs;
        self.update_land(session, cx);
        self.apply_presses(session, cx);
        self.keep_chasing(session, cx);
        fighting::forget_a_dead_monster(session);
        let picture = self.stage(session, cx, now);
        self.show_panels(session, cx, picture.as_ref(), now);
        picture
    }

    fn ask(&mut self, session: &mut Session, ask: Ask) {
        let is_a_move =
            matches!(ask, Ask::Move { .. } | Ask::Gather(_) | Ask::Craft { .. } | Ask::Sort { .. });
        let request = self.chat.ask(session, ask);
        self.moves.extend(is_a_move.then_some(request));
    }
}
