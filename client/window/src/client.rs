//! The title screen or the game, and what both have: settings, sound and the overlay.

use std::{path::Path, sync::Arc};

use waystone_game::TimeOfDay;
use winit::event::WindowEvent;

use crate::{
    assets::Models,
    graphics::Graphics,
    platform::{SettingsStore, Title},
    play::Play,
    render::Picture,
    settings::{Remembered, Settings, SettingsFile},
    sound::{Sound, Surroundings},
    stage::Time,
    ui::{FrameContext, Overlay, SettingsWindow},
};

/// The shaders' clock wraps after this, before `f32` would lose enough precision to jerk.
const CLOCK_WRAPS_S: f64 = 7200.0;
/// A longer frame counts as this long, so animations resume after a pause.
const LONGEST_FRAME_S: f32 = 0.5;

pub(crate) struct Client {
    pub(crate) settings: Settings,
    pub(crate) models: Arc<Models>,
    pub(crate) overlay: Overlay,
    pub(crate) has_quit: bool,
    pub(crate) title: Title,
    pub(crate) play: Option<Play>,
    /// The player last used a finger, and not a mouse or a key.
    pub(crate) by_touch: bool,
    file: SettingsFile,
    settings_window: SettingsWindow,
    sound: Sound,
    hour: Option<TimeOfDay>,
}

impl Client {
    pub(crate) fn new(
        store: Option<SettingsStore>,
        assets: Option<&Path>,
        title: impl FnOnce(&Remembered) -> Title,
        hour: Option<TimeOfDay>,
    ) -> Self {
        let (file, settings) = SettingsFile::open(store);
        Self {
            sound: Sound::start(assets),
            models: Arc::new(Models::load(assets)),
            title: title(&settings.remembered),
            overlay: Overlay::default(),
            settings_window: SettingsWindow::default(),
            has_quit: false,
            play: None,
            by_touch: false,
            hour,
            settings,
            file,
        }
    }

    /// Returns whether the game consumed the event, so that the interface must not see it.
    pub(crate) fn takes(&mut self, event: &WindowEvent, interface: &egui::Context) -> bool {
        match event {
            WindowEvent::Touch(_) => self.by_touch = true,
            WindowEvent::MouseInput { .. } => self.by_touch = false,
            // A keyboard on the screen comes up only for text.
            WindowEvent::KeyboardInput { event, .. }
                if event.state.is_pressed() && !interface.text_edit_focused() =>
            {
                self.by_touch = false
            }
            _ => {}
        }
        if self.settings_window.takes(event, &mut self.settings.keys) {
            return true;
        }
        let Some(play) = &mut self.play else { return false };
        play.takes(event, interface, &self.settings, self.settings_window.is_open)
    }

    pub(crate) fn frame(
        &mut self,
        interface: &egui::Context,
        graphics: &mut Graphics,
    ) -> Option<Picture> {
        let time = Time {
            seconds: (interface.time() % CLOCK_WRAPS_S) as f32,
            elapsed_s: interface.input(|input| input.unstable_dt).min(LONGEST_FRAME_S),
        };
        let mut cx = FrameContext {
            interface,
            graphics,
            time,
            settings: &mut self.settings,
            by_touch: self.by_touch,
            cues: Vec::new(),
            asks: Vec::new(),
            settings_are_open: &mut self.settings_window.is_open,
            has_quit: &mut self.has_quit,
        };
        let mut picture = None;
        match self.play.as_mut().map(|play| play.frame(&mut cx)) {
            None => {
                let entry = self.title.show(&mut cx, &self.file.complaints);
                let remembered = &cx.settings.remembered;
                self.play = entry.map(|entry| {
                    Play::enter(entry, self.overlay.observer(), remembered, self.hour)
                });
            }
            Some(Ok(shown)) => picture = shown,
            Some(Err(ending)) => {
                self.title.return_after(&ending);
                self.play = None;
            }
        }
        let picture = picture.or_else(|| self.title.backdrop(&mut cx));
        let mut cues = cx.cues;

        let weather = self.play.as_mut().and_then(Play::weather);
        self.settings_window.show(
            interface,
            &mut self.settings,
            graphics.quality(),
            weather,
            &self.file.complaints,
        );
        if self.settings.video.overlay {
            self.overlay.show(interface, &graphics.gpu);
        }
        cues.extend(crate::ui::clicks(interface));
        if let Some(Picture { camera, look, scenery: Some(scenery), .. }) = &picture {
            let surroundings = Surroundings::of(scenery.land(), look);
            self.sound.play(&cues, camera, surroundings, &self.settings.volume);
        }
        self.file.save_when_settled(&self.settings);
        picture
    }

    pub(crate) fn save_settings(&mut self) {
        self.file.save(&self.settings);
    }
}
