//! SQL: parties, their layers, and their copies of dungeons.

use std::time::Duration;

use futures_util::future::{join, join_all};
use waystone_game::{
    objects::{ItemOperation, Object},
    transaction::Transaction,
};
use waystone_proto::{
    CharacterId, ItemId, Milestone, ObjectId,
    limits::TICKET_LIFE,
    v1::{ChangeGroup, Denial, GroupAction, GroupKind, MemberRank},
};
use waystone_records::*;

use super::{
    at,
    row::{COPY_LIFE, Row, write},
    store::{DUNGEON, Store},
};

modelled_contract!(Store, Postgres as postgres:
    invitations_accepted_at_once_make_one_party_of_five,
    two_who_accept_each_other_at_once_make_one_party,
    a_leader_who_leaves_while_promoting_leaves_one_leader,
    an_invitation_lapses,
    of_layers_chosen_at_once_one_stands_for_as_long_as_anyone_is_there,
    a_party_shares_a_copy_which_outlasts_changes_to_the_party_and_then_lapses,
    a_milestone_is_had_once_and_comes_with_the_next_claim,
    a_group_is_released_in_one_write_and_its_place_goes_with_it,
    a_group_is_claimed_in_one_write_as_each_would_be_alone,
);

pub(super) async fn ask(
    store: &Store,
    actor: &Row<'_>,
    (kind, action): (GroupKind, GroupAction),
    name: &str,
) -> Result<(), Denial> {
    let (kind, action, text) = (kind.into(), action.into(), name.to_owned());
    let text = if action == GroupAction::Create as i32 { String::new() } else { text };
    let request = ChangeGroup { kind, action, name: name.to_owned(), text };
    store.change(actor.id, ContactChange::Group(request)).await.map(drop)
}

async fn party(
    store: &Store,
    actor: &Row<'_>,
    action: GroupAction,
    name: &str,
) -> Result<(), Denial> {
    ask(store, actor, (GroupKind::Party, action), name).await
}

/// Named `p0`, `p1` and so on.
pub(super) async fn players<const N: usize>(store: &Store) -> [Row<'_>; N] {
    let mut rows = Vec::new();
    for number in 0..N {
        rows.push(Row::held(store, &format!("p{number}")).await);
    }
    rows.try_into().ok().unwrap()
}

async fn form(store: &Store, members: &[&Row<'_>]) {
    for (number, guest) in members.iter().enumerate().skip(1) {
        party(store, members[0], GroupAction::Invite, &format!("P{number}")).await.unwrap();
        party(store, guest, GroupAction::Accept, "").await.unwrap();
    }
}

async fn members(store: &Store, of: &Row<'_>) -> Vec<(CharacterId, MemberRank)> {
    let groups = store.contacts(of.id).await.groups.into_values();
    groups.flat_map(|group| group.members).map(|it| (it.person.character, it.rank)).collect()
}

async fn invitations_accepted_at_once_make_one_party_of_five(store: &Store) {
    let [host, guests @ ..] = &players::<8>(store).await;
    for number in 1..8 {
        party(store, host, GroupAction::Invite, &format!("p{number}")).await.unwrap();
    }
    let answers =
        join_all(guests.iter().map(|it| party(store, it, GroupAction::Accept, "p0"))).await;
    let refusals: Vec<_> = answers.into_iter().filter_map(Result::err).collect();
    assert_eq!(refusals, [Denial::PartyFull; 3]);
    let formed = members(store, host).await;
    assert_eq!((formed.len(), formed[0]), (5, (host.id, MemberRank::Leader)));
}

async fn two_who_accept_each_other_at_once_make_one_party(store: &Store) {
    let [a, b] = &players(store).await;
    party(store, a, GroupAction::Invite, "p1").await.unwrap();
    party(store, b, GroupAction::Invite, "p0").await.unwrap();
    let answers = join_all([a, b].map(|it| party(store, it, GroupAction::Accept, ""))).await;
    assert!(answers.contains(&Ok(())) && answers.contains(&Err(Denial::InAParty)), "{answers:?}");
    assert_eq!(
        (members(store, a).await.len(), members(store, a).await),
        (2, members(store, b).await)
    );
}

async fn a_leader_who_leaves_while_promoting_leaves_one_leader(store: &Store) {
    let [a, b, c] = &players(store).await;
    form(store, &[a, b, c]).await;
    let leaving = party(store, a, GroupAction::Leave, "");
    let (promoted, left) = join(party(store, a, GroupAction::Promote, "p2"), leaving).await;
    left.unwrap();
    let ranks = match promoted {
        Ok(()) => [MemberRank::Member, MemberRank::Leader],
        Err(_) => [MemberRank::Leader, MemberRank::Member],
    };
    assert_eq!(members(store, b).await, [(b.id, ranks[0]), (c.id, ranks[1])]);
    party(store, b, GroupAction::Leave, "").await.unwrap();
    assert_eq!(members(store, c).await, []);
}

async fn an_invitation_lapses(store: &Store) {
    let [a, b] = &players(store).await;
    party(store, a, GroupAction::Invite, "p1").await.unwrap();
    assert_eq!(store.contacts(b.id).await.ties[&b.id].invitations[0].from, "p0");
    store.age_parties(INVITATION_LIFE).await;
    assert_eq!(store.contacts(b.id).await, Contacts::default());
    assert_eq!(party(store, b, GroupAction::Accept, "").await, Err(Denial::NoInvitation));
}

async fn of_layers_chosen_at_once_one_stands_for_as_long_as_anyone_is_there(store: &Store) {
    let [a, b] = &players(store).await;
    assert_eq!(store.company(a.id, "Ashlands").await, Company::default());
    form(store, &[a, b]).await;
    for round in 0..2 {
        let Company { owner, place: seen, .. } = store.company(a.id, "Ashlands").await;
        let choices = ["x", "y", "z"].map(|zone| ChooseZone {
            owner: owner.unwrap(),
            land: "Ashlands".into(),
            zone: format!("{zone}{round}").as_str().into(),
            seen: seen.clone(),
        });
        let won = join_all(choices.iter().map(|choice| store.choose_zone(choice))).await;
        let winners: Vec<_> =
            choices.iter().zip(won).filter(|it| it.1).map(|it| &it.0.zone).collect();
        assert_eq!(store.company(b.id, "ashlands").await.zones(), winners);
    }
    store.age_parties(TICKET_LIFE * 2).await;
    let company = store.company(b.id, "Ashlands").await;
    assert!(company.zones().is_empty());
    a.travel(1, 1).await;
    assert_eq!(store.company(b.id, "Ashlands").await.zones(), [&"b".into()]);
    assert_eq!(store.company(a.id, "Meadows").await.left, Some("a".into()));
}

async fn a_party_shares_a_copy_which_outlasts_changes_to_the_party_and_then_lapses(store: &Store) {
    let [a, b, c, stranger] = &players(store).await;
    let enter = async |row: &Row<'_>, zone: &str| row.take(zone, DUNGEON, None).await.copy.id;
    let copy = enter(a, "x").await;
    form(store, &[a, b, c]).await;
    assert_eq!(join(enter(b, "y"), enter(c, "z")).await, (copy, copy));
    assert_ne!(enter(stranger, "x").await, copy);
    assert_eq!(store.company(b.id, DUNGEON).await.zones()[0], &"x".into());

    party(store, a, GroupAction::Leave, "").await.unwrap();
    party(store, b, GroupAction::Leave, "").await.unwrap();
    assert_eq!(store.contacts(a.id).await, Contacts::default());
    for _ in 0..2 {
        store.age_parties(COPY_LIFE).await;
        store.renew_copy(copy, COPY_LIFE).await;
    }
    assert_eq!(enter(c, "x").await, copy);
    store.age_parties(COPY_LIFE + COPY_GRACE + Duration::from_secs(1)).await;
    assert_ne!(enter(c, "x").await, copy);
}

async fn a_milestone_is_had_once_and_comes_with_the_next_claim(store: &Store) {
    let [a] = &players(store).await;
    for (reached, result) in [(vec![], Ok(())), (vec![Milestone(u32::MAX)], Err(Denial::Gone))] {
        let Claimed { epoch, copy, .. } = a.take("a", DUNGEON, None).await;
        assert_eq!(copy.milestones, reached);
        let mut write =
            write(1, Transaction::new("lever", a.id).once(copy.id, Milestone(u32::MAX)));
        (write.participants[0].stamp.epoch, write.copy) = (epoch, copy.id);
        assert_eq!(store.transact(&write).await.result, result);
    }
}

async fn a_group_is_released_in_one_write_and_its_place_goes_with_it(store: &Store) {
    let rows @ [a, b, saved, taken] = &players(store).await;
    form(store, &[a, b]).await;
    let owner = store.company(a.id, "Meadows").await.owner.unwrap();
    assert!(
        store
            .choose_zone(&ChooseZone {
                owner,
                land: "Meadows".into(),
                zone: "a".into(),
                seen: None
            })
            .await
    );
    saved.save(1, 9, 0.0).await;
    taken.take("c", "Meadows", None).await;

    let releases = rows.iter().zip(1..).map(|(row, ticket)| {
        let (state, stamp) = (at(ticket.into()), Stamp { epoch: 1, sequence: 5 });
        let trip = Trip {
            land: "Meadows".into(),
            zone: "b".into(),
            ticket_hash: [ticket; 32],
            origin: state.place,
            fare: None,
        };
        Release { character: row.id, stamp, state, trip: Some(trip) }
    });
    let releases: Vec<_> = releases.collect();
    for _try in 0..2 {
        let outcomes = [Released::Done, Released::Done, Released::Cancelled, Released::Fenced];
        assert_eq!(store.release_group(&releases).await, outcomes);
    }
    let company = store.company(a.id, "Meadows").await;
    assert_eq!((company.zones(), &company.left), (vec![&"b".into()], &Some("a".into())));
    assert_eq!(b.claim(1, "b", 7).await, None);
    assert_eq!(b.claim(2, "b", 7).await.map(|it| (it.epoch, it.state)), Some((3, at(2.0))));
}

async fn a_group_is_claimed_in_one_write_as_each_would_be_alone(store: &Store) {
    let [a, b, forger, stray] = &players(store).await;
    form(store, &[a, b]).await;
    let thing = Object::plain(ObjectId(1), ItemId(1), 1);
    assert_eq!(
        store
            .transact(&write(1, Transaction::of("gift", a.id, ItemOperation::Grant(thing, None))))
            .await
            .result,
        Ok(())
    );
    for (row, zone) in [(a, "b"), (b, "b"), (forger, "b"), (stray, "c")] {
        row.issue(1, zone).await;
    }
    let stamp = Stamp { epoch: 1, sequence: 9 };
    let newer = Checkpoint { stamp, state: at(9.0), unsettled: None, basis: Basis::Saved(0) };
    let shown = [(forger, 2, None), (a, 1, None), (stray, 1, None), (b, 1, Some(newer))];
    let claims = shown.map(|(row, ticket, found)| (row.claim_of(ticket, "b", "Meadows", 7), found));

    let answers = store.claim_group(&claims).await;
    let [None, Some(first), None, Some(second)] = &answers[..] else { panic!("{answers:?}") };
    assert_eq!((first.epoch, second.epoch, &second.state), (2, 2, &at(9.0)));
    assert!(
        first.belongings.bag.get(ObjectId(1)).is_some()
            && second.belongings.bag.get(ObjectId(1)).is_none()
    );
    // A retry reads each by itself. Only where their party's members are may have changed since.
    let own =
        |it: &Option<Claimed>| it.clone().map(|it| Claimed { contacts: Box::default(), ..it });
    assert_eq!(own(&a.claim(1, "b", 7).await), own(&answers[1]));
    assert!(store.claim_group(&claims).await.iter().map(own).eq(answers.iter().map(own)));
}
