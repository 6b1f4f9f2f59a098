//! SQL: guilds, friends, ignores, and clearing away what has lapsed.

use futures_util::future::join;
use waystone_game::{Vec2, objects::ItemOperation, transaction::Transaction};
use waystone_proto::v1::{Befriend, Denial, GroupAction, GroupKind};
use waystone_records::*;
use waystone_store::{Database, GuildEdit};

use super::{
    execute,
    parties::{ask, players},
    row::{COPY_LIFE, Row, write},
    store::{DUNGEON, Store},
    transactions::thing,
};

contract!(Postgres as postgres:
    a_guilds_name_is_taken_once_however_it_is_spelt,
    an_operator_renames_and_disbands_a_guild,
    friendship_needs_both_and_two_who_ask_at_once_have_it,
    an_ignored_players_invitations_are_never_seen,
    a_player_has_only_so_many_invitations_waiting,
    a_party_gives_up_on_a_member_who_stays_away,
    a_sweep_takes_a_lapsed_copy_with_what_lies_in_it,
);

pub(super) fn sql(store: &Store) -> &Database {
    let Store::Sql { database, .. } = store else { unreachable!() };
    database
}

pub(super) async fn guild(
    store: &Store,
    actor: &Row<'_>,
    action: GroupAction,
    name: &str,
) -> Result<(), Denial> {
    ask(store, actor, (GroupKind::Guild, action), name).await
}

pub(super) async fn befriend(
    store: &Store,
    actor: &Row<'_>,
    name: &str,
    undo: bool,
) -> Result<(), Denial> {
    let request = Befriend { name: name.into(), undo };
    store.change(actor.id, ContactChange::Befriend(request)).await.map(drop)
}

pub(super) async fn ties(store: &Store, of: &Row<'_>) -> Ties {
    store.contacts(of.id).await.ties.remove(&of.id).unwrap_or_default()
}

async fn a_guilds_name_is_taken_once_however_it_is_spelt(url: &str) {
    let store = &Store::open(url).await;
    let [a, b, c] = &players(store).await;
    let create = |row, name| guild(store, row, GroupAction::Create, name);
    let answers = <[_; 2]>::from(join(create(a, "Iron Oath"), create(b, "Iron  Oath")).await);
    assert!(
        answers.contains(&Ok(())) && answers.contains(&Err(Denial::GuildNameTaken)),
        "{answers:?}"
    );
    for alike in ["ironoath", "lron 0ath", "Iron \u{41e}ath"] {
        assert_eq!(create(c, alike).await, Err(Denial::GuildNameTaken), "{alike}");
    }
    assert_eq!(create(c, "x'); DROP TABLE members").await, Err(Denial::BadGuildName));
    assert_eq!(sql(store).guilds(None).await.unwrap().len(), 1);
}

async fn an_operator_renames_and_disbands_a_guild(url: &str) {
    let store = &Store::open(url).await;
    let [a, b] = &players(store).await;
    guild(store, a, GroupAction::Create, "Rude Word").await.unwrap();
    guild(store, a, GroupAction::Invite, "p1").await.unwrap();
    assert_eq!(ties(store, b).await.invitations[0].guild, "Rude Word");
    guild(store, b, GroupAction::Accept, "").await.unwrap();
    assert_eq!(guild(store, b, GroupAction::SetMessage, "mine").await, Err(Denial::RankTooLow));
    guild(store, a, GroupAction::SetMessage, "it's <b>ours</b>").await.unwrap();

    let moderate = async |name: &str, edits: &[GuildEdit<'_>]| {
        sql(store).moderate_guild("Ember", name, edits).await.unwrap()
    };
    assert_eq!(
        moderate("rude word", &[GuildEdit::Name("Kind"), GuildEdit::Tag("x")]).await,
        Err(Denial::BadTag)
    );
    let told = moderate("rude word", &[GuildEdit::Name("Kind")]).await.unwrap();
    assert_eq!(told[&"a".into()].len(), 2);
    let listed = sql(store).guilds(Some("ember")).await.unwrap().remove(0);
    assert_eq!(
        (&*listed.name, &*listed.tag, &*listed.message, listed.leader.as_deref(), listed.members),
        ("Kind", "RW", "it's <b>ours</b>", Some("p0"), 2)
    );
    assert_eq!(sql(store).rankings("Ember").await.unwrap().by_level[0].guild, "Kind");

    moderate("Kind", &[GuildEdit::Disband]).await.unwrap();
    assert_eq!(moderate("Kind", &[GuildEdit::Disband]).await, Err(Denial::NoGuild));
    guild(store, b, GroupAction::Create, "Kind").await.unwrap();
}

async fn friendship_needs_both_and_two_who_ask_at_once_have_it(url: &str) {
    let store = &Store::open(url).await;
    let [a, b, c] = &players(store).await;
    befriend(store, c, "p0", false).await.unwrap();
    assert_eq!(
        join(befriend(store, a, "p1", false), befriend(store, b, "p0", false)).await,
        (Ok(()), Ok(()))
    );
    let Ties { friends, invitations, .. } = ties(store, a).await;
    assert_eq!((friends.len(), &*friends[0].name, &friends[0].zone), (1, "p1", &Some("a".into())));
    assert_eq!((invitations.len(), &*invitations[0].from), (1, "p2"));

    befriend(store, b, "p0", true).await.unwrap();
    befriend(store, a, "p2", true).await.unwrap();
    assert_eq!(ties(store, a).await, Ties::default());
    for (name, denial) in
        [("p1", Denial::NotAFriend), ("p0", Denial::Yourself), ("p\0", Denial::NoSuchPlayer)]
    {
        assert_eq!(befriend(store, a, name, true).await, Err(denial));
    }
}

async fn an_ignored_players_invitations_are_never_seen(url: &str) {
    let store = &Store::open(url).await;
    let [pest, b] = &players(store).await;
    sql(store).set_ignored(b.account, pest.account, true).await.unwrap();
    befriend(store, pest, "p1", false).await.unwrap();
    ask(store, pest, (GroupKind::Party, GroupAction::Invite), "p1").await.unwrap();
    assert_eq!(ties(store, b).await, Ties { ignored: vec!["p0".into()], ..Ties::default() });
    assert_eq!(
        ask(store, b, (GroupKind::Party, GroupAction::Accept), "").await,
        Err(Denial::NoInvitation)
    );
    assert_eq!(befriend(store, b, "p0", false).await, Err(Denial::YouIgnoreThem));
}

async fn a_player_has_only_so_many_invitations_waiting(url: &str) {
    let store = &Store::open(url).await;
    let rows = players::<{ MAX_INVITATIONS + 2 }>(store).await;
    for number in (1..rows.len()).chain([1]) {
        let refusal = (number > MAX_INVITATIONS).then_some(Denial::TooManyInvitations);
        assert_eq!(befriend(store, &rows[0], &format!("p{number}"), false).await.err(), refusal);
    }
}

async fn a_party_gives_up_on_a_member_who_stays_away(url: &str) {
    let store = &Store::open(url).await;
    let [a, b] = &players(store).await;
    ask(store, a, (GroupKind::Party, GroupAction::Invite), "p1").await.unwrap();
    ask(store, b, (GroupKind::Party, GroupAction::Accept), "").await.unwrap();
    let absentees = async || {
        let mut contacts = store.contacts(a.id).await;
        contacts.forget_zones(|_| true);
        contacts.absentees()
    };
    assert_eq!(absentees().await, []);
    execute(
        url,
        &format!("UPDATE members SET seen_ms = seen_ms - 1 - {}", PARTY_WAITS.as_millis()),
    )
    .await;
    assert_eq!(store.contacts(a.id).await.absentees(), []);
    assert_eq!(absentees().await, [b.id]);
}

async fn a_sweep_takes_a_lapsed_copy_with_what_lies_in_it(url: &str) {
    let store = &Store::open(url).await;
    let [a] = &players(store).await;
    let Claimed { epoch, copy, .. } = a.take("a", DUNGEON, None).await;
    let loot = ItemOperation::Loot(vec![(thing(1, 2, 1), Vec2::X)]);
    let mut write = write(1, Transaction::of("loot", a.id, loot));
    (write.participants[0].stamp.epoch, write.copy) = (epoch, copy.id);
    store.transact(&write).await.result.unwrap();
    assert_eq!(store.map().await, MapPart::default());
    for objects in [1, 0] {
        sql(store).sweep().await.unwrap();
        assert_eq!(sql(store).census().await.unwrap().objects, objects);
        store.age_parties(COPY_LIFE * 2).await;
    }
}
