// The ground, props and figures.

const JOINTS_A_ROW = 256u;
// Above 1, so that what glows also blooms.
const GLOW = 2.0;
const FLASH = vec3(1.0, 0.32, 0.22);
// What sways more is a blade of grass. What sways less, but does sway, is a tree.
const MOST_TREE_SWAY = 0.1;
// From this dye on, the colour is a figure's own.
const SKIN_DYE = 7u;

@group(0) @binding(1) var joints: texture_2d<f32>;

struct Corner {
    @location(0) position: vec3<f32>,
    @location(1) normal_and_dye: vec4<f32>,
    @location(2) paint: vec4<f32>,
    @location(3) joints: vec4<u32>,
    @location(4) weights: vec4<f32>,
    @location(5) row_x: vec4<f32>,
    @location(6) row_y: vec4<f32>,
    @location(7) row_z: vec4<f32>,
    @location(8) tint_and_opacity: vec4<f32>,
    // Flash or dullness, first joint, the distance at which it is gone, and sway.
    @location(9) manner: vec4<f32>,
    @location(10) uv: vec2<f32>,
}

struct Surface {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // What light can reach, and the opacity.
    @location(2) colour: vec4<f32>,
    // Its colour out of the sun.
    @location(3) shaded: vec3<f32>,
    @location(4) is_a_tree: f32,
    @location(5) uv_and_flash: vec3<f32>,
}

// A surface as the sun sees it.
struct Caster {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

fn placement(corner: Corner) -> mat3x4<f32> {
    return mat3x4(corner.row_x, corner.row_y, corner.row_z);
}

fn joint(corner: Corner, which: u32) -> mat3x4<f32> {
    return joint_at(u32(corner.manner.y) + which);
}

fn joint_at(index: u32) -> mat3x4<f32> {
    let at = vec2(index % JOINTS_A_ROW * 3u, index / JOINTS_A_ROW);
    return mat3x4(
        textureLoad(joints, at, 0),
        textureLoad(joints, at + vec2(1u, 0u), 0),
        textureLoad(joints, at + vec2(2u, 0u), 0),
    );
}

fn skin(corner: Corner) -> mat3x4<f32> {
    return joint(corner, corner.joints.x) * corner.weights.x
        + joint(corner, corner.joints.y) * corner.weights.y
        + joint(corner, corner.joints.z) * corner.weights.z
        + joint(corner, corner.joints.w) * corner.weights.w;
}

fn in_the_wind(corner: Corner) -> vec3<f32> {
    let foot = vec3(corner.row_x.w, corner.row_y.w, corner.row_z.w);
    let size = clamp((1.0 - distance(foot, uniforms.eye) / corner.manner.z) * 4.0, 0.0, 1.0);
    let phase = uniforms.seconds * 1.5 + foot.x * 0.35 + foot.z * 0.22;
    let gust = sin(phase) + 0.4 * sin(phase * 2.3 + foot.z);
    let bent = vec3(1.0, 0.0, 0.45) * gust * corner.manner.w * max(corner.position.y, 0.0);
    return vec4(corner.position * size, 1.0) * placement(corner) + bent * size;
}

fn dye_of(corner: Corner) -> u32 {
    return u32(round(corner.normal_and_dye.w * 127.0));
}

fn surface(corner: Corner, position: vec3<f32>, model_normal: vec3<f32>, own_colour: vec3<f32>) -> Surface {
    let is_its_own = dye_of(corner) >= SKIN_DYE;
    let index = select(dye_of(corner), 0u, is_its_own);
    let dye = uniforms.dyes[index];
    let tint = select(corner.tint_and_opacity.rgb, select(vec3(1.0), own_colour, is_its_own), index == 0u);
    let painted = corner.paint.rgb * corner.paint.rgb * dye.rgb * tint;
    let flash = max(corner.manner.x, 0.0);
    let dullness = max(-corner.manner.x, 0.0);
    let colour = mix(painted, vec3(0.03 + dot(painted, vec3(0.12))), dullness);
    let glow = max(corner.paint.a, dye.a) * (1.0 - dullness);
    // Blades of grass take the light as the ground does, or half of them would be dark.
    let is_blade = corner.manner.w > MOST_TREE_SWAY;
    let facing = normalize(vec4(model_normal, 0.0) * placement(corner));
    let normal = select(facing, normalize(facing * 0.25 + vec3(0.0, 1.0, 0.0)), is_blade);

    let from_sky = uniforms.ambient * (0.84 + 0.16 * normal.y);
    let near_sea = clamp(1.0 - position.y / 1.5, 0.0, 1.0);
    let from_sea = uniforms.sea.rgb * uniforms.sea.rgb * uniforms.sea_glow * near_sea * near_sea;
    // Starlight shows little colour.
    var reflected = mix(colour, vec3(dot(colour, vec3(0.33, 0.6, 0.15))), 0.55 * uniforms.starlight) * from_sky;
    if !RICH {
        reflected += colour * lamplight(position, normal);
    }
    let own = mix(reflected + (colour + 0.012) * from_sea * 4.0, colour * GLOW, glow * glow);

    var surface: Surface;
    surface.clip = uniforms.view_projection * vec4(position, 1.0);
    surface.position = position;
    surface.normal = normal;
    surface.is_a_tree = f32(corner.manner.w > 0.0 && !is_blade);
    surface.colour = vec4(colour * (1.0 - glow), corner.tint_and_opacity.a);
    surface.shaded = mix(own, FLASH, flash);
    surface.uv_and_flash = vec3(corner.uv, flash);
    return surface;
}

@vertex
fn prop(corner: Corner) -> Surface {
    return surface(corner, in_the_wind(corner), corner.normal_and_dye.xyz, vec3(0.6));
}

@vertex
fn figure(corner: Corner) -> Surface {
    let bent = skin(corner);
    let position = vec4(vec4(corner.position, 1.0) * bent, 1.0) * placement(corner);
    // Its four colours are the columns of the joint before its first.
    let column = vec4<f32>(vec4(dye_of(corner)) == SKIN_DYE + vec4(0u, 1u, 2u, 3u));
    let own_colour = column * joint_at(u32(corner.manner.y) - 1u);
    return surface(corner, position, vec4(corner.normal_and_dye.xyz, 0.0) * bent, own_colour);
}

@vertex
fn prop_shadow(corner: Corner) -> Caster {
    return Caster(uniforms.to_sun * vec4(in_the_wind(corner), 1.0), corner.uv);
}

@vertex
fn figure_shadow(corner: Corner) -> Caster {
    let position = vec4(vec4(corner.position, 1.0) * skin(corner), 1.0) * placement(corner);
    return Caster(uniforms.to_sun * vec4(position, 1.0), corner.uv);
}

fn lit(surface: Surface) -> vec4<f32> {
    let sun = max(dot(surface.normal, uniforms.sun), 0.0) * sunshine(surface.position, surface.normal);
    let light = uniforms.sunlight * sun + pixels_lamplight(surface.position, surface.normal);
    return vec4(fogged(surface.shaded + surface.colour.rgb * light, surface.position), 1.0);
}

@fragment
fn solid(surface: Surface) -> @location(0) vec4<f32> {
    return lit(surface);
}

// 1 in the cone from the eye to round the player, where a tree would hide them, and right by
// the eye, where a roof would fill the screen.
fn in_the_way(position: vec3<f32>) -> f32 {
    let line = uniforms.focus - uniforms.eye;
    let along = dot(position - uniforms.eye, line) / dot(line, line);
    let off_line = distance(position, uniforms.eye + line * along) / max(along, 0.01);
    let in_the_cone = (1.0 - smoothstep(2.0, 2.5, off_line)) * (1.0 - smoothstep(0.85, 0.95, along));
    return max(in_the_cone, 1.0 - smoothstep(2.2, 2.8, distance(position, uniforms.eye)));
}

// Leaving out a share of the pixels needs no sorting, as blending would.
fn is_left_out(surface: Surface) -> bool {
    let opacity = surface.colour.a * (1.0 - surface.is_a_tree * in_the_way(surface.position));
    return opacity <= 0.99 * fract(dot(floor(surface.clip.xy), vec2(0.7548777, 0.5698403)));
}

@fragment
fn solid_or_fading(surface: Surface) -> @location(0) vec4<f32> {
    if is_left_out(surface) {
        discard;
    }
    return lit(surface);
}
