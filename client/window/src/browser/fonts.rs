//! A page cannot read the system's fonts, so the browser draws the letters that ours lack.

use egui::{
    ColorImage, GlyphRasterizer,
    epaint::text::{GlyphBitmap, RasterizedGlyph},
    vec2,
};

use super::page;

pub(crate) fn add_system_fonts(interface: &egui::Context) {
    interface.add_glyph_rasterizer(GlyphRasterizer::new("browser", |wanted| {
        let glyph = page().glyph(wanted.cluster, wanted.font_size_px)?;
        let (pixels, width) = (glyph.pixels(), glyph.width());
        let image = ColorImage::from_rgba_unmultiplied([width, pixels.len() / 4 / width], &pixels);
        // It is drawn in white, so any other colour is an emoji's own.
        let is_color =
            pixels.chunks_exact(4).any(|it| it[3] > 128 && it[..3].iter().any(|it| *it < 200));
        let bitmap = GlyphBitmap { image, offset_px: vec2(glyph.left(), glyph.top()), is_color };
        Some(RasterizedGlyph { bitmap, advance_px: glyph.advance() })
    }));
}
