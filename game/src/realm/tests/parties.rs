use super::*;

impl Arena {
    fn form_party(&mut self, party: i64, members: &[UnitId]) {
        members.iter().for_each(|id| self.realm.set_groups(*id, Some(GroupId(party)), ""));
        self.run(0.05, STAND);
    }

    /// The experience and the number of loot rolls that each has had.
    fn gains<const N: usize>(&mut self, players: [UnitId; N]) -> [(u64, usize); N] {
        let prizes = self.realm.take_prizes();
        let rolls = |id| prizes.iter().filter(|(player, _)| *player == id).count();
        players.map(|id| (self.realm[id].experience, rolls(id)))
    }
}

#[test]
fn members_within_sight_share_a_kill_with_a_bonus_and_nobody_else_gets_any() {
    let mut arena = Arena::new();
    let ogre = arena.monster("Ogre", 0.0, -9.0);
    let [near, far, stranger] = [(); 3].map(|()| arena.newcomer(0.0, 5.0));
    arena.put(far, 0.0, 70.0);
    arena.form_party(1, &[arena.hero, near, far]);
    arena.form_party(2, &[stranger]);
    arena.hurt(ogre, arena.hero, 1000);
    assert_eq!(arena.gains([arena.hero, near, far, stranger]), [(72, 1), (72, 1), (0, 0), (0, 0)]);
}

#[test]
fn a_party_counts_as_one_and_costs_a_stranger_nothing() {
    for (is_party, gain) in [(false, (0, 0)), (true, (72, 1))] {
        let mut arena = Arena::new();
        let ogre = arena.monster("Ogre", 0.0, -9.0);
        let pair = [(); 2].map(|()| arena.newcomer(0.0, 5.0));
        arena.form_party(1, if is_party { &pair } else { &[] });
        arena.hurt(ogre, arena.hero, 1);
        pair.into_iter().for_each(|id| arena.hurt(ogre, id, 60));
        arena.hurt(ogre, arena.hero, 1000);
        assert_eq!(arena.gains([arena.hero, pair[0], pair[1]]), [(80, 1), gain, gain]);
    }
}

#[test]
fn a_full_party_gets_over_four_fifths_each_of_what_strangers_would() {
    let mut arena = Arena::new();
    let ogre = arena.monster("Ogre", 0.0, -9.0);
    let five = [(); 5].map(|()| arena.newcomer(0.0, 5.0));
    arena.form_party(1, &five);
    five.into_iter().for_each(|id| arena.hurt(ogre, id, 200));
    assert_eq!(arena.gains(five), [(68, 1); 5]);
}

#[test]
fn leaving_a_party_before_the_kill_and_rejoining_after_it_earns_only_what_was_fought_for() {
    for (dealt, gain) in [(10, (0, 0)), (300, (80, 1))] {
        let mut arena = Arena::new();
        let ogre = arena.monster("Ogre", 0.0, -9.0);
        let leaver = arena.newcomer(0.0, 5.0);
        arena.form_party(1, &[arena.hero, leaver]);
        arena.hurt(ogre, arena.hero, 1);
        arena.hurt(ogre, leaver, dealt);
        arena.realm.set_groups(leaver, None, "");
        arena.hurt(ogre, arena.hero, 1000);
        arena.form_party(1, &[leaver]);
        assert_eq!(arena.gains([arena.hero, leaver]), [(80, 1), gain]);
    }
}

#[test]
fn a_kill_counts_towards_the_quest_of_a_member_who_only_watched() {
    let mut arena = Arena::on(
        Realm::new(crate::fixtures::land("Meadows", 1101), 1),
        Vec2::ZERO,
        Vitals::default(),
    );
    let content = arena.realm.land.content.clone();
    let is_it =
        |it: &&crate::content::Objective| it.goal == crate::content::Goal::Kill("Skeleton".into());
    let (quest, objective) = content
        .quests
        .iter()
        .find_map(|quest| Some((quest, quest.objectives.iter().find(is_it)?)))
        .unwrap();
    arena.belongings.sheet.set(&sheet::on_quest(quest.id), 1);
    arena.realm.equip(arena.hero, &arena.belongings);
    let (skeleton, killer) = (arena.monster("Skeleton", 0.0, -6.0), arena.newcomer(0.0, -5.0));
    arena.form_party(1, &[arena.hero, killer]);
    arena.hurt(skeleton, killer, 1000);
    assert_eq!(arena.hero().progress.get(&objective.key), 1);
}
