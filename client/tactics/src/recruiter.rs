//! How bots form a party, and mend it when a member has been dropped or has gone for good.

use std::time::{Duration, Instant};

use waystone_session::{Ask, Group, GroupAsk, InvitedTo, Scene, Session};

/// An answer takes a moment, and one who has been invited needs no second invitation at once.
const ASK_AGAIN: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Recruiter {
    asked_at: Option<Instant>,
}

impl Recruiter {
    /// Each bot of a party calls this, as often as it thinks, with the same names in the same
    /// order, its own among them. The first invites the others. Returns whether they are now that
    /// party, which one bot alone always is.
    pub fn think(&mut self, session: &mut Session, names: &[String], now: Instant) -> bool {
        let Some(scene) = session.scene() else { return false };
        let (party, is_alone) = (scene.groups.party(), names.len() < 2);
        if party.len() == if is_alone { 0 } else { names.len() }
            && party.iter().all(|member| names.contains(&member.name))
        {
            self.asked_at = None;
            return true;
        }
        if session.is_playing() && self.asked_at.is_none_or(|at| now - at >= ASK_AGAIN) {
            for ask in next_steps(scene, names) {
                self.asked_at = Some(now);
                session.ask(Ask::Group(Group::Party, ask));
            }
        }
        false
    }
}

fn next_steps(scene: &Scene, names: &[String]) -> Vec<GroupAsk> {
    let (groups, own) = (&scene.groups, &scene.name);
    let missing = names.iter().filter(|name| *name != own && !groups.is_in_party(name));
    let invitations = missing.cloned().map(GroupAsk::Invite);
    match groups.party_leader() {
        Some(leader) if leader == own => {
            let members = groups.party().iter().map(|member| &member.name);
            let strangers = members.filter(|name| !names.contains(name));
            strangers.cloned().map(GroupAsk::Kick).chain(invitations).collect()
        }
        Some(leader) if names.iter().any(|name| name == leader) => Vec::new(),
        Some(_) => vec![GroupAsk::Leave],
        None => {
            let mut waiting = groups.invitations().iter();
            match waiting.find(|it| it.to == InvitedTo::Party && names.contains(&it.from)) {
                Some(invitation) => vec![GroupAsk::Accept(invitation.from.clone())],
                None => invitations.filter(|_| names.first() == Some(own)).collect(),
            }
        }
    }
}
