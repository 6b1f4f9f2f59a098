//! Tells the player what has happened in a fight: in the log, on a banner, or with a sound.

use waystone_game::{Content, content::Slot};
use waystone_session::{Combat, Notice, Scene};

use super::View;
use crate::{
    settings::Action,
    sound::Cue,
    ui::{
        FrameContext, sentence,
        theme::{FADED, GOLD, LEAF, PARCHMENT, WARNING},
        tooltip,
    },
};

impl View {
    pub(super) fn refuse(&mut self, cause: impl ToString, cx: &mut FrameContext<'_>) {
        let cause = cause.to_string();
        self.log.note_once(sentence(&cause), FADED);
        self.banners.remark(cause);
        cx.cues.push(Cue::plain("refusal", 0.25));
    }

    pub(super) fn report(&mut self, notice: &Notice, scene: &Scene, cx: &mut FrameContext<'_>) {
        let line = notice.as_log_line().unwrap_or_default();
        match notice {
            Notice::Hit { dealt: true, .. } => self.log.note(line, PARCHMENT),
            Notice::Hit { other, health_left, skill, .. } => {
                if *health_left == 0 {
                    let with =
                        skill.as_ref().map(|it| format!(" with {}", it.name)).unwrap_or_default();
                    self.cause_of_death = match other.as_str() {
                        "" => "Your wounds killed you.".to_owned(),
                        killer => format!("The {killer} killed you{with}."),
                    };
                }
                self.log.note(line, WARNING);
            }
            Notice::Combat(news) => self.report_combat(news, line, scene, cx),
            Notice::Quest(news) => self.report_quest(news, scene, cx),
            Notice::FoundWaystone(name) => self.report_waystone(name, scene, cx),
            Notice::Trade(trade) => self.report_trade(trade, cx),
            Notice::Group(news) => self.report_group(news, cx),
            Notice::Duel(duel) => self.report_duel(duel, cx),
            Notice::LevelUp(level) => {
                let gifts = gifts(
                    self.level.clamp(1, *level),
                    *level,
                    scene.weapon().swing_ms,
                    &scene.land.content,
                );
                self.log.note(format!("You reach level {level}. {gifts}"), GOLD);
                self.banners.proclaim(format!("Level {level}"), gifts);
                self.level = *level;
            }
            Notice::Returned => self.cause_of_death.clear(),
            _ => {}
        }
    }

    fn report_combat(
        &mut self,
        news: &Combat,
        line: String,
        scene: &Scene,
        cx: &mut FrameContext<'_>,
    ) {
        let content = &scene.land.content;
        match news {
            Combat::Used(_) => self.log.note(line, FADED),
            Combat::BrokenOff(_) | Combat::GaveUp(_) | Combat::TooFar(_) => {
                self.banners.remark(line.trim_end_matches('.'));
                self.log.note_once(line, FADED);
            }
            Combat::Interrupted { .. } => self.log.gain(line, PARCHMENT),
            Combat::Healed { revived: true, .. } => self.log.gain(line, LEAF),
            Combat::Healed { .. } => self.log.note(line, LEAF),
            Combat::Warning { skill, is_on_you: true, .. } => {
                cx.cues.push(Cue::plain("warning", 0.45));
                self.log
                    .note(format!("{} is about to strike where you stand.", skill.name), WARNING);
            }
            Combat::Warning { .. } => {}
            Combat::Phase { phase, .. } => {
                cx.cues.push(Cue::plain("gong", 0.7));
                self.banners.proclaim(format!("Phase {phase}"), &line);
                self.log.note(line, GOLD);
            }
            Combat::DoorOpened(_) => {
                self.banners.remark(line.trim_end_matches('.'));
                self.log.gain(line, GOLD);
            }
            Combat::Experience(_) => self.log.gain(line, PARCHMENT),
            Combat::Gold(_) => {
                cx.cues.push(Cue::plain("coins", 0.35));
                self.log.gain(line, GOLD);
            }
            Combat::Loot { object, .. } => {
                self.log.gain(line, tooltip::colour(object.item, content))
            }
            Combat::Received { object, .. } => {
                self.log.gain(line, tooltip::colour(object.item, content));
                let slot = content.items.slot(object.item).filter(|slot| *slot != Slot::Weapon);
                if slot.is_some_and(|slot| scene.outfit.item(slot).is_none()) {
                    let bag = cx.key_for(Action::Bag);
                    self.log.gain(format!("To wear it, press {bag} and right-click it."), FADED);
                }
            }
            Combat::Learnt(_) => {
                cx.cues.push(Cue::plain("learnt", 0.5));
                self.log.gain(line, LEAF);
            }
        }
    }
}

/// What going from one level to another gave.
fn gifts(from: u32, to: u32, swing_ms: u32, content: &Content) -> String {
    const MOST_NAMED: usize = 3;
    let rules = &content.rules;
    let health = rules.max_health(to) - rules.max_health(from);
    let damage = rules.damage_bonus(to, swing_ms) - rules.damage_bonus(from, swing_ms);
    let opened =
        content.skills.taught().filter(|it| it.level.is_some_and(|at| from < at && at <= to));
    let skills = match &opened.map(|skill| skill.name.as_str()).collect::<Vec<_>>()[..] {
        [] => String::new(),
        names if names.len() > MOST_NAMED => {
            format!(" A trainer has {} new skills for you.", names.len())
        }
        [name] => format!(" A trainer can teach you {name}."),
        [names @ .., last] => format!(" A trainer can teach you {} and {last}.", names.join(", ")),
    };
    format!("+{health} health and +{damage} damage.{skills}")
}

#[test]
fn a_level_says_what_it_gave() {
    let gave = |from, to| gifts(from, to, 2000, &Content::built_in());
    assert_eq!(gave(1, 2), "+20 health and +5 damage. A trainer can teach you Mend and Taunt.");
    assert_eq!(gave(50, 52), "+40 health and +10 damage.");
}
