//! A zone's tasks for parties and inboxes. They follow `chat` and `groups` in the zone's server.

use std::{collections::BTreeMap, rc::Rc};

use waystone_proto::{
    CharacterId, ZoneId,
    v1::{Channel, Denial, Line, Notices, Online},
};
use waystone_records::{ContactChange, Contacts};
use waystone_zone::{Action, Event, Failed, Unknown};

use crate::{content::name_of, network::Node, run::Sim, tasks::Shape, zone::Process};

/// The part of the live store that has to do with particular players.
#[derive(Default)]
pub(crate) struct Post {
    presence: BTreeMap<String, ZoneId>,
    notices: Vec<(u64, ZoneId, Notices)>,
    /// Each with its number and whose inbox it is in.
    pub(crate) inboxes: Vec<(u64, String, Line)>,
}

impl Process {
    pub(crate) async fn run_social_task(&self, sim: &Rc<Sim>, task: Action) -> Option<Event> {
        let (sql, zone) = ((self.node, Node::Sql), self.id.clone());
        Some(match task {
            Action::PutPresence { here, gone } => {
                let put = move |_: &Sim, post: &mut Post| {
                    post.presence.retain(|name, theirs| !gone.contains(name) || *theirs != zone);
                    post.presence
                        .extend(here.into_iter().map(|Online { name, .. }| (name, zone.clone())));
                };
                self.live(sim, put).await.ok();
                Event::PresencePut
            }
            Action::ReadNotices { after } => {
                let read = move |_: &Sim, post: &mut Post| {
                    let own = post.notices.iter().filter(|it| it.0 > after && it.1 == zone);
                    own.map(|(number, _, notices)| (*number, notices.clone())).collect()
                };
                Event::NoticesRead(self.live(sim, read).await.map_err(|_| Unknown))
            }
            Action::PostNotices(to, notices) => {
                self.notify(sim, to, notices).await.ok();
                return None;
            }
            Action::ReadInboxes(wanted) => {
                let count = wanted.len();
                let read = move |_: &Sim, post: &mut Post| {
                    let inbox = |(name, after): (String, u64)| {
                        let new = post.inboxes.iter().filter(|it| it.0 > after && it.1 == name);
                        Ok(new.map(|(number, _, line)| (*number, line.clone())).collect())
                    };
                    wanted.into_iter().map(inbox).collect()
                };
                Event::InboxesRead(
                    self.live(sim, read).await.unwrap_or_else(|_| vec![Err(Unknown); count]),
                )
            }
            Action::Post { requester, speaker, line, .. } => {
                let posted = self.deliver(sim, speaker, line).await;
                Event::Relayed(requester, posted.map(|()| None).map_err(|_| Denial::ChatDown))
            }
            Action::ReadContacts(characters) => {
                let read = move |sim: &Sim| sim.sql(|sql| sql.contacts(&characters));
                let contacts = sim.call(sql, Shape::Transaction, read).await.map_err(|_| Unknown);
                Event::ContactsRead(contacts.map(|it| self.without_lost_zones(sim, it)))
            }
            Action::ChangeContacts(requester, actor, ContactChange::Group(request)) => {
                let change = move |sim: &Sim| sim.sql(|sql| sql.change_party(actor, &request));
                let affected = sim.call(sql, Shape::Transaction, change).await;
                let affected = affected.unwrap_or(Err(Denial::GroupsDown));
                affected.iter().for_each(|_| sim.count("changes to parties"));
                for (zone, characters) in affected.clone().unwrap_or_default() {
                    let look_again = characters.iter().map(|character| character.0).collect();
                    self.notify(sim, zone, Notices { look_again, ..Notices::default() }).await.ok();
                }
                Event::ContactsChanged(requester, affected.map(drop))
            }
            Action::RenewCopies(copies) => {
                let life = self.land.plan.dungeon.as_ref()?.lasts;
                let renew = move |sim: &Sim| sim.sql(|sql| sql.renew_copies(&copies, life));
                sim.call(sql, Shape::Statement, renew).await.ok();
                return None;
            }
            Action::Sweep => return None,
            other => unreachable!("no simulated player asks for {other:?}"),
        })
    }

    pub(crate) fn without_lost_zones(&self, sim: &Sim, mut contacts: Contacts) -> Contacts {
        let is_known = |zone: &ZoneId| {
            sim.zone(zone.as_str()).is_some_and(|it| it.is_known_to(sim, self.node))
        };
        contacts.forget_zones(|zone| *zone != self.id && !is_known(zone));
        contacts
    }

    async fn deliver(&self, sim: &Rc<Sim>, speaker: CharacterId, line: Line) -> Result<(), Failed> {
        let mut names = vec![line.to.clone(), line.from.clone()];
        if line.channel() == Channel::Party {
            let party = sim.database.borrow().company(speaker, "").members;
            names = party.into_iter().map(|(member, _)| name_of(member)).collect();
        }
        names.dedup();
        let recipients = names.clone();
        let append = move |sim: &Sim, post: &mut Post| {
            for name in recipients.into_iter().filter(|name| post.presence.contains_key(name)) {
                sim.count("lines through inboxes");
                post.inboxes.push((sim.next_number(), name, line.clone()));
            }
        };
        self.live(sim, append).await?;
        for name in names {
            let mail = vec![name.clone()];
            if let Some(zone) =
                self.live(sim, move |_, post| post.presence.get(&name).cloned()).await?
            {
                self.notify(sim, zone, Notices { mail, ..Notices::default() }).await?;
            }
        }
        Ok(())
    }

    async fn notify(&self, sim: &Rc<Sim>, zone: ZoneId, notices: Notices) -> Result<(), Failed> {
        self.live(sim, move |sim, post| post.notices.push((sim.next_number(), zone, notices))).await
    }

    async fn live<T>(
        &self,
        sim: &Rc<Sim>,
        work: impl FnOnce(&Sim, &mut Post) -> T + 'static,
    ) -> Result<T, Failed> {
        let work = |sim: &Sim| work(sim, &mut sim.live.borrow_mut().post);
        sim.call((self.node, Node::Live), Shape::Transaction, work).await
    }
}
