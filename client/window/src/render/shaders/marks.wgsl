// Circles on the ground. Each is drawn on copies of the terrain's own cells, so it follows every slope.
// A pattern has both a dark and a light part, which keeps it readable on any ground and without colour.

const WARNING = 0u;
const HAZARD = 1u;
const BOON = 2u;
const BOUNDARY = 3u;
const DARK = vec3(0.02, 0.005, 0.005);
const PALE = vec3(1.0, 0.95, 0.85);

struct MarkPoint {
    @builtin(position) clip: vec4<f32>,
    // In metres from the circle's middle.
    @location(0) offset: vec2<f32>,
    // The radius, the progress and the pattern.
    @location(1) shape: vec3<f32>,
    @location(2) colour: vec4<f32>,
}

@vertex
fn mark(
    @builtin(vertex_index) index: u32,
    @location(0) cell_and_middle: vec4<f32>,
    @location(1) corners: vec4<f32>,
    @location(2) shape: vec4<f32>,
    @location(3) colour: vec4<f32>,
    @location(4) size: vec4<f32>,
) -> MarkPoint {
    // Mirrored, to be cut along the same diagonal as the terrain.
    let corner = square_corner(index) * vec2(-0.5, 0.5) + 0.5;
    let spot = cell_and_middle.xy + corner * size.xy;
    let height = mix(mix(corners.x, corners.y, corner.x), mix(corners.z, corners.w, corner.x), corner.y);
    let position = vec3(spot.x, height + 0.07, spot.y);
    // Nearer the eye it looks the same, and covers more.
    let clip = uniforms.view_projection * vec4(mix(position, uniforms.eye, shape.w), 1.0);
    let clear = 1.0 - fog(distance(position, uniforms.eye));
    return MarkPoint(clip, spot - cell_and_middle.zw, shape.xyz, vec4(colour.rgb, colour.a * clear));
}

fn coated(under: vec4<f32>, paint: vec3<f32>, opacity: f32) -> vec4<f32> {
    return mix(under, vec4(stored(paint), 1.0), opacity);
}

// 1 within `half` of 0, with an edge that is `blur` wide.
fn band(away: f32, half: f32, blur: f32) -> f32 {
    return clamp((half - abs(away)) / blur + 0.5, 0.0, 1.0);
}

// From -period / 2 to period / 2, again and again.
fn repeated(along: f32, period: f32) -> f32 {
    return (fract(along / period) - 0.5) * period;
}

@fragment
fn mark_colour(point: MarkPoint) -> @location(0) vec4<f32> {
    let spot = point.offset;
    let radius = point.shape.x;
    let progress = point.shape.y;
    let paint = point.colour.rgb;
    let inset = radius - length(spot);
    let blur = max(fwidth(inset), 0.005);
    let grain = max(length(fwidth(spot)), 0.005);
    let line = max(0.05, blur * 0.9);
    let turns = atan2(spot.y, spot.x) / TAU + 0.5;
    let round_the_edge = turns * round(radius * TAU / 0.8) * 0.8;
    // One that fills the screen must not hide the fight.
    let body = mix(1.0, 0.4, smoothstep(6.0, 20.0, radius));

    var colour = vec4(0.0);
    switch u32(point.shape.z + 0.5) {
        case WARNING: {
            let past_front = inset - radius * (1.0 - progress);
            let filled = step(0.0, past_front);
            let stripe = band(repeated(spot.x + spot.y, 0.9), 0.13, grain);
            colour = coated(colour, mix(DARK, paint + 0.06, filled), mix(0.4, 0.75, filled) * body);
            colour = coated(colour, mix(paint + 0.12, DARK, filled), 0.75 * body * stripe);
            colour = coated(colour, PALE, 0.9 * band(past_front, line * 0.7, blur));
            colour = coated(colour, DARK, 0.9 * band(inset, line * 4.2, blur));
            colour = coated(colour, PALE, band(inset - line * 2.1, line * 1.2, blur));
        }
        case HAZARD: {
            let mesh = min(abs(repeated(spot.x + spot.y, 0.7)), abs(repeated(spot.x - spot.y, 0.7)));
            let tooth = 0.12 + abs(repeated(round_the_edge, 0.8)) * 1.1;
            colour = coated(colour, paint, 0.72 + 0.1 * sin(uniforms.seconds * 5.0));
            colour = coated(colour, DARK, 0.7 * band(mesh, 0.07, grain));
            colour = coated(colour, DARK, 0.95 * band(inset, tooth + 0.12, blur));
            colour = coated(colour, mix(paint, PALE, 0.6), band(inset, tooth, blur) * step(line, inset));
        }
        case BOON: {
            let cell = abs(vec2(repeated(spot.x + 0.6, 1.2), repeated(spot.y + 0.6, 1.2)));
            let plus = band(min(cell.x, cell.y), 0.035, grain) * band(max(cell.x, cell.y), 0.15, grain);
            colour = coated(colour, paint, 0.1 + 0.2 * smoothstep(1.0, 0.0, inset));
            colour = coated(colour, paint, 0.7 * plus * step(0.4, inset));
            colour = coated(colour, DARK, 0.35 * band(inset, line * 2.6, blur));
            colour = coated(colour, paint, band(inset - line * 1.3, line * 0.7, blur) * step(progress, turns));
        }
        case BOUNDARY: {
            let dash = band(repeated(round_the_edge, 0.8), 0.24, grain);
            colour = coated(colour, paint, 0.22 * smoothstep(0.9, 0.0, inset));
            colour = coated(colour, DARK, 0.4 * dash * band(inset, line * 3.2, blur));
            colour = coated(colour, paint, 0.95 * dash * band(inset - line * 1.6, line, blur));
        }
        default: {
            colour = coated(colour, paint, 0.4 * smoothstep(0.5, 0.0, inset));
            colour = coated(colour, DARK, 0.55 * band(inset, line * 2.8, blur));
            colour = coated(colour, paint, band(inset - line * 1.4, line * 0.9, blur));
        }
    }
    return colour * point.colour.a * clamp(inset / blur, 0.0, 1.0);
}
