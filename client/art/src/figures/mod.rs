//! People, monsters and beasts, facing +z with their left at +x. All but the beasts share one rig,
//! 1.8 m tall.

mod armature;
mod barrow;
mod beasts;
mod cinders;
mod clips;
mod gear;
mod gestures;
mod monsters;
mod outlaws;
mod parts;
mod people;
mod player;
mod pose;
mod rig;
mod skeletons;
mod townsfolk;

pub(crate) use armature::Armature;
pub(crate) use clips::Clip;
use clips::{Attack, Bearing};
pub(crate) use rig::Bone;

use crate::mesh::Mesh;

pub(crate) struct Figure {
    pub(crate) mesh: Mesh,
    pub(crate) armature: Armature,
    pub(crate) clips: Vec<Clip>,
}

impl Figure {
    fn person(mesh: Mesh, clips: Vec<Clip>) -> Self {
        Self { mesh, armature: Armature::person(), clips }
    }
}

pub(crate) fn all() -> impl Iterator<Item = (&'static str, Figure)> {
    let gear = gear::all().into_iter().chain(player::hair_and_beards());
    let gear = gear.map(|(name, mesh)| (name, Figure::person(mesh, Vec::new())));
    let townsfolk = townsfolk::all()
        .map(|(name, mesh, bearing)| (name, Figure::person(mesh, vec![clips::idle(bearing)])));
    walkers().chain(townsfolk).chain(beasts::all()).chain(gear)
}

fn walkers() -> impl Iterator<Item = (&'static str, Figure)> {
    use {Attack::*, Bearing::*};
    let any: &[Attack] = &[Slash, Thrust, Shoot, Cast];
    [
        ("player", player::body(), Upright, any),
        ("guide", people::guide(), AtEase, &[]),
        ("storyteller", people::storyteller(), AtEase, &[]),
        ("trainer", people::trainer(), AtEase, &[]),
        ("stand_in", people::stand_in(), Upright, any),
        ("skeleton", skeletons::bare(), Stooped, &[Slash]),
        ("spearman", skeletons::spearman(), Upright, &[Thrust]),
        ("archer", skeletons::archer(), Upright, &[Shoot]),
        ("king", skeletons::king(), Upright, &[Slash]),
        ("wight", skeletons::wight(), Hunched, &[Slash]),
        ("bandit", outlaws::bandit(), Stooped, &[Slash]),
        ("chief", outlaws::chief(), Upright, &[Slash]),
        ("ghoul", monsters::ghoul(), Hunched, &[Slash]),
        ("slinger", monsters::imp(), Stooped, &[Slash]),
        ("hunter", monsters::hunter(), Upright, &[Slash]),
        ("stalker", monsters::stalker(), Hunched, &[Slash]),
        ("caller", monsters::caller(), Upright, &[Cast]),
        ("lurker", monsters::lurker(), Hunched, &[Slash]),
        ("brute", monsters::brute(), Stooped, &[Slash]),
        ("colossus", cinders::colossus(), Stooped, &[Slash]),
        ("cinderling", cinders::cinderling(), Stooped, &[Slash]),
        ("barrow_guard", barrow::guard(), Upright, &[Slash]),
        ("barrow_archer", barrow::archer(), Upright, &[Shoot]),
        ("grave_priest", barrow::priest(), Upright, &[Cast]),
        ("bone_servant", barrow::servant(), Hunched, &[Slash]),
        ("doorkeeper", barrow::doorkeeper(), Stooped, &[Slash]),
        ("hollow_queen", barrow::queen(), Upright, &[Slash]),
    ]
    .into_iter()
    .map(|(name, mesh, bearing, attacks)| {
        let mut clips = clips::all(bearing, attacks);
        // The window lends the stand-in's gestures to every figure that has the same bones.
        if name == "stand_in" {
            clips.extend(gestures::all());
        }
        (name, Figure::person(mesh, clips))
    })
}
