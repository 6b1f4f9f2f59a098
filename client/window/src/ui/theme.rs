//! The interface's colours and type.

use std::sync::Arc;

use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Shadow, Stroke,
    TextStyle, vec2,
};
use waystone_game::content::{Colour, Rarity};

use crate::colour::of_rarity;

pub(crate) const INK: Color32 = Color32::from_rgb(16, 15, 22);
pub(crate) const PANEL: Color32 = Color32::from_rgba_premultiplied(24, 23, 32, 242);
pub(crate) const WELL: Color32 = Color32::from_rgb(13, 12, 18);
pub(crate) const BRONZE: Color32 = Color32::from_rgb(122, 98, 58);
pub(crate) const GOLD: Color32 = Color32::from_rgb(242, 205, 126);
pub(crate) const PARCHMENT: Color32 = Color32::from_rgb(240, 232, 214);
pub(crate) const FADED: Color32 = Color32::from_rgb(176, 168, 156);
pub(crate) const BLOOD: Color32 = Color32::from_rgb(206, 58, 50);
pub(crate) const WARNING: Color32 = Color32::from_rgb(255, 156, 132);
pub(crate) const FRIEND: Color32 = Color32::from_rgb(150, 208, 255);
pub(crate) const PARTY: Color32 = Color32::from_rgb(104, 240, 204);
pub(crate) const GUILD: Color32 = Color32::from_rgb(208, 230, 122);
pub(crate) const LEAF: Color32 = Color32::from_rgb(150, 222, 110);
pub(crate) const ENERGY: Color32 = Color32::from_rgb(58, 140, 214);

const DISPLAY: &str = "Cinzel";

pub(crate) fn opaque(Colour([red, green, blue, _]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(crate) fn rarity(rarity: Rarity) -> Color32 {
    opaque(of_rarity(rarity))
}

pub(crate) fn display(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(DISPLAY.into()))
}

pub(crate) fn body(size: f32) -> FontId {
    FontId::proportional(size)
}

pub(crate) fn panel() -> Frame {
    Frame::new()
        .fill(PANEL)
        .stroke(Stroke::new(1.0, BRONZE))
        .corner_radius(7)
        .inner_margin(16)
        .shadow(Shadow {
            offset: [0, 4],
            blur: 14,
            spread: 0,
            color: Color32::from_black_alpha(90),
        })
}

pub(crate) fn dress(interface: &egui::Context) {
    interface.set_fonts(fonts());
    // Names can be in any script, and the system has fonts for more than we could carry.
    crate::platform::add_system_fonts(interface);
    interface.set_theme(egui::Theme::Dark);
    interface.options_mut(|options| {
        // A frame moves the game on, so it must not be run twice.
        options.max_passes = std::num::NonZeroUsize::MIN;
        options.zoom_with_keyboard = false;
    });
    interface.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, body(14.5)),
            (TextStyle::Body, body(17.5)),
            (TextStyle::Button, body(17.5)),
            (TextStyle::Heading, display(21.0)),
        ]);
        style.spacing.item_spacing = vec2(8.0, 8.0);
        style.spacing.button_padding = vec2(12.0, 5.0);
        style.spacing.slider_width = 190.0;
        style.spacing.icon_width = 18.0;
        style.spacing.icon_width_inner = 10.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.spacing.menu_margin = 10.into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.0;
        style.interaction.show_tooltips_only_when_still = false;

        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.window_stroke) =
            (PANEL.to_opaque(), Stroke::new(1.0, BRONZE));
        (visuals.extreme_bg_color, visuals.slider_trailing_fill) = (WELL, true);
        visuals.weak_text_color = Some(Color32::from_rgb(132, 126, 122));
        visuals.selection.bg_fill = Color32::from_rgb(110, 82, 36);
        visuals.selection.stroke = Stroke::new(1.0, GOLD);
        visuals.text_cursor.stroke.color = GOLD;
        let widgets = &mut visuals.widgets;
        for (state, fill, edge) in [
            (&mut widgets.noninteractive, PANEL, Color32::from_rgb(66, 58, 50)),
            (&mut widgets.inactive, Color32::from_rgb(44, 41, 54), Color32::from_rgb(88, 76, 60)),
            (&mut widgets.hovered, Color32::from_rgb(64, 58, 70), GOLD),
            (&mut widgets.active, Color32::from_rgb(84, 70, 56), GOLD),
            (&mut widgets.open, Color32::from_rgb(64, 58, 70), BRONZE),
        ] {
            (state.bg_fill, state.weak_bg_fill, state.expansion) = (fill, fill, 0.0);
            (state.bg_stroke, state.fg_stroke.color) = (Stroke::new(1.0, edge), PARCHMENT);
            state.corner_radius = CornerRadius::same(4);
        }
    });
}

/// egui's own fonts stay behind ours, for the letters that ours lack.
fn fonts() -> FontDefinitions {
    const BODY: &str = "Alegreya Sans";
    let mut fonts = FontDefinitions::default();
    for (name, bytes) in [
        (BODY, &include_bytes!("../../fonts/AlegreyaSans-Medium.ttf")[..]),
        (DISPLAY, include_bytes!("../../fonts/Cinzel-Bold.ttf")),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
    }
    let body = fonts.families.entry(FontFamily::Proportional).or_default();
    body.insert(0, BODY.to_owned());
    let display = [DISPLAY.to_owned()].into_iter().chain(body.iter().cloned()).collect();
    fonts.families.insert(FontFamily::Name(DISPLAY.into()), display);
    fonts
}
