//! Who may do what to a party or a guild. SQL runs these rules under the group's lock.

use std::cmp::Reverse;

use waystone_proto::{
    CharacterId,
    limits::{MAX_GUILD, MAX_PARTY},
    v1::{Denial, GroupKind, MemberRank},
};

/// It has exactly one leader, unless it has no members and so is over.
#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    kind: GroupKind,
    /// In the order that they joined.
    members: Vec<(CharacterId, MemberRank)>,
}

/// Something that a member does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Change {
    /// Their invitation has been accepted.
    Admit(CharacterId),
    Leave,
    Kick(CharacterId),
    Promote(CharacterId),
    Demote(CharacterId),
    Disband,
}

impl Group {
    /// If the leader is gone, the first to have joined of the highest rank leads.
    pub fn new(kind: GroupKind, mut members: Vec<(CharacterId, MemberRank)>) -> Self {
        if let Some((_, rank)) = members.iter_mut().min_by_key(|(_, rank)| Reverse(*rank)) {
            *rank = MemberRank::Leader;
        }
        Self { kind, members }
    }

    pub fn founded_by(kind: GroupKind, leader: CharacterId) -> Self {
        Self::new(kind, vec![(leader, MemberRank::Leader)])
    }

    pub fn members(&self) -> &[(CharacterId, MemberRank)] {
        &self.members
    }

    pub fn rank(&self, character: CharacterId) -> Option<MemberRank> {
        self.members.iter().find(|(member, _)| *member == character).map(|(_, rank)| *rank)
    }

    pub fn require(&self, character: CharacterId, least: MemberRank) -> Result<(), Denial> {
        let rank = self.rank(character).ok_or(Self::lacked(self.kind))?;
        if rank >= least { Ok(()) } else { Err(Denial::RankTooLow) }
    }

    pub fn may_invite(&self, by: CharacterId) -> Result<(), Denial> {
        self.require(by, MemberRank::Officer)?;
        match self.kind {
            GroupKind::Party if self.members.len() >= MAX_PARTY => Err(Denial::PartyFull),
            _ if self.members.len() >= MAX_GUILD => Err(Denial::GuildFull),
            _ => Ok(()),
        }
    }

    pub fn after(&self, by: CharacterId, change: Change) -> Result<Self, Denial> {
        use MemberRank::{Leader, Member, Officer};
        self.require(by, Member)?;
        let (is_party, mut members) = (self.kind == GroupKind::Party, self.members.clone());
        let mut set = |character, rank| {
            members.iter_mut().filter(|it| it.0 == character).for_each(|it| it.1 = rank)
        };
        match change {
            Change::Admit(guest) => {
                self.may_invite(by)?;
                if self.rank(guest).is_some() {
                    return Err(Self::already(self.kind));
                }
                members.push((guest, Member));
            }
            Change::Leave => members.retain(|(member, _)| *member != by),
            Change::Kick(other) => {
                self.junior(by, other, Officer)?;
                members.retain(|(member, _)| *member != other);
            }
            Change::Promote(other) => match self.junior(by, other, Leader)? {
                Member if !is_party => set(other, Officer),
                _ => {
                    set(other, Leader);
                    set(by, if is_party { Member } else { Officer });
                }
            },
            Change::Demote(other) => match self.junior(by, other, Leader)? {
                Officer => set(other, Member),
                _ => return Err(Denial::LowestRank),
            },
            Change::Disband => {
                self.require(by, Leader)?;
                members.clear();
            }
        }
        if is_party && members.len() == 1 {
            members.clear();
        }
        Ok(Self::new(self.kind, members))
    }

    /// Who keeps a party's copies of dungeons, if this change ends it.
    pub fn heir(&self, by: CharacterId, change: Change) -> CharacterId {
        let stays = self.members.iter().map(|(member, _)| *member).find(|member| *member != by);
        stays.filter(|_| change == Change::Leave).unwrap_or(by)
    }

    /// For one who is in no group of this kind.
    pub fn lacked(kind: GroupKind) -> Denial {
        if kind == GroupKind::Party { Denial::NoParty } else { Denial::NoGuild }
    }

    /// For one who is in a group of this kind, and would join another.
    pub fn already(kind: GroupKind) -> Denial {
        if kind == GroupKind::Party { Denial::InAParty } else { Denial::InAGuild }
    }

    /// The rank of `other`, which must be below that of `by`.
    fn junior(
        &self,
        by: CharacterId,
        other: CharacterId,
        least: MemberRank,
    ) -> Result<MemberRank, Denial> {
        self.require(by, least)?;
        match self.rank(other) {
            None => Err(Denial::NotAMember),
            _ if other == by => Err(Denial::Yourself),
            rank if rank >= self.rank(by) => Err(Denial::RankTooLow),
            Some(rank) => Ok(rank),
        }
    }
}

#[cfg(test)]
mod tests {
    use MemberRank::{Leader, Member, Officer};
    use proptest::prelude::*;

    use super::*;

    const A: CharacterId = CharacterId(0);
    const B: CharacterId = CharacterId(1);
    const C: CharacterId = CharacterId(2);

    #[test]
    fn rank_decides_who_may_do_what_in_a_guild() {
        let guild = Group::new(GroupKind::Guild, vec![(A, Leader), (B, Member), (C, Officer)]);
        let cases = [
            (A, Change::Leave, Ok(vec![(B, Member), (C, Leader)])),
            (A, Change::Promote(B), Ok(vec![(A, Leader), (B, Officer), (C, Officer)])),
            (A, Change::Promote(C), Ok(vec![(A, Officer), (B, Member), (C, Leader)])),
            (A, Change::Demote(B), Err(Denial::LowestRank)),
            (A, Change::Kick(A), Err(Denial::Yourself)),
            (C, Change::Kick(B), Ok(vec![(A, Leader), (C, Officer)])),
            (C, Change::Kick(A), Err(Denial::RankTooLow)),
            (C, Change::Promote(B), Err(Denial::RankTooLow)),
            (C, Change::Disband, Err(Denial::RankTooLow)),
            (B, Change::Admit(CharacterId(9)), Err(Denial::RankTooLow)),
            (CharacterId(9), Change::Leave, Err(Denial::NoGuild)),
        ];
        for (by, change, members) in cases {
            assert_eq!(guild.after(by, change).map(|it| it.members), members, "{by:?} {change:?}");
        }
    }

    proptest! {
        #[test]
        fn a_party_has_two_to_five_members_and_one_leader_until_it_is_over(
            steps in prop::collection::vec((0..7i64, 0..12u8, 0..7i64), 0..200),
        ) {
            let founded = Group::founded_by(GroupKind::Party, A);
            let mut party = founded.after(A, Change::Admit(B)).unwrap();
            for (by, change, other) in steps {
                let (by, other) = (CharacterId(by), CharacterId(other));
                let changes = [Change::Leave, Change::Kick(other), Change::Promote(other)];
                let change = changes.get(usize::from(change)).copied().unwrap_or(Change::Admit(other));
                party = party.after(by, change).unwrap_or(party);
                let count = |rank| party.members.iter().filter(|it| it.1 == rank).count();
                let is_sound = count(Leader) == 1 && count(Officer) == 0 && (1..5).contains(&count(Member));
                prop_assert!(is_sound || party.members.is_empty(), "{party:?}");
            }
        }
    }
}
