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

use super::{fence::Fence, page};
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

#[derive(Default)]
struct Frame {
    target: Option<wgpu::SurfaceTexture>,
    land: Option<String>,
}

pub(super) struct App {
    client: Client,
    display: Option<Display>,
    /// As the browser last had it. The player can leave a full screen without asking us.
    is_full_screen: bool,
    /// winit cancels a request when another is made.
    awaits_frame: bool,
    /// With a software renderer, a browser stops the page's thread from when a frame is presented until
    /// it has been drawn, which may be half a second. The session is on that thread, so the frame
    /// waits here instead.
    unfinished: Option<(Frame, Fence)>,
    /// To be run unseen, so that the player's input does not wait for an unfinished one.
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
            unfinished: None,
            frames_owed: 0,
        }
    }

    fn is_in_play(&self) -> bool {
        self.client.play.is_some() || self.client.title.entry.is_some()
    }

    fn on_animation_frame(&mut self) {
        let Some(gpu) = self.display.as_ref().map(|it| it.graphics.gpu.clone()) else { return };
        match &self.unfinished {
            // The browser would wait for the next frame too, if that were begun now.
            Some((_, fence)) if fence.is_passed(&gpu) => {
                self.unfinished.take().into_iter().for_each(|(frame, _)| self.show(frame))
            }
            Some(_) if self.frames_owed > 0 => _ = self.run_frame(false),
            Some(_) => return,
            None => match self.run_frame(true) {
                frame if gpu.is_software() => self.unfinished = Some((frame, Fence::insert(&gpu))),
                frame => self.show(frame),
            },
        }
        self.frames_owed = self.frames_owed.saturating_sub(1);
    }

    fn show(&self, Frame { target, land }: Frame) {
        if let Some((display, target)) = self.display.as_ref().zip(target) {
            display.present(target);
        }
        if let Some((play, land)) = self.client.play.as_ref().zip(land) {
            page().arrive(play.player.account.name(), &land);
        }
    }

    fn run_frame(&mut self, is_in_sight: bool) -> Frame {
        let Some(display) = &mut self.display else { return Frame::default() };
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
        if is_in_sight {
            client.overlay.record(cost);
        }
        if client.settings.video.full_screen != wanted {
            page.set_full_screen(!wanted);
        }
        if let Some(Play { player, .. }) = &client.play {
            let trouble = player.with(|session| session.trouble(Instant::now()));
            page.warn(&trouble.map(|it| sentence(it.reason)).unwrap_or_default());
        }
        if let Some(failure) = display.failure() {
            self.fail(&failure);
        }
        Frame { target, land }
    }

    fn fail(&mut self, failure: &WindowError) {
        (self.unfinished, self.display, self.client.play) = (None, None, None);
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
                self.run_frame(false);
            }
            Command::RunUnseen if is_in_play => {
                let frame = self.run_frame(false);
                self.show(frame);
            }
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
