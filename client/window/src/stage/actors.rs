//! The units in sight, each with its animation state.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waystone_game::{
    Appearance, Content,
    content::{Creature, Skill},
    heading,
};
use waystone_proto::{
    ItemId, SkillId, UnitId,
    snapshot::{Afflictions, Motion},
    v1::UnitKind,
};
use waystone_session::Pose;

use super::{
    Stage,
    costume::Costume,
    figure::{Bones, Figure, Overlay},
    footing::placement,
    gesture::{Gesture, Pace},
};
use crate::{
    assets::{Models, Rig},
    camera::on_ground,
    random::Random,
    render::{Instance, Shape, Sprite},
};

const FADE_IN_S: f32 = 0.5;
/// Footsteps and the arcs of blades are left out beyond this.
const CLOSE_M: f32 = 20.0;
/// A figure of this size would hide the player, so it clears where it is in the way.
const TOWERING: f32 = 2.0;
const CROWDS_DULLNESS: f32 = 0.8;

/// All that can be worn at once, besides a weapon.
pub(crate) type Gear = [Option<ItemId>; 5];

pub(crate) fn gear(mut worn: impl Iterator<Item = ItemId>) -> Gear {
    std::array::from_fn(|_| worn.next())
}

/// A unit, as one frame should show it.
#[derive(Clone, Copy)]
pub(crate) struct Actor<'a> {
    pub(crate) id: UnitId,
    pub(crate) kind: UnitKind,
    pub(crate) name: &'a str,
    pub(crate) weapon: ItemId,
    pub(crate) gear: Gear,
    /// A player's.
    pub(crate) looks: Option<Appearance>,
    pub(crate) pose: Pose,
    /// With its progress.
    pub(crate) casting: Option<(SkillId, f32)>,
    pub(crate) afflictions: Afflictions,
    /// From 1 as a blow lands, to 0.
    pub(crate) flash: f32,
    /// One of a crowd. It is quiet and dull, has no particles, and never hides the player.
    pub(crate) is_in_a_crowd: bool,
}

struct ActorState {
    figure: Figure,
    costume: Costume,
    gesture: Option<Gesture>,
    was_dashing: bool,
    is_present: bool,
}

#[derive(Default)]
pub(crate) struct Actors {
    states: FxHashMap<UnitId, ActorState>,
    bones: Bones,
}

impl Actors {
    /// Call once a frame. It forgets the units that were not shown since the last call.
    pub(crate) fn remove_absent(&mut self) {
        self.states.retain(|_, state| std::mem::take(&mut state.is_present));
    }

    /// In a new scene only the player's figure carries on. A zone of 0.1.0 gives it a new number.
    pub(crate) fn cross(&mut self, from: UnitId, to: UnitId) {
        let player = self.states.remove(&from);
        self.states = player.map(|player| (to, player)).into_iter().collect();
    }

    /// Plays the animation of a skill that has just been used. One with a cast time is playing already.
    pub(crate) fn perform(&mut self, id: UnitId, skill: &Skill, models: &Models) {
        if let Some(state) =
            self.states.get_mut(&id).filter(|_| skill.cast_ticks == 0 || skill.charge)
        {
            state.begin(skill, if skill.charge { Pace::Charging } else { Pace::Released }, models);
        }
    }

    pub(crate) fn show(&mut self, stage: &mut Stage<'_>, actor: &Actor<'_>) {
        let (land, models, elapsed_s) = (stage.land, stage.models, stage.time.elapsed_s);
        if actor.kind == UnitKind::Hazard {
            return stage.hazard(actor);
        }
        let state = self
            .states
            .entry(actor.id)
            .or_insert_with(|| ActorState::new(actor, &land.content, models));
        if state.figure.has_returned(&actor.pose) {
            *state = ActorState::new(actor, &land.content, models);
        } else if !state.costume.is_of(actor) {
            state.costume = Costume::new(actor, &mut state.figure, &land.content, models);
        }
        state.is_present = true;
        state.follow_gestures(stage, actor);
        let ActorState { figure, costume, gesture, .. } = state;

        let (model, foot) = (&models[costume.model], on_ground(land, actor.pose.position));
        let away_m = foot.xz().distance(stage.camera.focus.xz());
        let is_noticed = away_m < CLOSE_M && !actor.is_in_a_crowd;
        let scale = costume.build * costume.size * model.figure_scale();
        if let Some(rig) = &model.rig {
            let noises = figure.advance(&actor.pose, costume.hit_at, rig, scale.z, elapsed_s);
            if noises.stepped && is_noticed {
                let dry = if land.is_dungeon() { "stone_step" } else { "step" };
                stage.cue(if foot.y < 0.0 { "splash" } else { dry }, foot, 0.16);
            }
            if noises.swung && is_noticed {
                stage.cue("swing", foot, 0.4);
            }
        }
        figure.follow(&actor.pose, elapsed_s);
        // The margin keeps the shadow of a figure that is just out of view.
        if !stage.camera.sees(foot + Vec3::Y, 4.0 * costume.size) {
            return;
        }

        let mut instance = Instance::new(placement(land, figure, model, actor.pose.motion, scale));
        instance.opacity = (figure.age_s / FADE_IN_S).min(stage.opacity_at(away_m));
        // A giant that flashed as brightly would light up the screen.
        (instance.tint, instance.flash) =
            (costume.tint, actor.flash / costume.size.max(1.0).powi(2));
        if actor.is_in_a_crowd || costume.size >= TOWERING {
            instance = instance.seen_through();
        }
        if actor.is_in_a_crowd {
            instance.flash = -CROWDS_DULLNESS;
        } else {
            stage.aura(actor, costume, foot);
        }
        if !stage.has_shadows {
            let blot =
                Sprite::light(Shape::Blot, foot + Vec3::Y * 0.07, 0.65 * costume.size, Vec3::ZERO);
            stage.sprite(blot.covering(0.45 * instance.opacity).along(stage.upright(foot)));
        }
        let Some(rig) = &model.rig else {
            return stage.draw_list.props.add(costume.model, instance);
        };
        let overlay = gesture.and_then(|Gesture { clip, pace, phase, weight, .. }| {
            Some(Overlay {
                clip: models.clip(clip)?,
                phase,
                weight,
                is_whole: pace == Pace::Rolling,
            })
        });
        figure.pose(rig, figure.swing, overlay, &mut self.bones);
        let skin = rig.skin(&self.bones.placed);
        stage.draw_list.add_figure(costume.model, instance, &costume.worn, costume.colours, skin);

        let Some((weapon, in_fist, tint)) = costume.held else { return };
        let body = instance.placement();
        if let Some(fist) = fist(rig, body, &self.bones) {
            let held =
                Instance { flash: instance.flash.min(0.0), ..instance.moved(fist * in_fist) };
            stage.draw_list.props.add(weapon, held.tinted(tint));
        }
        let swings = actor.pose.motion == Motion::Attack && overlay.is_none();
        if costume.leaves_an_arc && swings && is_noticed {
            let point = in_fist.transform_point3(Vec3::Y * models[weapon].most.y * 0.85);
            stage.arc(figure.swing, |swing| {
                figure.pose(rig, swing, None, &mut self.bones);
                Some(fist(rig, body, &self.bones)?.transform_point3(point))
            });
        }
    }
}

/// Without the figure's scale, so that a weapon keeps the length that the items file gives it.
fn fist(rig: &Rig, body: Affine3A, bones: &Bones) -> Option<Affine3A> {
    let (_, turn, place) = (body * rig.fist(&bones.placed)?).to_scale_rotation_translation();
    Some(Affine3A::from_rotation_translation(turn.normalize(), place))
}

impl ActorState {
    fn new(actor: &Actor<'_>, content: &Content, models: &Models) -> Self {
        let mut figure = Figure::new(&actor.pose, Random::new(actor.id.0).between(0.0, 10.0));
        Self {
            costume: Costume::new(actor, &mut figure, content, models),
            figure,
            gesture: None,
            was_dashing: false,
            is_present: true,
        }
    }

    fn begin(&mut self, skill: &Skill, pace: Pace, models: &Models) {
        let model = self.costume.model;
        let clip = models.gesture(model, &skill.look.animation).or_else(|| models.attack(model));
        self.gesture = clip.map(|clip| Gesture::new(clip, pace));
    }

    /// A dash that no charge accounts for is a dodge.
    fn follow_gestures(&mut self, stage: &mut Stage<'_>, actor: &Actor<'_>) {
        let Pose { position, yaw, motion, .. } = actor.pose;
        let (pace, is_dashing) = (self.gesture.map(|it| it.pace), motion == Motion::Dash);
        let begins_a_dash = !std::mem::replace(&mut self.was_dashing, is_dashing) && is_dashing;
        let cast = actor.casting.and_then(|(id, _)| stage.land.content.skills.get(id));
        if begins_a_dash && pace != Some(Pace::Charging) {
            let roll = stage.models.gesture(self.costume.model, "roll");
            self.gesture = roll.map(|clip| Gesture::new(clip, Pace::Rolling));
            stage.cue("dodge", on_ground(stage.land, position), 0.5);
        } else if let Some(skill) =
            cast.filter(|it| pace != Some(Pace::Casting(it.id)) && !is_dashing)
        {
            self.begin(skill, Pace::Casting(skill.id), stage.models);
        }
        let moved = position - self.figure.position;
        if is_dashing && !actor.is_in_a_crowd {
            stage.wake(position, moved.normalize_or_zero());
        }
        let (progress, forward_m) = (actor.casting.map(|(_, part)| part), moved.dot(heading(yaw)));
        self.gesture = self
            .gesture
            .and_then(|it| it.advanced(motion, progress, forward_m, stage.time.elapsed_s));
    }
}

impl Actor<'_> {
    pub(super) fn creature<'c>(&self, content: &'c Content) -> Option<&'c Creature> {
        content
            .bestiary
            .named(self.name)
            .filter(|_| matches!(self.kind, UnitKind::Monster | UnitKind::Hazard))
            .map(|kind| &**kind)
    }

    /// 1 is as tall as a player.
    pub(crate) fn size(&self, content: &Content) -> f32 {
        self.creature(content).map_or(1.0, |creature| creature.size)
    }
}
