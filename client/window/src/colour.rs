//! Files and people give colours in sRGB. Light adds up only in linear.

use glam::{Vec3, Vec4};
use waystone_game::content::{Colour, Rarity};

pub(crate) const fn hex(rgb: u32) -> Colour {
    Colour((rgb << 8 | 0xff).to_be_bytes())
}

pub(crate) fn of_rarity(rarity: Rarity) -> Colour {
    hex(match rarity {
        Rarity::Common => 0xf0e8d6,
        Rarity::Fine => 0x7fe06a,
        Rarity::Rare => 0x62b0ff,
        Rarity::Epic => 0xd78cff,
    })
}

pub(crate) fn linear(colour: Colour) -> Vec3 {
    linear_with_alpha(colour).truncate()
}

pub(crate) fn from_linear(light: Vec3) -> Colour {
    Colour(for_interface(light).to_array())
}

pub(crate) fn linear_with_alpha(Colour([red, green, blue, alpha]): Colour) -> Vec4 {
    let rgb = Vec3::from([red, green, blue].map(egui::ecolor::linear_f32_from_gamma_u8));
    rgb.extend(f32::from(alpha) / 255.0)
}

/// A sky's colour at full strength, as the light of a gate that leads there.
pub(crate) fn vivid(colour: Colour) -> Vec3 {
    let rgb = linear(colour).max(Vec3::splat(0.001));
    let (most, least) = (rgb.max_element(), rgb.min_element() * 0.88);
    (rgb - least) / (most - least)
}

pub(crate) fn for_interface(linear: Vec3) -> egui::Color32 {
    egui::Rgba::from_rgb(linear.x, linear.y, linear.z).into()
}
