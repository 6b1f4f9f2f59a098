//! The lines that have been said, and the field for saying one.

mod command;

use std::{collections::VecDeque, time::Duration};

use egui::{Align2, Color32, Id, Key, ScrollArea, Ui, text::CCursor, text::CCursorRange, vec2};
use waystone_proto::{
    limits::MAX_LINE_BYTES,
    v1::{Channel, Line, Roster},
};
use waystone_session::{Ask, AskError, ChatCommand, Group, RequestId, Scene, Session};
use web_time::Instant;

use command::Command;

use super::{
    FrameContext, sentence,
    social::Intent,
    theme::{self, FADED, GOLD, GUILD, INK, PARCHMENT, PARTY, WARNING},
    widgets::{backdrop, field, pinned, room_in_a_panel},
};
use crate::{easing::ease, platform::shell::Account, sound::Cue};

const MAX_LINES: usize = 200;
/// Leaves room for a command and a name. A line that is too long is refused.
const MAX_TYPED_CHARS: usize = 2 * MAX_LINE_BYTES;
const RECENT_LINES: usize = 7;
const FADES_AFTER_S: f32 = 25.0;
const BUBBLE_LIFE: Duration = Duration::from_secs(7);
const WIDTH: f32 = 330.0;
/// The narrowest screen on which the lines fit beside the action bar.
const BESIDE_THE_BAR: f32 = 1210.0;

struct Entry {
    words: String,
    colour: Color32,
    at: Instant,
    /// The line itself, if it was said nearby, for the speech bubble.
    aloud: Option<Line>,
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Closed,
    /// Opened, but the field does not have the keyboard focus until the next frame.
    Opening,
    Open,
}

pub(crate) struct Chat {
    account: Account,
    entries: VecDeque<Entry>,
    field: Field,
    typed: String,
    /// The last line that was sent, refused or abandoned. The up arrow brings it back.
    last_typed: String,
    last_request: Option<RequestId>,
    last_teller: Option<String>,
    /// Where plain lines go, if not to those near.
    audience: Option<Group>,
    /// Requests that may need a word when they are answered.
    watched: Vec<(RequestId, Ask)>,
}

impl Chat {
    pub(crate) fn new(account: Account) -> Self {
        Self {
            account,
            entries: VecDeque::new(),
            field: Field::Closed,
            typed: String::new(),
            last_typed: String::new(),
            last_request: None,
            last_teller: None,
            audience: None,
            watched: Vec::new(),
        }
    }

    pub(crate) fn open(&mut self, start: &str) {
        self.close();
        self.field = Field::Opening;
        start.clone_into(&mut self.typed);
    }

    /// Returns what had been typed.
    fn close(&mut self) -> Option<String> {
        self.field = Field::Closed;
        let line = Some(std::mem::take(&mut self.typed)).filter(|line| !line.trim().is_empty());
        line.inspect(|line| self.last_typed.clone_from(line))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.field != Field::Closed
    }

    /// A line that is meant for the player alone makes a sound.
    pub(crate) fn hear(&mut self, line: Line) -> Option<Cue> {
        const PRIVATE: Color32 = Color32::from_rgb(226, 170, 255);
        let (Line { from, text, to, .. }, is_own) = (&line, line.from == self.account.name());
        let (words, colour) = match line.channel() {
            Channel::World => (format!("{from} shouts: {text}"), Color32::from_rgb(255, 190, 120)),
            Channel::Private if is_own => (format!("You tell {to}: {text}"), PRIVATE),
            Channel::Private => (format!("{from} tells you: {text}"), PRIVATE),
            Channel::Npc => (format!("The {from} says: {text}"), GOLD),
            Channel::Party => (format!("[Party] {from}: {text}"), PARTY),
            Channel::Guild => (format!("[Guild] {from}: {text}"), GUILD),
            Channel::Announcement => (format!("[Announcement] {text}"), theme::LEAF),
            Channel::Nearby | Channel::Unspecified => (format!("{from}: {text}"), PARCHMENT),
        };
        let is_told = line.channel() == Channel::Private && !is_own;
        if is_told {
            self.last_teller = Some(from.clone());
        }
        self.add(words, colour, Some(line).filter(|line| line.channel() == Channel::Nearby));
        is_told.then(|| Cue::plain("message", 0.4))
    }

    pub(crate) fn list(&mut self, roster: &Roster) {
        let names: Vec<_> = roster
            .players
            .iter()
            .map(|player| format!("{} ({})", player.name, player.land))
            .collect();
        let more = if names.len() < roster.total as usize { ", and others" } else { "" };
        self.add(format!("{} online: {}{more}.", roster.total, names.join(", ")), FADED, None);
    }

    pub(crate) fn note(&mut self, words: String, colour: Color32) {
        self.add(words, colour, None);
    }

    /// Asks, and says so when it is done, if no other news will.
    pub(crate) fn ask(&mut self, session: &mut Session, ask: Ask) -> RequestId {
        let request = session.ask(ask.clone());
        self.watched.push((request, ask));
        request
    }

    pub(crate) fn answered(&mut self, request: RequestId, is_done: bool, scene: Option<&Scene>) {
        let asked =
            self.watched.extract_if(.., |(id, _)| *id == request).last().filter(|_| is_done);
        if let Some(words) = asked.zip(scene).and_then(|((_, ask), scene)| ask.confirmation(scene))
        {
            self.note(words, FADED);
        }
    }

    /// Returns whether the refused request was sent by the chat.
    pub(crate) fn refused(&mut self, request: RequestId, cause: AskError) -> bool {
        let is_ours = self.last_request == Some(request);
        if is_ours {
            self.complain(cause);
        }
        is_ours
    }

    pub(crate) fn lately_said(&self, name: &str) -> Option<&str> {
        let recent = self.entries.iter().rev().take_while(|entry| entry.at.elapsed() < BUBBLE_LIFE);
        recent
            .filter_map(|entry| entry.aloud.as_ref())
            .find(|line| line.from == name)
            .map(|line| line.text.as_str())
    }

    fn complain(&mut self, cause: impl ToString) {
        self.add(sentence(cause) + " The up arrow brings your line back.", WARNING, None);
    }

    fn add(&mut self, words: String, colour: Color32, aloud: Option<Line>) {
        self.entries.drain(..(self.entries.len() + 1).saturating_sub(MAX_LINES));
        self.entries.push_back(Entry { words, colour, at: Instant::now(), aloud });
    }

    pub(crate) fn show(
        &mut self,
        cx: &FrameContext<'_>,
        session: &mut Session,
        intents: &mut Vec<Intent>,
    ) {
        if self.field == Field::Closed {
            // Only between lines, so that one that was begun for a group is never said aloud.
            let groups = session.scene().map(|scene| &scene.groups);
            self.audience.take_if(|group| {
                groups.is_some_and(|groups| match group {
                    Group::Party => groups.party().is_empty(),
                    Group::Guild => groups.guild().is_none(),
                })
            });
            return self.recent_lines(cx.interface);
        }
        let area = pinned("chat", Align2::LEFT_BOTTOM, [16.0, -16.0]).fade_in(false);
        area.show(cx.interface, |ui| {
            theme::panel().inner_margin(10).multiply_with_opacity(0.92).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 3.0;
                let height = room_in_a_panel(ui.ctx()).y.min(220.0);
                let history = ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .stick_to_bottom(true);
                history.show(ui, |ui| {
                    for entry in &self.entries {
                        ui.colored_label(entry.colour, &entry.words);
                    }
                });
                self.edit(ui, session, intents);
            });
        });
    }

    fn edit(&mut self, ui: &mut Ui, session: &mut Session, intents: &mut Vec<Intent>) {
        let id = Id::unique("chat field");
        let recalls = ui.input(|input| input.key_pressed(Key::ArrowUp));
        if recalls {
            self.typed.clone_from(&self.last_typed);
            // Or the field would move the cursor to its start.
            ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::ArrowUp));
        }
        if recalls || self.field == Field::Opening {
            let mut state = egui::TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state
                .cursor
                .set_char_range(Some(CCursorRange::one(CCursor::new(self.typed.chars().count()))));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let (hint, colour) = match self.audience {
            Some(Group::Party) => ("To your party, or /s to those near", PARTY),
            Some(Group::Guild) => ("To your guild, or /s to those near", GUILD),
            None => ("Say something, or /help", PARCHMENT),
        };
        let typing = ui.add(
            field(&mut self.typed, hint).text_color(colour).id(id).char_limit(MAX_TYPED_CHARS),
        );
        if ui.input(|input| input.key_pressed(Key::Enter)) {
            typing.surrender_focus();
            if let Some(line) = self.close() {
                self.send(&line, session, intents);
            }
        } else if !ui.is_sizing_pass() {
            self.field = Field::Open;
            if !ui.memory(|memory| memory.has_focus(id)) {
                self.close();
            }
        }
    }

    fn send(&mut self, line: &str, session: &mut Session, intents: &mut Vec<Intent>) {
        match command::parse(line, self.audience, self.last_teller.as_deref()) {
            Ok(Command::Chat(ChatCommand::Ask(ask))) => {
                self.last_request = Some(self.ask(session, ask))
            }
            Ok(Command::Address(audience, line)) => {
                self.audience = audience;
                self.last_request = line.map(|ask| session.ask(ask));
            }
            Ok(Command::Help) => self.add(command::HELP.to_owned(), FADED, None),
            Ok(Command::Chat(ChatCommand::List(listing))) => intents.push(Intent::Show(listing)),
            Ok(Command::Chat(ChatCommand::ListIgnored)) => {
                let names = Some(session.ignored().join(", ")).filter(|names| !names.is_empty());
                self.add(
                    format!("You ignore {}.", names.as_deref().unwrap_or("nobody")),
                    FADED,
                    None,
                );
            }
            Ok(Command::Chat(ChatCommand::SetIgnored { name, ignored })) => {
                intents.push(Intent::SetIgnored { name, ignored });
            }
            Err(cause) => self.complain(cause),
        }
    }

    /// These take no clicks, so the land behind them can still be dragged.
    fn recent_lines(&self, interface: &egui::Context) {
        // In a narrow window they stay above the action bar, and below the health bar.
        let screen = interface.content_rect();
        let lift = if screen.width() < BESIDE_THE_BAR { 98.0 } else { 22.0 };
        let mut foot = screen.left_bottom() + vec2(24.0, -lift);
        for entry in self.entries.iter().rev().take(RECENT_LINES) {
            if foot.y < 120.0 {
                break;
            }
            let mut painter = backdrop(interface);
            painter.set_opacity(ease(
                FADES_AFTER_S + 2.0,
                FADES_AFTER_S,
                entry.at.elapsed().as_secs_f32(),
            ));
            let galley =
                painter.layout(entry.words.clone(), theme::body(17.0), entry.colour, WIDTH);
            let rect = Align2::LEFT_BOTTOM.anchor_size(foot, galley.size());
            painter.rect_filled(rect.expand2(vec2(8.0, 2.0)), 4, INK.gamma_multiply(0.7));
            painter.galley(rect.min, galley, entry.colour);
            foot.y = rect.top() - 6.0;
        }
    }
}
