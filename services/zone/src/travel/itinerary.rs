//! Who goes where in a drain, and with whom.

use waystone_proto::{CharacterId, v1::ZoneAddress};

use crate::{Layer, realms::Group};

/// Groups that are not fighting share a move, up to this many players, as each move costs a commit.
const SHARED_MOVE: usize = 25;

pub(super) struct Itinerary {
    /// In the order that they go.
    pub(super) moves: Vec<(ZoneAddress, Group)>,
    pub(super) successor: Option<String>,
}

impl Itinerary {
    /// With a successor everyone goes there. Otherwise each crowd goes to the layer that is then the
    /// emptiest. A group that fits nowhere stays for now, unless it `may_split`.
    pub(super) fn new(
        crowds: Vec<Vec<Group>>,
        mut layers: Vec<Layer>,
        successor: Option<&str>,
        may_split: bool,
        has_party: impl Fn(CharacterId) -> bool,
    ) -> Self {
        layers.sort_by_key(|layer| layer.players);
        let everyone = crowds.iter().flatten().map(|group| group.members.len()).sum();
        let kept = layers.iter().position(|layer| Some(&*layer.address.zone) == successor);
        let heir = kept.or_else(|| has_successor(&layers, everyone).then_some(0));
        let mut itinerary =
            Self { moves: Vec::new(), successor: heir.map(|it| layers[it].address.zone.clone()) };
        for crowd in crowds {
            let mut last = heir;
            for group in crowd {
                let is_too_large = emptiest(&layers, group.members.len()).is_none();
                let size = if is_too_large && may_split { 1 } else { group.members.len().max(1) };
                for members in group.members.chunks(size) {
                    // A full layer keeps a little room for parties, and may refuse.
                    let squeezed = || {
                        members
                            .iter()
                            .any(|it| has_party(*it))
                            .then(|| heir.or(emptiest(&layers, 0)))
                    };
                    let roomy = last
                        .filter(|it| layers[*it].has_room_for(size))
                        .or_else(|| emptiest(&layers, size));
                    let Some(to) = roomy.or_else(|| squeezed().flatten()) else { continue };
                    (layers[to].players, last) = (layers[to].players + size, Some(to));
                    let group = Group { members: members.to_vec(), ..group };
                    itinerary.add(&layers[to].address, group, roomy.is_some());
                }
            }
        }
        itinerary
    }

    fn add(&mut self, to: &ZoneAddress, group: Group, is_sure: bool) {
        match self.moves.last_mut() {
            Some((same, shared))
                if is_sure
                    && (&*same, shared.copy) == (to, group.copy)
                    && !shared.is_fighting
                    && !group.is_fighting
                    && shared.members.len() + group.members.len() <= SHARED_MOVE =>
            {
                shared.members.extend(group.members)
            }
            _ => self.moves.push((to.clone(), group)),
        }
    }
}

/// The emptiest layer is taken for a replacement if it is much the emptiest, and has room for all.
fn has_successor(emptiest_first: &[Layer], everyone: usize) -> bool {
    emptiest_first.split_first().is_some_and(|(first, others)| {
        first.has_room_for(everyone)
            && others.iter().all(|other| other.players >= 2 * first.players)
    })
}

fn emptiest(layers: &[Layer], room: usize) -> Option<usize> {
    (0..layers.len())
        .filter(|it| room == 0 || layers[*it].has_room_for(room))
        .min_by_key(|it| layers[*it].players)
}

impl Layer {
    fn has_room_for(&self, more: usize) -> bool {
        self.players + more <= self.capacity
    }
}

#[cfg(test)]
mod tests {
    use waystone_proto::CopyId;

    use super::*;

    /// Crowds of groups of these sizes, of which those of over five are fighting, to layers of 100 with
    /// these players. Gives each move's layer and size.
    fn moves(crowds: &[&[usize]], players: &[usize], may_split: bool) -> Vec<(usize, usize)> {
        let group = |size: &usize| Group {
            copy: CopyId::OPEN,
            members: vec![CharacterId(1); *size],
            is_fighting: *size > 5,
        };
        let layer = |(nth, players): (usize, &usize)| Layer {
            address: ZoneAddress { zone: nth.to_string(), ..ZoneAddress::default() },
            players: *players,
            capacity: 100,
        };
        let crowds = crowds.iter().map(|crowd| crowd.iter().map(group).collect()).collect();
        let itinerary = Itinerary::new(
            crowds,
            players.iter().enumerate().map(layer).collect(),
            None,
            may_split,
            |_| false,
        );
        itinerary
            .moves
            .iter()
            .map(|(to, group)| (to.zone.parse().unwrap(), group.members.len()))
            .collect()
    }

    #[test]
    fn a_replacement_takes_everyone_with_each_fight_in_a_move_of_its_own() {
        assert_eq!(moves(&[&[40, 1], &[5; 6]], &[30, 2, 30], false), [(1, 40), (1, 21), (1, 10)]);
    }

    #[test]
    fn in_a_scale_down_each_crowd_goes_whole_to_the_emptiest_layer_for_as_long_as_that_has_room() {
        assert_eq!(
            moves(&[&[10, 10], &[10], &[40, 40]], &[30, 35], false),
            [(0, 10), (0, 10), (1, 10), (1, 40), (0, 40)]
        );
    }

    #[test]
    fn a_group_that_fits_nowhere_waits_until_it_may_be_split() {
        assert_eq!(moves(&[&[6, 1]], &[96, 96], false), [(0, 1)]);
        assert_eq!(
            moves(&[&[6]], &[96, 96], true),
            [(0, 1), (0, 1), (0, 1), (0, 1), (1, 1), (1, 1)]
        );
    }
}
