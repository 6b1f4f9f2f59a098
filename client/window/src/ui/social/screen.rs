//! The social screen: the party, friends, the guild, who is near, and who is ignored.

use egui::{Button, Color32, RichText, Ui, vec2};
use waystone_proto::{
    limits::{MAX_FRIENDS, MAX_GUILD, MAX_LINE_BYTES, MAX_PARTY},
    v1::{Contact, Guild, MemberRank},
};
use waystone_session::{Ask, Group, GroupAsk, InvitedTo, Listing, Scene, rank_name};

use super::{Intent, absence, guarded_button};
use crate::ui::{
    FrameContext, capitalised,
    forms::{column, entry, help, mark_entry, side_panel},
    theme::{self, FADED, FRIEND, GOLD, GUILD, LEAF, PARCHMENT, PARTY},
    widgets::{caption, field, was_entered},
};

const WIDTH: f32 = 440.0;
const LIST_HEIGHT: f32 = 232.0;
const MAX_NAME_CHARS: usize = 64;
const MAX_NEARBY: usize = 50;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Party,
    Friends,
    Guild,
    Nearby,
    Ignored,
}

#[derive(Default)]
pub(crate) struct SocialScreen {
    tab: Tab,
    /// What is in the tab's field.
    typed: String,
    /// The guild's tag and message, while they are being edited.
    draft: Option<(String, String)>,
}

/// One frame of one tab.
struct Page<'a> {
    scene: &'a Scene,
    asks: &'a mut Vec<Ask>,
    intents: &'a mut Vec<Intent>,
    typed: &'a mut String,
}

impl Tab {
    const ALL: [(Self, &str); 5] = [
        (Self::Party, "Party"),
        (Self::Friends, "Friends"),
        (Self::Guild, "Guild"),
        (Self::Nearby, "Nearby"),
        (Self::Ignored, "Ignored"),
    ];

    fn of(invitation: &InvitedTo) -> Self {
        match invitation {
            InvitedTo::Party => Self::Party,
            InvitedTo::Guild(_) => Self::Guild,
            InvitedTo::Friendship => Self::Friends,
        }
    }
}

impl SocialScreen {
    pub(crate) fn showing(listing: Listing) -> Self {
        let tab = match listing {
            Listing::Group(Group::Party) => Tab::Party,
            Listing::Group(Group::Guild) => Tab::Guild,
            Listing::Friends => Tab::Friends,
        };
        Self { tab, ..Self::default() }
    }

    /// Returns whether it stays open.
    pub(crate) fn show(
        &mut self,
        cx: &mut FrameContext<'_>,
        scene: &Scene,
        ignored: &[String],
        intents: &mut Vec<Intent>,
    ) -> bool {
        side_panel(cx.interface, "Social", WIDTH, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for (tab, name) in Tab::ALL {
                    let invitations = scene.groups.invitations().iter();
                    let label = match invitations.filter(|it| Tab::of(&it.to) == tab).count() {
                        0 => RichText::new(name),
                        count => RichText::new(format!("{name} ({count})")).color(GOLD),
                    };
                    if ui.selectable_label(self.tab == tab, label).clicked() {
                        *self = Self { tab, ..Self::default() };
                    }
                }
            });
            let mut page = Page { scene, asks: &mut cx.asks, intents, typed: &mut self.typed };
            match (self.tab, scene.groups.guild()) {
                (Tab::Party, _) => page.party(ui),
                (Tab::Friends, _) => page.friends(ui),
                (Tab::Guild, Some(guild)) => page.guild(ui, guild, &mut self.draft),
                (Tab::Guild, None) => page.no_guild(ui),
                (Tab::Nearby, _) => page.nearby(ui),
                (Tab::Ignored, _) => page.ignored(ui, ignored),
            }
        })
    }
}

impl Page<'_> {
    fn party(&mut self, ui: &mut Ui) {
        let (scene, size) = (self.scene, self.scene.groups.party().len());
        let leads = scene.groups.party_leader().is_none_or(|leader| leader == scene.name);
        self.list(ui, Tab::Party, |page, ui| {
            if size == 0 {
                help(ui, "A party of up to five shares its kills, and stays together through every gate. Invite someone by name, or from Nearby.");
            }
            for member in scene.party() {
                let level = member.level.map(|level| format!("Level {level} · ")).unwrap_or_default();
                let place = absence(&member, scene).unwrap_or_else(|| "Here".to_owned());
                let colour = if member.place.is_some() { PARTY } else { FADED };
                let emblem = member.is_leader.then_some(("crown", GOLD));
                page.player(ui, (member.name, colour), &(level + &place), emblem);
            }
        });
        if leads
            && size < MAX_PARTY
            && let Some(name) = self.form(ui, "A player's name", "Invite")
        {
            self.asks.push(Ask::Group(Group::Party, GroupAsk::Invite(name)));
        }
        if size > 0 {
            ui.horizontal(|ui| {
                self.talk(ui, "/p ");
                let leaves = ui.button("Leave").clicked().then_some(GroupAsk::Leave);
                let ends = (leads && grave(ui, "Disband")).then_some(GroupAsk::Disband);
                self.asks.extend(leaves.or(ends).map(|ask| Ask::Group(Group::Party, ask)));
            });
        }
    }

    fn friends(&mut self, ui: &mut Ui) {
        let friends = self.scene.groups.friends();
        self.list(ui, Tab::Friends, |page, ui| {
            if friends.is_empty() {
                help(ui, "Friends see when each other is online, and where. Both must agree.");
            } else {
                caption(ui, &headcount(friends));
            }
            for friend in online_first(friends) {
                let (colour, place) = presence(friend, FRIEND);
                page.player(ui, (&friend.name, colour), place, None);
            }
        });
        if friends.len() < MAX_FRIENDS {
            let name = self.form(ui, "A player's name", "Add friend");
            self.asks.extend(name.map(Ask::Befriend));
        }
    }

    fn no_guild(&mut self, ui: &mut Ui) {
        self.list(ui, Tab::Guild, |_, ui| {
            help(ui, "A guild has up to 200 members, a channel of its own, and a tag beside their names. Start one, or ask an officer of one to invite you.");
        });
        if let Some(name) = self.form(ui, "A name for your guild", "Create") {
            self.asks.push(Ask::Group(Group::Guild, GroupAsk::Create(name)));
        }
    }

    fn guild(&mut self, ui: &mut Ui, guild: &Guild, draft: &mut Option<(String, String)>) {
        let own = self.scene.groups.rank_of(&self.scene.name);
        let (leads, is_officer) =
            (own == Some(MemberRank::Leader), own >= Some(MemberRank::Officer));
        self.list(ui, Tab::Guild, |page, ui| {
            let title = RichText::new(format!("{} <{}>", guild.name, guild.tag));
            ui.label(title.font(theme::display(17.0)).color(GUILD));
            if !guild.message.is_empty() {
                ui.label(RichText::new(&guild.message).size(16.0));
            }
            ui.add_space(6.0);
            caption(ui, &headcount(&guild.members));
            for member in online_first(&guild.members) {
                let (colour, place) = presence(member, PARCHMENT);
                let emblem = match member.rank() {
                    MemberRank::Leader => Some(("crown", GOLD)),
                    MemberRank::Officer => Some(("star", PARCHMENT)),
                    MemberRank::Member | MemberRank::Unspecified => None,
                };
                let note = format!("{} · {place}", capitalised(rank_name(member.rank())));
                page.player(ui, (&member.name, colour), &note, emblem);
            }
        });
        if draft.is_some() {
            return self.edit(ui, guild, leads, draft);
        }
        if is_officer
            && guild.members.len() < MAX_GUILD
            && let Some(name) = self.form(ui, "A player's name", "Invite")
        {
            self.asks.push(Ask::Group(Group::Guild, GroupAsk::Invite(name)));
        }
        ui.horizontal(|ui| {
            self.talk(ui, "/g ");
            if is_officer && ui.button("Edit").clicked() {
                *draft = Some((guild.tag.clone(), guild.message.clone()));
            }
            let leaves = grave(ui, "Leave").then_some(GroupAsk::Leave);
            let ends = (leads && grave(ui, "Disband")).then_some(GroupAsk::Disband);
            self.asks.extend(leaves.or(ends).map(|ask| Ask::Group(Group::Guild, ask)));
        });
    }

    fn edit(
        &mut self,
        ui: &mut Ui,
        guild: &Guild,
        leads: bool,
        draft: &mut Option<(String, String)>,
    ) {
        let Some((tag, message)) = draft else { return };
        let is_entered = was_entered(
            &ui.add(field(message, "A message for the members").char_limit(MAX_LINE_BYTES)),
        );
        let row = ui.horizontal(|ui| {
            if leads {
                ui.label("Tag");
                ui.add(field(tag, "").margin(vec2(8.0, 5.0)).char_limit(4).desired_width(64.0));
            }
            (ui.button("Save").clicked() || is_entered, ui.button("Cancel").clicked())
        });
        let (saves, cancels) = row.inner;
        if let Some((tag, message)) = draft.take_if(|_| saves || cancels).filter(|_| saves) {
            let tag = (tag != guild.tag).then_some(GroupAsk::SetTag(tag));
            let message = (message != guild.message).then_some(GroupAsk::SetMessage(message));
            self.asks
                .extend(tag.into_iter().chain(message).map(|ask| Ask::Group(Group::Guild, ask)));
        }
    }

    fn nearby(&mut self, ui: &mut Ui) {
        let scene = self.scene;
        let mut players: Vec<_> = scene.others().filter(|other| other.is_player()).collect();
        players.sort_by(|a, b| scene.gap_to(a).total_cmp(&scene.gap_to(b)));
        players.truncate(MAX_NEARBY);
        // Or the rows would change places as people walk.
        players.sort_by_key(|other| &other.name);
        self.list(ui, Tab::Nearby, |page, ui| {
            if players.is_empty() {
                help(ui, "Nobody is in sight.");
            }
            for other in players {
                let colour = if scene.groups.is_in_party(&other.name) { PARTY } else { FRIEND };
                let note = format!("Level {} · {:.0} m", other.level, scene.gap_to(other));
                page.player(ui, (&other.name, colour), &note, None);
            }
        });
        help(ui, "Click a name here, or right-click a player, to invite, trade, duel or befriend.");
    }

    fn ignored(&mut self, ui: &mut Ui, names: &[String]) {
        self.list(ui, Tab::Ignored, |page, ui| {
            help(ui, "Their lines, invitations and requests do not reach you, in any world.");
            names.iter().for_each(|name| page.player(ui, (name, PARCHMENT), "", None));
        });
        let name = self.form(ui, "A player's name", "Ignore");
        self.intents.extend(name.map(|name| Intent::SetIgnored { name, ignored: true }));
    }

    /// It scrolls, and begins with the tab's invitations.
    fn list(&mut self, ui: &mut Ui, tab: Tab, fill: impl FnOnce(&mut Self, &mut Ui)) {
        column(ui, "people", vec2(WIDTH, LIST_HEIGHT), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for invitation in
                self.scene.groups.invitations().iter().filter(|it| Tab::of(&it.to) == tab)
            {
                ui.colored_label(LEAF, invitation.to_string());
                ui.horizontal(|ui| {
                    for (label, accepts) in [("Accept", true), ("Decline", false)] {
                        self.asks
                            .extend(ui.button(label).clicked().then(|| invitation.answer(accepts)));
                    }
                });
                ui.add_space(6.0);
            }
            fill(self, ui);
        });
    }

    /// A row that opens their menu.
    fn player(
        &mut self,
        ui: &mut Ui,
        (name, colour): (&str, Color32),
        note: &str,
        emblem: Option<(&str, Color32)>,
    ) {
        let row = entry(ui, (name, colour), note, false);
        if let Some((emblem, colour)) = emblem {
            mark_entry(ui, &row, emblem, colour);
        }
        if (row.clicked() || row.secondary_clicked()) && name != self.scene.name {
            self.intents.push(Intent::OpenMenu(name.to_owned()));
        }
    }

    /// A field and its button. Returns the name, once it is sent.
    fn form(&mut self, ui: &mut Ui, hint: &str, label: &str) -> Option<String> {
        let row = ui.horizontal(|ui| {
            let name =
                field(self.typed, hint).char_limit(MAX_NAME_CHARS).desired_width(WIDTH - 130.0);
            let is_entered = was_entered(&ui.add(name));
            ui.add_sized([ui.available_width(), 36.0], Button::new(label)).clicked() || is_entered
        });
        row.inner
            .then(|| std::mem::take(self.typed).trim().to_owned())
            .filter(|name| !name.is_empty())
    }

    fn talk(&mut self, ui: &mut Ui, start: &str) {
        self.intents
            .extend(ui.button("Talk").clicked().then(|| Intent::OpenChat(start.to_owned())));
    }
}

fn grave(ui: &mut Ui, label: &str) -> bool {
    guarded_button(ui, label, |ui, button| ui.add(button))
}

fn headcount(contacts: &[Contact]) -> String {
    let online = contacts.iter().filter(|contact| !contact.land.is_empty()).count();
    format!("{online} of {} online", contacts.len())
}

fn online_first(contacts: &[Contact]) -> Vec<&Contact> {
    let mut sorted: Vec<_> = contacts.iter().collect();
    sorted.sort_by_cached_key(|it| (it.land.is_empty(), -it.rank, it.name.to_lowercase()));
    sorted
}

fn presence(contact: &Contact, online: Color32) -> (Color32, &str) {
    if contact.land.is_empty() { (FADED, "Offline") } else { (online, &contact.land) }
}
