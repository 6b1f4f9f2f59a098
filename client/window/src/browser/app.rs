//! Passes the page's events to the client.

use egui::{IMEPurpose, OutputCommand};
use web_time::Instant;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    platform::web::WindowAttributesExtWebSys,
    window::{Window, WindowId},
};

use super::{page, slow_frame::SlowFrame};
use crate::{
    WindowError,
    client::Client,
    display::Display,
    play::{Entry, Play},
    settings::Video,
    ui::sentence,
};

/// The interface may take this many to act on a key or a click.
const FRAMES_FOR_AN_INPUT: u8 = 3;

pub(super) enum Command {
    Enter(Entry),
    RunUnseen,
    ReleaseKeys,
    /// From the page's own text field, which has the keyboard while one of ours has the focus.
    Edit(egui::Event),
}

pub(super) struct App {
    client: Client,
    display: Option<Display>,
    /// As the browser last had it. The player can leave a full screen without asking us.
    is_full_screen: bool,
    /// winit cancels a request when another is made.
    awaits_frame: bool,
    slow_frame: Option<SlowFrame>,
    /// To be run unseen, so that the player's input does not wait for a slow frame.
    frames_owed: u8,
}

impl App {
    pub(super) fn new(mut client: Client) -> Self {
        // A browser grants it only to a click or a key.
        client.settings.video.full_screen = false;
        Self {
            client,
            display: None,
            is_full_screen: false,
            awaits_frame: false,
            slow_frame: None,
            frames_owed: 0,
        }
    }

    fn is_in_play(&self) -> bool {
        self.client.play.is_some() || self.client.title.entry.is_some()
    }

    fn on_animation_frame(&mut self) {
        let Some(display) = &self.display else { return };
        if let Some(frame) = self.slow_frame.take_if(|it| it.is_finished(&display.graphics.gpu)) {
            // The browser would wait for the next frame too, if that were begun now.
            display.present(frame.target);
        } else if self.slow_frame.is_none() || self.frames_owed > 0 {
            self.frames_owed = self.frames_owed.saturating_sub(1);
            self.frame(self.slow_frame.is_none());
        }
    }

    fn frame(&mut self, is_in_sight: bool) {
        let Some(display) = &mut self.display else { return };
        let (client, page) = (&mut self.client, page());
        // winit would enlarge the canvas alone, and leave the page's text field out of reach.
        let video = Video { full_screen: false, ..client.settings.video };
        display.follow(video);
        let was_full_screen = std::mem::replace(&mut self.is_full_screen, page.is_full_screen());
        if self.is_full_screen != was_full_screen {
            client.settings.video.full_screen = self.is_full_screen;
        }
        let wanted = client.settings.video.full_screen;
        let mut land = None;
        let (cost, target) = display.frame(is_in_sight, |interface, graphics| {
            let picture = client.frame(interface, graphics);
            hand_over_text(interface);
            land =
                picture.as_ref().and_then(|it| Some(it.scenery.as_ref()?.land().name().to_owned()));
            picture
        });
        if let Some(target) = target {
            client.overlay.record(cost);
            match &display.graphics.gpu {
                gpu if SlowFrame::is_expected_of(gpu) => {
                    self.slow_frame = Some(SlowFrame::watch(target, gpu))
                }
                _ => display.present(target),
            }
        }
        if client.settings.video.full_screen != wanted {
            page.set_full_screen(!wanted);
        }
        if let Some(Play { player, .. }) = &client.play {
            let trouble = player.with(|session| session.trouble(Instant::now()));
            page.warn(&trouble.map(|it| sentence(it.reason)).unwrap_or_default());
            if let Some(land) = land {
                page.arrive(player.account.name(), &land);
            }
        }
        if let Some(failure) = display.failure() {
            self.fail(&failure);
        }
    }

    fn fail(&mut self, failure: &WindowError) {
        (self.slow_frame, self.display, self.client.play) = (None, None, None);
        page().fail(&sentence(failure));
    }
}

impl ApplicationHandler<Command> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        // This is called again when the page comes back from the browser's history.
        if self.display.is_some() {
            return;
        }
        let attributes = Window::default_attributes()
            .with_title("Waystone")
            .with_active(false)
            .with_canvas(Some(page().canvas()));
        match Display::open(
            event_loop,
            attributes,
            self.client.models.clone(),
            self.client.settings.video,
        ) {
            Ok(mut display) => {
                display.give_to_interface(&WindowEvent::Focused(true));
                self.display = Some(display);
            }
            Err(failure) => self.fail(&failure),
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, command: Command) {
        let is_in_play = self.is_in_play();
        let Some(display) = &mut self.display else { return };
        match command {
            Command::Enter(entry) => {
                self.client.title.entry = Some(entry);
                self.frame(false);
            }
            Command::RunUnseen if is_in_play => self.frame(false),
            Command::RunUnseen => {}
            Command::ReleaseKeys => {
                _ = self.client.takes(&WindowEvent::Focused(false), display.interface())
            }
            Command::Edit(event) => {
                display.interface.egui_input_mut().events.push(event);
                self.frames_owed = FRAMES_FOR_AN_INPUT;
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let is_in_play = self.is_in_play();
        let Some(display) = &mut self.display else { return };
        if event != WindowEvent::RedrawRequested {
            self.frames_owed = FRAMES_FOR_AN_INPUT;
        }
        match event {
            WindowEvent::RedrawRequested => {
                self.awaits_frame = false;
                if is_in_play {
                    self.on_animation_frame();
                }
            }
            event if self.client.takes(&event, display.interface()) => {}
            // A hidden tab may be closed without another word.
            WindowEvent::Occluded(true) => self.client.save_settings(),
            // The canvas loses the focus to the page's text field, but the interface keeps it.
            WindowEvent::Focused(_) => {}
            event => display.give_to_interface(&event),
        }
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        if let Some(display) =
            self.display.as_ref().filter(|_| self.is_in_play() && !self.awaits_frame)
        {
            display.request_frame();
            self.awaits_frame = true;
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.client.save_settings();
    }
}

/// Only a real text field gets an input method, the clipboard or a keyboard on the screen.
fn hand_over_text(interface: &egui::Context) {
    let (keyboard, zoom) = (page().keyboard(), interface.zoom_factor());
    let (field, commands) = interface.output_mut(|it| (it.ime, std::mem::take(&mut it.commands)));
    match field {
        Some(field) => {
            let (rect, is_secret) = (field.rect * zoom, field.purpose == IMEPurpose::Password);
            keyboard.enter_field(rect.left(), rect.top(), rect.width(), rect.height(), is_secret);
        }
        None => keyboard.leave_field(),
    }
    for command in commands {
        if let OutputCommand::CopyText(text) = command {
            keyboard.copy(&text);
        }
    }
}
