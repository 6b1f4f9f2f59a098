// The sea is one flat square. Its waves, its shore and its crust are all in the colouring.

// scenery/ground.rs packs heights into a texture over this range.
const LOWEST = -5.0;
const HIGHEST = 1.0;
const CELL = 2.0;

@group(1) @binding(2) var heights: texture_2d<f32>;

struct SeaPoint {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
}

// Two triangles, from -1 to 1.
fn square_corner(index: u32) -> vec2<f32> {
    return vec2(f32((0x16u >> index) & 1u), f32((0x34u >> index) & 1u)) * 2.0 - 1.0;
}

fn sea_point(index: u32, is_shown: bool) -> SeaPoint {
    let spot = uniforms.eye.xz + square_corner(index) * select(0.0, uniforms.fog_far, is_shown);
    let position = vec3(spot.x, 0.025 * sin(uniforms.seconds * 0.9), spot.y);
    return SeaPoint(uniforms.view_projection * vec4(position, 1.0), position);
}

@vertex
fn water(@builtin(vertex_index) index: u32) -> SeaPoint {
    return sea_point(index, uniforms.sea_glow < 0.5);
}

@vertex
fn lava(@builtin(vertex_index) index: u32) -> SeaPoint {
    return sea_point(index, uniforms.sea_glow >= 0.5);
}

fn depth_at(position: vec3<f32>) -> f32 {
    let spot = position.xz / CELL / vec2<f32>(textureDimensions(heights)) + 0.5;
    return position.y - mix(LOWEST, HIGHEST, textureSampleLevel(heights, smoothly, spot, 0.0).r);
}

fn wave(corner: vec2<f32>) -> f32 {
    return sin(uniforms.seconds * 1.3 + scatter(corner).x * 4.5 + corner.x * 0.6 + corner.y * 0.3);
}

// The normal of the facet that `spot` is on, in a mesh of triangles whose corners bob.
fn facet(spot: vec2<f32>) -> vec3<f32> {
    let grid = vec2(spot.x - spot.y * 0.577, spot.y * 1.155) / 1.5;
    let cell = floor(grid);
    let is_far_half = f32(grid.x - cell.x + grid.y - cell.y > 1.0);
    let sides = vec2(wave(cell + vec2(1.0, 0.0)), wave(cell + vec2(0.0, 1.0)));
    let apex = wave(cell + is_far_half);
    let rise = mix(sides - apex, apex - sides.yx, is_far_half) * 0.045;
    return normalize(vec3(-rise.x, 1.0, rise.x * 0.577 - rise.y * 1.155));
}

@fragment
fn water_colour(point: SeaPoint) -> @location(0) vec4<f32> {
    let from_eye = point.position - uniforms.eye;
    let distance = length(from_eye);
    let way = from_eye / distance;
    let depth = depth_at(point.position);
    let normal = facet(point.position.xz);
    let sun = sunshine(point.position, vec3(0.0, 1.0, 0.0));
    let light = uniforms.ambient + uniforms.sunlight * max(dot(normal, uniforms.sun), 0.0) * sun + pixels_lamplight(point.position, normal);

    let shallow = 1.0 - smoothstep(0.0, 2.2, depth);
    let body = uniforms.sea.rgb * mix(vec3(0.75), vec3(1.5, 1.9, 1.25), shallow) * light;
    let mirrored = reflect(way, normal);
    let grazing = pow(1.0 - clamp(dot(-way, normal), 0.0, 1.0), 5.0) * 0.55;
    let glint = pow(max(dot(mirrored, uniforms.sun), 0.0), 160.0) * sun * uniforms.clearness;
    let colour = mix(body, haze(mirrored), grazing) + uniforms.sunlight * glint * 1.5;

    let lap = depth + 0.035 * sin(uniforms.seconds * 1.4 + point.position.x * 0.9 + point.position.z * 0.7);
    let ripple = abs(lap - 0.26 - 0.07 * sin(uniforms.seconds * 0.9));
    let surf = max(1.0 - smoothstep(0.06, 0.085, lap), 0.4 * (1.0 - smoothstep(0.012, 0.025, ripple)));
    // Clear, blue water breaks white. A murky pool hardly does.
    let foam = surf * clamp(uniforms.sea.b * 2.0, 0.12, 0.85);

    let deep = smoothstep(2.0, 4.8, depth);
    let opacity = max(mix(uniforms.sea.a * (1.0 - 0.4 * shallow * shallow), 1.0, deep), max(foam, fog(distance)));
    return vec4(fogged(mix(colour, light, foam), point.position), 1.0) * opacity;
}

// How far `spot` is from the edge of its plate, and a number that the whole plate shares.
fn plate(spot: vec2<f32>) -> vec2<f32> {
    let cell = floor(spot);
    var nearest = vec3(8.0, 8.0, 0.0);
    for (var index = 0; index < 9; index++) {
        let other = cell + vec2(f32(index % 3 - 1), f32(index / 3 - 1));
        let roll = scatter(other);
        let away = distance(spot, other + 0.5 + 0.38 * sin(roll * TAU + uniforms.seconds * 0.22));
        let second = vec3(nearest.x, min(nearest.y, away), nearest.z);
        nearest = select(second, vec3(away, nearest.x, roll.x), away < nearest.x);
    }
    return vec2(nearest.y - nearest.x, nearest.z);
}

@fragment
fn lava_colour(point: SeaPoint) -> @location(0) vec4<f32> {
    let spot = point.position.xz;
    let plate = plate(spot / 2.1 + uniforms.seconds * vec2(0.035, 0.02));
    let swell = sin(spot.x * 0.21 + uniforms.seconds * 0.5) * sin(spot.y * 0.17 - uniforms.seconds * 0.35);
    let shore = 1.0 - smoothstep(0.0, 0.8, depth_at(point.position));
    let cooled = clamp(plate.y * 0.62 + 0.2 * swell + 0.5 * shore, 0.0, 1.0) * smoothstep(0.02, 0.2, plate.x);
    // As it cools it loses its green, and then its red.
    let molten = uniforms.sea.rgb * 1.7 * pow(vec3(1.0 - cooled * 0.88), vec3(1.25, 2.5, 3.0));
    return vec4(fogged(molten, point.position), 1.0);
}
