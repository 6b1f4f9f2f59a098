use waystone_proto::content as schema;

use super::check::At;

/// The numbers that hold in every land. The schema documents each.
#[derive(Debug, Clone, Copy)]
pub struct Rules {
    pub walk_speed: f32,
    pub run_speed: f32,
    pub sight: f32,
    pub gate_radius: f32,
    pub arrival_distance: f32,
}

impl Rules {
    pub(super) fn check(raw: schema::Rules, at: &At<'_>) -> Self {
        if raw.run_speed < raw.walk_speed {
            at.flaw("run_speed", "run_speed must be at least walk_speed");
        }
        Self {
            // Any faster, and one tick's step could pass through a trunk or over a gate.
            walk_speed: at.within("walk_speed", raw.walk_speed, 0.5..=10.0),
            run_speed: at.within("run_speed", raw.run_speed, 0.5..=10.0),
            sight: at.within("sight", raw.sight, 8.0..=128.0),
            // The gate lies inside its ring of stones, and the arrival outside it.
            gate_radius: at.within("gate_radius", raw.gate_radius, 0.5..=1.4),
            arrival_distance: at.within("arrival_distance", raw.arrival_distance, 2.7..=4.0),
        }
    }
}
