// Light and fog, for all the shaders that follow. Every colour is linear.
// `RICH` is declared ahead of this file, from the quality.

const TAU = 6.2831853;
// scenery/lamplight.rs packs its map by these.
const MAP_METRES = 512.0;
const BRIGHTEST = 4.0;
const HIGHEST_GROUND = 64.0;

struct Lamp {
    at: vec3<f32>,
    reach: f32,
    colour: vec4<f32>,
}

struct Uniforms {
    view_projection: mat4x4<f32>,
    unproject: mat4x4<f32>,
    to_sun: mat4x4<f32>,
    eye: vec3<f32>,
    seconds: f32,
    horizon: vec3<f32>,
    fog_near: f32,
    zenith: vec3<f32>,
    fog_far: f32,
    sun: vec3<f32>,
    shadow_texel: f32,
    sunlight: vec3<f32>,
    clearness: f32,
    ambient: vec3<f32>,
    starlight: f32,
    focus: vec3<f32>,
    sea_glow: f32,
    lamps_lit: f32,
    lamp_count: u32,
    afterglow: f32,
    ceiling: f32,
    sea: vec4<f32>,
    // Each with how much it glows.
    dyes: array<vec4<f32>, 7>,
    lamps: array<Lamp, 6>,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var comparing: sampler_comparison;
@group(1) @binding(3) var smoothly: sampler;
@group(1) @binding(4) var lamplight_map: texture_2d<f32>;

// With no bloom to add, the sRGB curve is applied here and the picture needs only stretching.
// That halves the work of a software renderer. The fit is within one step in 255.
fn stored(any_light: vec3<f32>) -> vec3<f32> {
    if RICH {
        return any_light;
    }
    // Dimmed as a whole, as clipping each channel would turn every flame yellow.
    let light = any_light / max(max(any_light.r, any_light.g), max(any_light.b, 1.0));
    let curve = 1.13005 * sqrt(max(light - 0.00228, vec3(0.0))) - 0.13448 * light + 0.005719;
    return select(curve, light * 12.92, light <= vec3(0.0031308));
}

// From 0 to 1, and unrelated from one whole-numbered cell to the next.
fn scatter(cell: vec2<f32>) -> vec2<f32> {
    var p = fract(cell.xyx * vec3(0.1173, 0.1039, 0.0931));
    p += dot(p, p.yzx + 31.71);
    return fract((p.xx + p.yz) * p.zy);
}

// The sky with nothing in it. Fog fades to this, so the land has no edge.
fn haze(way: vec3<f32>) -> vec3<f32> {
    let low = 1.0 - clamp(way.y * 1.9, 0.0, 1.0);
    let sunward = max(dot(way, uniforms.sun), 0.0);
    let near_sun = sunward * sunward * sunward * sunward;
    let halo = uniforms.sunlight * near_sun * near_sun * (0.3 - 0.2 * uniforms.starlight) * uniforms.clearness;
    let band = low * low * low * low * (0.12 + sunward * sunward) * uniforms.afterglow * uniforms.clearness;
    return mix(uniforms.zenith, uniforms.horizon, low * low) + halo + uniforms.sunlight * band * 0.6;
}

fn fog(distance: f32) -> f32 {
    return smoothstep(uniforms.fog_near, uniforms.fog_far, distance);
}

fn fogged(colour: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    let from_eye = position - uniforms.eye;
    let distance = length(from_eye);
    let overhead = smoothstep(uniforms.ceiling - 6.0, uniforms.ceiling, position.y);
    return stored(mix(colour, haze(from_eye / distance), max(fog(distance), overhead)));
}

// 0 in shadow and 1 in the sun. Shadows fade out towards the edge of their map.
fn sunshine(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    if !RICH {
        return 1.0;
    }
    let place = (uniforms.to_sun * vec4(position + normal * uniforms.shadow_texel * 1.6, 1.0)).xyz;
    let spot = place.xy * vec2(0.5, -0.5) + 0.5;
    let texel = 1.0 / vec2<f32>(textureDimensions(shadow_map));
    var lit = 0.0;
    lit += textureSampleCompareLevel(shadow_map, comparing, spot + texel * vec2(-0.9, 0.4), place.z);
    lit += textureSampleCompareLevel(shadow_map, comparing, spot + texel * vec2(0.4, 0.9), place.z);
    lit += textureSampleCompareLevel(shadow_map, comparing, spot + texel * vec2(0.9, -0.4), place.z);
    lit += textureSampleCompareLevel(shadow_map, comparing, spot + texel * vec2(-0.4, -0.9), place.z);
    let beyond = smoothstep(0.85, 1.0, max(abs(place.x), abs(place.y)));
    return select(mix(lit / 4.0, 1.0, beyond), 1.0, uniforms.shadow_texel == 0.0);
}

fn lamplight(position: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    var light = vec3(0.0);
    if uniforms.lamps_lit > 0.0 {
        // Looking a little way out makes the side that faces a lamp the brighter one.
        let spot = (position.xz + normal.xz * 0.9) / MAP_METRES + 0.5;
        let baked = textureSampleLevel(lamplight_map, smoothly, spot, 0.0);
        let low = 1.0 - smoothstep(2.0, 7.0, position.y - baked.a * HIGHEST_GROUND);
        let flicker = 1.0 + 0.05 * sin(uniforms.seconds * 7.0 + position.x * 0.4 + position.z * 0.3);
        light = baked.rgb * baked.rgb * BRIGHTEST * low * flicker * uniforms.lamps_lit;
    }
    for (var index = 0u; index < uniforms.lamp_count; index++) {
        let lamp = uniforms.lamps[index];
        let to_lamp = lamp.at - position;
        let distance = max(length(to_lamp), 0.01);
        let near = max(1.0 - distance / lamp.reach, 0.0);
        light += lamp.colour.rgb * near * near * max(0.3 + 0.7 * dot(normal, to_lamp) / distance, 0.0);
    }
    return light;
}

// At low quality, lamplight is added at each vertex instead.
fn pixels_lamplight(position: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    if RICH {
        return lamplight(position, normal);
    }
    return vec3(0.0);
}
