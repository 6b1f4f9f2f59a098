//! SQL: who may come in, and the log of what operators have changed.

use std::time::Duration;

use waystone_proto::v1::Registration;
use waystone_records::Admission;
use waystone_store::AdminAction;

use super::{execute, migrated};

contract!(Postgres as postgres:
    a_code_makes_one_account_and_a_taken_name_does_not_use_it_up,
    maintenance_that_has_begun_is_not_put_off_by_a_new_plan,
    the_admin_log_is_read_from_its_end_and_stays_text,
);

const HOUR: Duration = Duration::from_secs(3600);

async fn a_code_makes_one_account_and_a_taken_name_does_not_use_it_up(url: &str) {
    let database = migrated(url).await;
    database.create_account("taken", "taken", "#").await.unwrap().unwrap();
    database.add_registration_code(&[1; 32], HOUR).await.unwrap();
    database.add_registration_code(&[2; 32], Duration::ZERO).await.unwrap();
    let register = async |name: &str, code| {
        let made = database.create_invited_account(name, name, "#", &[code; 32]).await.unwrap();
        made.map(|made| made.is_ok())
    };
    assert_eq!((register("lapsed", 2).await, register("unknown", 3).await), (None, None));
    assert_eq!(register("taken", 1).await, Some(false));
    let mut race = <[_; 2]>::from(tokio::join!(register("a", 1), register("b", 1)));
    race.sort();
    assert_eq!(race, [None, Some(true)]);
}

async fn maintenance_that_has_begun_is_not_put_off_by_a_new_plan(url: &str) {
    let database = migrated(url).await;
    let open = Admission { registration: Registration::Open, maintenance: None };
    assert_eq!(database.admission().await.unwrap(), open);
    let account = database.create_account("a", "a", "#").await.unwrap().unwrap();
    database.open_session(account, &[1; 32], HOUR).await.unwrap();
    for (wait, message, has_begun) in
        [(HOUR, "", false), (Duration::ZERO, "now", true), (HOUR, "it's later", true)]
    {
        database.plan_maintenance(wait, message).await.unwrap();
        let (_, with_session) = database.session_and_maintenance(&[1; 32]).await.unwrap().unwrap();
        for plan in
            [with_session.unwrap(), database.admission().await.unwrap().maintenance.unwrap()]
        {
            assert_eq!((plan.has_begun(), &*plan.message), (has_begun, message));
        }
    }
    database.end_maintenance().await.unwrap();
    assert_eq!(database.admission().await.unwrap(), open);

    execute(url, "UPDATE admission SET registration = 99").await;
    assert_eq!(database.admission().await.unwrap().registration, Registration::Closed);
}

async fn the_admin_log_is_read_from_its_end_and_stays_text(url: &str) {
    let database = migrated(url).await;
    let done = ["a", "b", "'); DROP TABLE admin_log; --"].map(|target| AdminAction {
        operator: "Zoë".into(),
        action: "kick".into(),
        target: target.into(),
        details: String::new(),
    });
    for action in &done {
        database.log_action(action).await.unwrap();
    }
    let [(at_ms, newest), (_, older)] = &database.admin_log(0, 2).await.unwrap()[..] else {
        panic!()
    };
    assert_eq!([newest, older], [&done[2], &done[1]]);
    assert_eq!(database.admin_log(at_ms + 1, 9).await.unwrap(), []);
}
