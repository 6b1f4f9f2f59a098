//! The controls that each step of the tutorial needs, as the player has bound them.

use waystone_game::{Content, content::Goal};

use crate::settings::{Action, Keys, key_name};

/// What to press, and what that does.
pub(super) type Lesson = (Vec<String>, &'static str);

/// With no goal, the quest is to be handed in. `skill` is the key of a skill on the bar.
pub(super) fn lessons(
    goal: Option<&Goal>,
    content: &Content,
    keys: &Keys,
    skill: Action,
) -> Vec<Lesson> {
    use Action::*;
    let press = |actions: &[Action], words| {
        (actions.iter().map(|action| key_name(keys.of(*action))).collect(), words)
    };
    let mouse = |gesture: &str, words| (vec![gesture.to_owned()], words);
    match goal {
        Some(Goal::Visit(place)) if content.land(place).is_ok() => {
            vec![mouse("Click", "The ring of stones, or walk in"), press(&[Map], "Open the map")]
        }
        Some(Goal::Visit(_)) => vec![
            press(&[Forward, Left, Back, Right], "Walk"),
            press(&[Run], "Hold to run"),
            mouse("Click", "Run to a spot"),
            mouse("Drag", "Look about"),
        ],
        Some(Goal::Kill(_)) => vec![
            mouse("Right-click", "Run to it and attack"),
            press(&[Attack], "Or get close and hold"),
            press(&[Dodge], "Dodge"),
            press(&[Potion], "Drink a potion"),
        ],
        Some(Goal::Gather(_)) => vec![
            press(&[Interact], "Take it, from beside it"),
            mouse("Click", "Or run to it and take it"),
            press(&[Bag], "Open your bag"),
        ],
        Some(Goal::Learn) => vec![
            press(&[Interact], "Talk, and choose Training"),
            mouse("Click", "Or run to them and talk"),
        ],
        Some(Goal::Cast) => {
            vec![
                mouse("Right-click", "Run to a monster"),
                press(&[Target], "Or pick a target"),
                press(&[skill], "Use the skill, up close"),
            ]
        }
        Some(Goal::Craft(_)) => vec![press(&[Crafting], "Open crafting")],
        Some(Goal::Talk(_)) | None => {
            vec![press(&[Interact], "Talk, from beside them"), press(&[Quests], "Open your quests")]
        }
    }
}

/// As [`lessons`], for a touch screen.
pub(super) fn touch_lessons(goal: Option<&Goal>, content: &Content) -> Vec<Lesson> {
    let lessons: &[(&str, &'static str)] = match goal {
        Some(Goal::Visit(place)) if content.land(place).is_ok() => {
            &[("Tap", "The ring of stones, or walk in")]
        }
        Some(Goal::Visit(_)) => &[
            ("Stick", "Walk, or push far to run"),
            ("Tap", "Run to a spot"),
            ("Drag", "Look about"),
        ],
        Some(Goal::Kill(_)) => {
            &[("Attack", "Run to the nearest and attack"), ("Dodge", "Leap clear")]
        }
        Some(Goal::Gather(_)) => {
            &[("Use", "Take it, from beside it"), ("Tap", "Or run to it and take it")]
        }
        Some(Goal::Learn) => &[("Tap", "Talk, and choose Training")],
        Some(Goal::Cast) => &[("Attack", "Run to a monster"), ("Tap", "The skill on the bar")],
        Some(Goal::Craft(_)) => &[("Tap", "The anvil opens crafting")],
        Some(Goal::Talk(_)) | None => &[("Tap", "Run to them and talk")],
    };
    lessons.iter().map(|(control, words)| (vec![(*control).to_owned()], *words)).collect()
}

#[test]
fn a_lesson_names_the_keys_that_the_player_has_bound() {
    let mut keys = Keys::default();
    keys.bind(Action::Forward, winit::keyboard::KeyCode::KeyZ);
    let walk = Goal::Visit("Old Well".to_owned());
    let lessons = lessons(Some(&walk), &Content::built_in(), &keys, Action::Skill1);
    assert_eq!(lessons[0].0, ["Z", "A", "S", "D"]);
}
