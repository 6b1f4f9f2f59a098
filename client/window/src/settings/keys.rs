//! Keys go by where they are on the keyboard, so WASD is in the same place on every layout.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use waystone_proto::limits::BAR_SLOTS;
use winit::keyboard::KeyCode;

use crate::IN_A_BROWSER;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Forward,
    Back,
    Left,
    Right,
    Run,
    Attack,
    Interact,
    Potion,
    Dodge,
    Target,
    AlwaysRun,
    Skill1,
    Skill2,
    Skill3,
    Skill4,
    Skill5,
    Skill6,
    Bag,
    Character,
    Skills,
    Quests,
    Map,
    Crafting,
    Rankings,
    Social,
    Trade,
    Accept,
    Log,
    Chat,
    Overlay,
}

impl Action {
    /// Each with its usual key, and what the settings call it.
    pub(crate) const ALL: [(Self, KeyCode, &str); 30] = [
        (Self::Forward, KeyCode::KeyW, "Forward"),
        (Self::Back, KeyCode::KeyS, "Back"),
        (Self::Left, KeyCode::KeyA, "Left"),
        (Self::Right, KeyCode::KeyD, "Right"),
        (Self::Run, KeyCode::ShiftLeft, "Run"),
        (Self::Attack, KeyCode::Space, "Attack"),
        (Self::Interact, KeyCode::KeyE, "Use: take, talk, gather"),
        (Self::Potion, KeyCode::KeyQ, "Drink a potion"),
        (Self::Dodge, KeyCode::KeyF, "Dodge"),
        (Self::Target, KeyCode::Tab, "Next target"),
        (Self::AlwaysRun, KeyCode::KeyR, "Always run"),
        (Self::Skill1, KeyCode::Digit1, "Skill 1"),
        (Self::Skill2, KeyCode::Digit2, "Skill 2"),
        (Self::Skill3, KeyCode::Digit3, "Skill 3"),
        (Self::Skill4, KeyCode::Digit4, "Skill 4"),
        (Self::Skill5, KeyCode::Digit5, "Skill 5"),
        (Self::Skill6, KeyCode::Digit6, "Skill 6"),
        (Self::Bag, KeyCode::KeyB, "Bag"),
        (Self::Character, KeyCode::KeyC, "Character"),
        (Self::Skills, KeyCode::KeyK, "Skills"),
        (Self::Quests, KeyCode::KeyJ, "Quests"),
        (Self::Map, KeyCode::KeyM, "Map"),
        (Self::Crafting, KeyCode::KeyN, "Crafting"),
        (Self::Rankings, KeyCode::KeyP, "Rankings"),
        (Self::Social, KeyCode::KeyO, "Social"),
        (Self::Trade, KeyCode::KeyT, "Trade"),
        (Self::Accept, KeyCode::KeyY, "Accept an invitation"),
        (Self::Log, KeyCode::KeyL, "Log"),
        (Self::Chat, KeyCode::Enter, "Chat"),
        (Self::Overlay, KeyCode::F3, "Overlay"),
    ];

    /// One for each slot of the bar.
    pub(crate) const SKILLS: [Self; BAR_SLOTS] =
        [Self::Skill1, Self::Skill2, Self::Skill3, Self::Skill4, Self::Skill5, Self::Skill6];

    /// Whether the action lasts while its key is held. The others happen once for each press.
    pub(crate) fn is_held(self) -> bool {
        self <= Self::Attack
    }

    /// Secondary keys, which work unless they are bound to another action.
    const SPARE: [(Self, KeyCode); 6] = [
        (Self::Forward, KeyCode::ArrowUp),
        (Self::Back, KeyCode::ArrowDown),
        (Self::Left, KeyCode::ArrowLeft),
        (Self::Right, KeyCode::ArrowRight),
        (Self::Run, KeyCode::ShiftRight),
        (Self::Chat, KeyCode::NumpadEnter),
    ];
}

/// Every action has a key, and no two have the same one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, KeyCode>")]
pub(crate) struct Keys(BTreeMap<Action, KeyCode>);

impl Default for Keys {
    fn default() -> Self {
        Self(Action::ALL.into_iter().map(|(action, key, _)| (action, key)).collect())
    }
}

impl TryFrom<BTreeMap<String, KeyCode>> for Keys {
    type Error = &'static str;

    fn try_from(named: BTreeMap<String, KeyCode>) -> Result<Self, Self::Error> {
        let known = |(name, key)| Some((Action::deserialize(toml::Value::String(name)).ok()?, key));
        let chosen: BTreeMap<Action, KeyCode> = named.into_iter().filter_map(known).collect();
        let mut keys = Self::default();
        // An action that the file does not name, and whose usual key it has taken, gets a freed one.
        chosen.iter().for_each(|(action, key)| keys.bind(*action, *key));
        match chosen.iter().find(|(action, key)| keys.of(**action) != **key) {
            Some((_, KeyCode::Escape)) => Err("Escape is kept for the menu"),
            Some(_) => Err("another action has that key"),
            None => Ok(keys),
        }
    }
}

impl Keys {
    pub(crate) fn of(&self, action: Action) -> KeyCode {
        self.0[&action]
    }

    /// As an action's own key, and not as a secondary one.
    pub(crate) fn is_bound(&self, key: KeyCode) -> bool {
        self.0.values().any(|its| *its == key)
    }

    pub(crate) fn action(&self, key: KeyCode) -> Option<Action> {
        let bound = self.0.iter().map(|(action, key)| (*action, *key));
        bound.chain(Action::SPARE).find(|(_, its)| *its == key).map(|(action, _)| action)
    }

    /// The action that had the key gets this action's old key. Escape cannot be bound, nor
    /// in a browser a key that makes shortcuts of the others: Ctrl with W would close the tab.
    pub(crate) fn bind(&mut self, action: Action, key: KeyCode) {
        use KeyCode::*;
        let makes_shortcuts =
            matches!(key, ControlLeft | ControlRight | AltLeft | AltRight | SuperLeft | SuperRight);
        if key != Escape && !(IN_A_BROWSER && makes_shortcuts) {
            let old = self.of(action);
            self.0.values_mut().filter(|its| **its == key).for_each(|its| *its = old);
            self.0.insert(action, key);
        }
    }
}

/// As it is labelled on a US keyboard.
pub(crate) fn key_name(key: KeyCode) -> String {
    match key {
        KeyCode::ShiftLeft => "Shift".to_owned(),
        KeyCode::ControlLeft => "Ctrl".to_owned(),
        KeyCode::AltLeft => "Alt".to_owned(),
        _ => format!("{key:?}").replace("Key", "").replace("Digit", "").replace("Arrow", ""),
    }
}
