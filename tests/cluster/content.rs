//! Content as a designer handles it.

use std::{fs, path::Path};

use crate::support::*;

pub(crate) fn exported() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    run(waystone(&["content", "export"]).arg(folder.path())).succeeded();
    folder
}

#[track_caller]
pub(crate) fn edit(folder: &Path, file: &str, from: &str, to: &str) {
    let text = fs::read_to_string(folder.join(file)).unwrap();
    assert!(text.contains(from), "{file} has no {from}");
    fs::write(folder.join(file), text.replacen(from, to, 1)).unwrap();
}

#[test]
fn a_third_land_is_a_content_change_and_the_client_needs_none() {
    let _machine = share_the_machine();
    let content = exported();
    let gates = "to: \"Ashlands\" }\n  gate { x: -9 z: 0 to: \"Far Fells\" }";
    edit(content.path(), "lands.txtpb", "to: \"Ashlands\" }", gates);
    let third = "land { name: \"Far Fells\" seed: 7 look: \"Meadows\" gate { x: 20 z: 0 to: \"Meadows\" } }";
    edit(
        content.path(),
        "lands.txtpb",
        "land {\n  name: \"Ashlands\"",
        &format!("{third}\nland {{\n  name: \"Ashlands\""),
    );

    let mut cluster =
        Cluster::start(Stack::Embedded, &["--content", content.path().to_str().unwrap()]);
    let there = cluster.player("Alice").ok("gate far fells");
    assert!(
        there["zone"] == cluster.zone_of("Far Fells")["id"]
            && (distance(&there, 20.0, 0.0) - 3.0).abs() < 0.01
    );

    // With the land gone again, she starts in the first land.
    fs::copy(exported().path().join("lands.txtpb"), content.path().join("lands.txtpb")).unwrap();
    cluster.restart();
    let home = cluster.console().login("Alice");
    assert!(home["land"] == "Meadows" && distance(&home, 0.0, 0.0) == 0.0, "{home}");
}

#[test]
fn bad_content_is_named_by_file_and_line_and_no_server_starts_on_it() {
    let content = exported();
    edit(content.path(), "rules.txtpb", "sight: 64", "sight: far");
    let check = run(waystone(&["content", "check"]).arg(content.path()));
    let zone = run(waystone(&["zone", "--world", "Ember", "--land", "Meadows", "--content"])
        .arg(content.path()));
    assert_eq!((check.status, zone.status), (1, 2));
    for ran in [check, zone] {
        assert!(
            ran.err.ends_with("\nrules.txtpb:6: expected a number, but found 'far'\n"),
            "{ran:?}"
        );
    }
    run(waystone(&["content", "export"]).arg(content.path()))
        .failed(1, "rules.txtpb: it exists and differs");
}

#[test]
fn one_file_is_checked_alone_and_its_normal_form_can_take_its_place() {
    let content = exported();
    let file = content.path().join("worlds.txtpb");
    let normal = run(waystone(&["content", "check"]).arg(&file)).succeeded();
    assert!(normal.contains("name: \"Gale\"") && !normal.contains("Meadows"));
    fs::write(&file, &normal).unwrap();
    assert_eq!(run(waystone(&["content", "check"]).arg(&file)).succeeded(), normal);
}
