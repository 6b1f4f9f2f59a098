//! The uniforms that every shader gets for a frame: the view, the light and the look's colours.

use bytemuck::{Pod, Zeroable};
use glam::{
    Mat4, Vec3, Vec4,
    camera::rh::{proj::directx::orthographic, view::look_to_mat4},
};
use waystone_game::content::Look;

use super::{Detail, Lamp, Picture};
use crate::{
    camera::Camera,
    colour::{linear, linear_with_alpha},
    easing::ease,
};

const MAX_LAMPS: usize = 6;
/// How far towards the sun something may stand and still cast a shadow into view.
pub(super) const SHADOW_DEPTH_M: f32 = 140.0;

/// Mirrors `Uniforms` in common.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Uniforms {
    view_projection: Mat4,
    unproject: Mat4,
    pub(super) to_sun: Mat4,
    eye: Vec3,
    seconds: f32,
    horizon: Vec3,
    fog_near: f32,
    zenith: Vec3,
    pub(super) fog_far: f32,
    sun: Vec3,
    shadow_texel_m: f32,
    sunlight: Vec3,
    /// 0 in thick fog, which hides the sun and the clouds.
    clearness: f32,
    ambient: Vec3,
    starlight: f32,
    focus: Vec3,
    sea_glow: f32,
    lamps_lit: f32,
    lamp_count: u32,
    /// The glow of a sun that is near the horizon.
    afterglow: f32,
    /// The height at which all has faded into darkness.
    ceiling: f32,
    sea: Vec4,
    dyes: [Vec4; 7],
    lamps: [[Vec4; 2]; MAX_LAMPS],
}

impl Uniforms {
    pub(super) fn new(picture: &Picture, detail: &Detail) -> Self {
        let Picture { look, camera, .. } = picture;
        let (sky, sunlight) = (linear(look.sky), linear(look.sunlight));
        let (brightness, ceiling) = (sky.max_element(), picture.ceiling());
        let clearness = if ceiling.is_some() { 0.0 } else { ease(55.0, 125.0, look.fog_far) };
        let deep_sky = sky * (sky / brightness.max(1e-4)).powf(0.9) * 0.72;
        let drawn_in = (detail.furthest_m / look.fog_far.max(1.0)).min(1.0);
        let dye = |colour| linear(colour).extend(0.0);
        let white = Vec3::ONE.extend(0.0);
        let starlight = ease(0.12, 0.05, brightness);
        let lamps_lit = if ceiling.is_some() { 1.0 } else { lamps_lit(look) };
        // At low quality, lamps are worth their cost only in the dark.
        let lamps =
            if detail.is_rich || lamps_lit > 0.0 { nearest_lamps(picture) } else { Vec::new() };
        let shadow_texel_m = 2.0 * detail.shadow_reach_m / detail.shadow_texels.max(1) as f32;
        Self {
            view_projection: camera.view_projection,
            unproject: (camera.view_projection * Mat4::from_translation(camera.eye)).inverse(),
            to_sun: to_sun(
                camera,
                look.sun,
                detail.shadow_reach_m.max(1.0),
                shadow_texel_m.max(0.001),
            ),
            eye: camera.eye,
            seconds: picture.seconds,
            horizon: sky + sunlight * sunlight * 0.26 * brightness.sqrt() * clearness,
            fog_near: look.fog_near * drawn_in,
            zenith: sky.lerp(deep_sky, clearness),
            fog_far: (look.fog_far * drawn_in).max(look.fog_near * drawn_in + 0.5),
            sun: look.sun,
            shadow_texel_m,
            sunlight,
            clearness,
            ambient: linear(look.ambient),
            starlight: starlight * clearness,
            focus: camera.focus,
            sea_glow: look.sea_glow,
            lamps_lit,
            lamp_count: lamps.len() as u32,
            afterglow: ease(0.3, 0.03, look.sun.y) * (1.0 - starlight),
            ceiling: ceiling.unwrap_or(1e4),
            sea: linear_with_alpha(look.sea),
            dyes: [
                white,
                white,
                dye(look.tree_tint),
                dye(look.grass),
                dye(look.rock),
                dye(look.sand),
                dye(look.snow).with_w(look.snow_glow),
            ],
            lamps: std::array::from_fn(|index| lamps.get(index).copied().unwrap_or_default()),
        }
    }
}

/// From 0 in daylight to 1 in the dark. It follows from the look, so it suits any weather.
pub(crate) fn lamps_lit(look: &Look) -> f32 {
    let light = linear(look.ambient) + linear(look.sunlight) * look.sun.y.max(0.0);
    ease(0.55, 0.33, light.dot(Vec3::new(0.3, 0.6, 0.1)))
}

/// A lamp dims before a nearer one takes its place, so none is seen to go out.
fn nearest_lamps(Picture { draw_list, camera, .. }: &Picture) -> Vec<[Vec4; 2]> {
    let away_m = |lamp: &Lamp| lamp.at.distance(camera.focus);
    let mut lamps: Vec<_> =
        draw_list.lamps.iter().filter(|lamp| camera.sees(lamp.at, lamp.reach_m)).collect();
    lamps.sort_by(|a, b| away_m(a).total_cmp(&away_m(b)));
    let left_out_m = lamps.get(MAX_LAMPS).map_or(1e4, |lamp| away_m(lamp));
    let packed = |lamp: &Lamp| {
        let strength = ease(left_out_m, left_out_m - 2.0, away_m(lamp));
        [lamp.at.extend(lamp.reach_m), (lamp.colour * strength).extend(0.0)]
    };
    lamps.into_iter().take(MAX_LAMPS).map(packed).collect()
}

/// The sun's view of the ground ahead. It moves by whole texels, or shadows' edges would crawl.
fn to_sun(camera: &Camera, sun: Vec3, reach_m: f32, texel_m: f32) -> Mat4 {
    let up = if sun.y.abs() > 0.99 { Vec3::Z } else { Vec3::Y };
    // The sun turns the texels about this point, so it must be near.
    let view = look_to_mat4((camera.focus / 16.0).round() * 16.0, -sun, up);
    let ahead = camera.focus + camera.forward().with_y(0.0) * reach_m * 0.55;
    let Vec3 { x, y, z } = (view.transform_point3(ahead) / texel_m).round() * texel_m;
    let (near, far) = (-z - SHADOW_DEPTH_M, -z + SHADOW_DEPTH_M);
    orthographic(x - reach_m, x + reach_m, y - reach_m, y + reach_m, near, far) * view
}
