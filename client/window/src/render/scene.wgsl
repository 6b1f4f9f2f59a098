// Everything here is in linear light. The target encodes to sRGB.

struct Atmosphere {
    view_projection: mat4x4<f32>,
    eye: vec3<f32>,
    fog_near: f32,
    sky: vec3<f32>,
    fog_far: f32,
    sun: vec4<f32>,
    sunlight: vec4<f32>,
    ambient: vec4<f32>,
    sea: vec4<f32>,
}

@group(0) @binding(0) var<uniform> air: Atmosphere;

// A paint is an sRGB colour, with how much it glows in place of alpha.
struct Corner {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec4<f32>,
    @location(2) paint: vec4<f32>,
    // The instance: three rows of its transform, and a paint of its own.
    @location(3) row_x: vec4<f32>,
    @location(4) row_y: vec4<f32>,
    @location(5) row_z: vec4<f32>,
    @location(6) tint: vec4<f32>,
}

struct Surface {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_eye: vec3<f32>,
    @location(1) colour: vec3<f32>,
    @location(2) light: vec3<f32>,
}

fn to_linear(srgb: vec3<f32>) -> vec3<f32> {
    return select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
}

@vertex
fn place(corner: Corner) -> Surface {
    let rows = mat3x4(corner.row_x, corner.row_y, corner.row_z);
    let position = vec4(corner.position, 1.0) * rows;
    let normal = normalize(vec4(corner.normal.xyz, 0.0) * rows);
    let lit = air.ambient.rgb + air.sunlight.rgb * max(0.0, dot(normal, air.sun.xyz));

    var surface: Surface;
    surface.clip = air.view_projection * vec4(position, 1.0);
    surface.from_eye = position - air.eye;
    surface.colour = to_linear(corner.paint.rgb) * to_linear(corner.tint.rgb);
    surface.light = mix(lit, vec3(1.0), max(corner.paint.a, corner.tint.a));
    return surface;
}

fn fog(surface: Surface) -> f32 {
    return smoothstep(air.fog_near, air.fog_far, length(surface.from_eye));
}

@fragment
fn solid(surface: Surface) -> @location(0) vec4<f32> {
    return vec4(mix(surface.colour * surface.light, air.sky, fog(surface)), 1.0);
}

@fragment
fn sea(surface: Surface) -> @location(0) vec4<f32> {
    let fog = fog(surface);
    return vec4(mix(air.sea.rgb * surface.light, air.sky, fog), mix(air.sea.a, 1.0, fog));
}
