// Sparks, smoke, rings and the light of gates: each a square, shaped as it is coloured.

const GLOW_SHAPE = 0u;
const SHARD = 1u;
const PUFF = 2u;
const BUBBLE = 3u;
const CROSS = 4u;
const BEAM = 5u;
const RING = 6u;
const POOL = 7u;

struct SpritePoint {
    @builtin(position) clip: vec4<f32>,
    // From -1 to 1 across the square, and the shape.
    @location(0) spot: vec3<f32>,
    @location(1) colour: vec4<f32>,
}

@vertex
fn sprite(
    @builtin(vertex_index) index: u32,
    @location(0) middle_and_radius: vec4<f32>,
    @location(1) axis_and_shape: vec4<f32>,
    @location(2) colour: vec4<f32>,
) -> SpritePoint {
    let middle = middle_and_radius.xyz;
    let radius = middle_and_radius.w;
    let axis = axis_and_shape.xyz;
    let shape = u32(axis_and_shape.w);
    let spot = square_corner(index);

    let upright = normalize(axis + vec3(0.0, 0.001, 0.0));
    let facing = select(normalize(uniforms.eye - middle), upright, shape >= RING);
    let in_its_plane = select(vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0), abs(upright.y) > 0.1);
    let across = normalize(cross(select(upright, in_its_plane, shape >= RING), facing) + 1e-5);
    var offset = (across * spot.x + cross(facing, across) * spot.y) * radius;
    if shape == BEAM {
        offset = across * spot.x * radius + axis * (spot.y * 0.5 + 0.5);
    } else if shape < BEAM {
        offset += axis * spot.y;
    }
    let clear = 1.0 - fog(distance(middle, uniforms.eye));
    let clip = uniforms.view_projection * vec4(middle + offset, 1.0);
    let strength = select(1.0, colour.a, colour.a > 0.0);
    let shown = vec4(stored(colour.rgb / strength) * strength, colour.a);
    return SpritePoint(clip, vec3(spot, axis_and_shape.w), shown * clear);
}

@fragment
fn sprite_colour(point: SpritePoint) -> @location(0) vec4<f32> {
    let spot = point.spot.xy;
    let out = length(spot);
    let soft = max(1.0 - out, 0.0);
    var colour = point.colour;
    switch u32(point.spot.z + 0.5) {
        case GLOW_SHAPE: {
            colour *= soft * soft * soft;
        }
        case SHARD: {
            colour *= 1.0 - smoothstep(0.85, 1.0, abs(spot.x) + abs(spot.y));
        }
        case PUFF: {
            colour *= 1.0 - smoothstep(0.82, 0.86, max(abs(spot.y), dot(abs(spot), vec2(0.866, 0.5))));
        }
        case BUBBLE: {
            let glint = smoothstep(0.16, 0.1, distance(abs(spot), vec2(0.42))) * step(0.0, min(spot.x, spot.y));
            colour *= smoothstep(0.0, 0.04, soft) * (0.1 + 0.9 * pow(min(out, 1.0), 7.0) + 0.4 * glint);
        }
        case CROSS: {
            colour *= 1.0 - smoothstep(0.3, 0.36, min(abs(spot.x), abs(spot.y)));
        }
        case BEAM: {
            let core = 1.0 - abs(spot.x);
            let low = 0.5 - 0.5 * spot.y;
            colour *= core * core * low * low * smoothstep(-1.0, -0.97, spot.y);
        }
        case RING: {
            colour *= smoothstep(0.0, 0.03, soft) * (1.0 - 0.85 * smoothstep(0.1, 0.14, soft)) * out * out;
        }
        case POOL: {
            let swirl = sin(atan2(spot.y, spot.x) * 3.0 + out * 9.0 - uniforms.seconds * 2.2);
            let bright = 0.8 + 0.45 * smoothstep(0.2, 0.7, swirl) * out;
            colour = vec4(colour.rgb * bright + soft * soft * soft * 1.2 * colour.a, colour.a) * step(out, 1.0);
        }
        default: {
            colour *= smoothstep(0.0, 0.6, soft);
        }
    }
    return colour;
}
