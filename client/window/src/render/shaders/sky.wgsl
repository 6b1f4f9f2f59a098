// The sun, the moon, the stars and the clouds, all behind everything else.

struct SkyPoint {
    @builtin(position) clip: vec4<f32>,
    @location(0) way: vec3<f32>,
    @location(1) normal: vec3<f32>,
}

@vertex
fn sky(@builtin(vertex_index) index: u32) -> SkyPoint {
    let spot = vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let near = uniforms.unproject * vec4(spot, 0.0, 1.0);
    return SkyPoint(vec4(spot, 1.0, 1.0), near.xyz / near.w, vec3(0.0));
}

fn stars(way: vec3<f32>) -> f32 {
    let grid = way.xz / (1.0 + abs(way.y)) * 70.0;
    let roll = scatter(floor(grid));
    let twinkle = 0.75 + 0.25 * sin(uniforms.seconds * 2.0 + roll.y * 40.0);
    let point = 1.0 - smoothstep(0.0, 0.1, distance(fract(grid), 0.15 + 0.7 * roll));
    let size = max(fract(roll.x * 17.0) * 2.0 - 1.0, 0.0);
    return point * twinkle * size * size * size * smoothstep(0.01, 0.12, way.y) * 2.5;
}

fn blotch(spot: vec2<f32>, middle: vec2<f32>, radius: f32) -> f32 {
    return 1.0 - smoothstep(0.78 * radius, radius, distance(spot, middle));
}

// `spot` is from its middle, in radii. It is gibbous, and has three seas.
fn moon(spot: vec2<f32>) -> f32 {
    let lit = blotch(spot, vec2(0.62, 0.2), 1.45);
    let seas = blotch(spot, vec2(0.1, 0.38), 0.34)
        + blotch(spot, vec2(0.5, -0.1), 0.24)
        + blotch(spot, vec2(-0.05, -0.45), 0.2);
    return 0.05 + lit * (0.85 - 0.3 * seas);
}

@fragment
fn sky_colour(point: SkyPoint) -> @location(0) vec4<f32> {
    let way = normalize(point.way);
    let off_sun = distance(way, uniforms.sun);
    let disc = 1.0 - smoothstep(0.038, 0.042, off_sun);
    let corona = 0.0016 / (off_sun * off_sun + 0.002);
    let across = normalize(vec3(-uniforms.sun.z, 0.0, uniforms.sun.x) + 1e-5);
    let on_the_disc = vec2(dot(way, across), dot(way, cross(across, uniforms.sun))) / 0.04;
    // A setting sun keeps its colour.
    let sun = uniforms.sunlight * (disc * 2.0 + corona) + disc * (3.0 - 2.7 * uniforms.afterglow);
    let moonlight = mix(uniforms.sunlight * corona * 0.4, (uniforms.sunlight + 0.7) * moon(on_the_disc), disc);
    let is_night = smoothstep(0.0, 0.5, uniforms.starlight);
    let light = mix(sun, moonlight, is_night) * uniforms.clearness * smoothstep(0.0, 0.03, way.y);
    return vec4(stored(haze(way) + light + stars(way) * uniforms.starlight * (1.0 - disc)), 1.0);
}

// A cloud is placed from the eye, so it never comes nearer.
@vertex
fn cloud(corner: Corner) -> SkyPoint {
    let way = vec4(corner.position, 1.0) * placement(corner);
    let clip = uniforms.view_projection * vec4(uniforms.eye + way, 1.0);
    let normal = normalize(vec4(corner.normal_and_dye.xyz, 0.0) * placement(corner));
    return SkyPoint(clip, way, normal);
}

@fragment
fn cloud_colour(point: SkyPoint) -> @location(0) vec4<f32> {
    let way = normalize(point.way);
    let sunward = dot(point.normal, uniforms.sun) * 0.5 + 0.5;
    let colour = uniforms.horizon * 0.55 + uniforms.ambient * 0.25 + uniforms.sunlight * sunward * 0.75;
    let strength = uniforms.clearness * smoothstep(0.02, 0.2, way.y) * (0.9 - 0.75 * uniforms.starlight);
    return vec4(stored(mix(haze(way), colour, strength)), 1.0);
}
