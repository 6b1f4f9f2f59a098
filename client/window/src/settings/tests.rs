use std::fs;

use winit::keyboard::KeyCode;

use super::*;
use crate::platform::SettingsStore;

const CLEAN: &str = "[video]\nquality = \"high\"\nvsync = false\n\n[keys]\nattack = \"KeyF\"\n\n[remembered]\nname = \"Zoë\"\n";

fn meant() -> Settings {
    let mut settings = Settings::default();
    (settings.video.quality, settings.video.vsync) = (Some(Quality::High), false);
    settings.keys.bind(Action::Attack, KeyCode::KeyF);
    settings.remembered.name = "Zoë".to_owned();
    settings
}

fn open(bytes: &[u8]) -> (tempfile::TempDir, SettingsFile, Settings) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), bytes).unwrap();
    let (file, settings) =
        SettingsFile::open(SettingsStore::find(Some(folder.path().join("settings.toml"))));
    (folder, file, settings)
}

#[test]
fn a_file_reads_the_same_however_an_editor_saved_it() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let marked = format!("\u{feff}{CLEAN}");
    for bytes in [
        CLEAN.into(),
        marked.clone().into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace("high", "High").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        format!("version = 2\n{CLEAN}[gamepad]\nrumble = true\n").into(),
        CLEAN.replace("vsync", "sparkle = true\nvsync").into(),
        CLEAN.replace("attack", "jump = \"KeyJ\"\nattack").into(),
    ] {
        let (_folder, file, settings) = open(&bytes);
        assert_eq!((settings, file.complaints), (meant(), Vec::new()), "{bytes:?}");
    }
}

#[test]
fn a_bad_line_is_named_and_costs_only_itself_and_the_file_is_kept() {
    for bad in ["interface_scale = 90", "interface_scale = nan", "full_screen = 3", "= = \0\0"] {
        let text = CLEAN.replace("vsync", &format!("{bad}\nvsync"));
        let (folder, mut file, settings) = open(text.as_bytes());
        assert_eq!(settings, meant(), "{bad}");
        assert!(file.complaints[0].contains("line 3:"), "{:?}", file.complaints);
        file.save(&Settings::default());
        assert_eq!(fs::read_to_string(folder.path().join("settings.damaged.toml")).unwrap(), text);
    }
}

#[test]
fn a_file_cut_off_anywhere_or_far_too_large_still_gives_usable_settings() {
    let whole = toml::to_string(&meant()).unwrap();
    let past_video = whole.find("[volume]").unwrap();
    for length in 0..whole.len() {
        let settings =
            file::read(&String::from_utf8_lossy(&whole.as_bytes()[..length]), &mut Vec::new());
        assert!(length < past_video || settings.video == meant().video, "{length}");
    }
    let (_folder, file, settings) = open(&[b' '; 1 << 20]);
    assert!(settings == Settings::default() && file.complaints[0].contains("over 64 KiB"));
}

#[test]
fn what_is_saved_comes_back_and_leaves_nothing_else_behind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/settings.toml");
    SettingsFile::open(SettingsStore::find(Some(path.clone()))).0.save(&meant());
    assert_eq!(SettingsFile::open(SettingsStore::find(Some(path.clone()))).1, meant());
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);

    let mut blocked = SettingsFile::open(SettingsStore::find(Some(path.join("under a file")))).0;
    blocked.save(&meant());
    assert!(blocked.complaints[0].starts_with("cannot save"));
}

#[test]
fn binding_a_key_that_is_in_use_swaps_the_two() {
    let mut keys = Keys::default();
    keys.bind(Action::Attack, KeyCode::KeyW);
    keys.bind(Action::Bag, KeyCode::Escape);
    keys.bind(Action::Potion, KeyCode::ArrowUp);
    let pressed = [KeyCode::KeyW, KeyCode::Space, KeyCode::KeyB, KeyCode::ArrowUp]
        .map(|key| keys.action(key));
    assert_eq!(pressed, [Action::Attack, Action::Forward, Action::Bag, Action::Potion].map(Some));
}

#[test]
fn a_new_action_whose_usual_key_a_file_has_taken_gets_the_key_that_was_freed() {
    let (_folder, file, Settings { keys, .. }) =
        open(b"[keys]\npotion = 'Digit1'\nattack = 'KeyF'\n");
    let pressed =
        [KeyCode::Digit1, KeyCode::KeyQ, KeyCode::KeyF, KeyCode::Space].map(|it| keys.action(it));
    assert_eq!(pressed, [Action::Potion, Action::Skill1, Action::Attack, Action::Dodge].map(Some));
    assert!(file.complaints.is_empty());
}

#[test]
fn each_releases_file_is_read_with_nothing_lost() {
    const RETIRED: [&str; 1] = ["hints_done"];
    let releases = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/releases"));
    for release in releases.unwrap() {
        let text = fs::read_to_string(release.unwrap().path().join("settings.toml")).unwrap();
        let (_folder, file, settings) = open(text.as_bytes());
        assert_eq!(file.complaints, Vec::<String>::new());

        let kept = toml::Table::try_from(settings).unwrap();
        for (heading, section) in text.parse::<toml::Table>().unwrap() {
            for (key, value) in section
                .as_table()
                .unwrap()
                .iter()
                .filter(|(key, _)| !RETIRED.contains(&key.as_str()))
            {
                assert_eq!(kept[&heading][key], *value, "{heading}.{key}");
            }
        }
    }
}
