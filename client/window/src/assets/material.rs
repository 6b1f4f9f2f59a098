//! A glTF material, as far as the game draws it: a colour, a texture and transparency.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine2, Vec3, Vec4};
use gltf::{
    material::AlphaMode,
    texture::{Info, MagFilter, WrappingMode},
};
use image::{Rgba, RgbaImage, imageops::thumbnail};

use super::{document::Notes, sources::Sources};
use crate::render::Dye;

/// The largest that WebGL 2 guarantees.
const MAX_SIDE: u32 = 2048;

/// An sRGB image with its mipmaps.
pub(crate) struct Texture {
    pub(crate) size: [u32; 2],
    pub(crate) levels: u32,
    /// RGBA, the largest level first.
    pub(crate) texels: Vec<u8>,
}

impl Texture {
    fn new(mut image: RgbaImage) -> Self {
        let halved =
            |it: &RgbaImage| thumbnail(it, (it.width() / 2).max(1), (it.height() / 2).max(1));
        while image.width().max(image.height()) > MAX_SIDE {
            image = halved(&image);
        }
        let (size, mut texels) = ([image.width(), image.height()], image.as_raw().clone());
        let levels = size[0].max(size[1]).ilog2() + 1;
        for _ in 1..levels {
            image = halved(&image);
            texels.extend_from_slice(image.as_raw());
        }
        Self { size, levels, texels }
    }
}

/// What the renderer needs for a surface that is textured or transparent.
pub(crate) struct Material {
    pub(crate) texture: Arc<Texture>,
    pub(crate) wrap: [WrappingMode; 2],
    pub(crate) is_pixelated: bool,
    /// Multiplies the texture's alpha.
    pub(crate) alpha: f32,
    /// Less alpha than this is a hole, and the rest is solid. With `None`, alpha is the opacity.
    pub(crate) cutoff: Option<f32>,
}

/// What goes into a surface's vertices.
pub(super) struct Paint {
    pub(super) colour: Vec3,
    pub(super) glow: f32,
    pub(super) dye: Dye,
    /// Which set of texture coordinates is used, and its transform.
    pub(super) mapping: Option<(u32, Affine2)>,
}

pub(super) struct Materials<'a> {
    sources: &'a Sources<'a>,
    /// By the image's index. `None` for one that cannot be read.
    textures: BTreeMap<usize, Option<Arc<Texture>>>,
    pub(super) bytes_left: usize,
}

impl<'a> Materials<'a> {
    pub(super) fn new(sources: &'a Sources<'a>, bytes_left: usize) -> Self {
        Self { sources, textures: BTreeMap::new(), bytes_left }
    }

    /// A plain, solid colour needs no [`Material`].
    pub(super) fn read(
        &mut self,
        material: &gltf::Material<'_>,
        notes: &mut Notes,
    ) -> Result<(Paint, Option<Material>), String> {
        let (colour, glow, info) = colour_and_glow(material, notes);
        let mapping = info.as_ref().map(mapping);
        let paint = Paint { colour: colour.truncate(), glow, dye: dye(material), mapping };
        let cutoff = match material.alpha_mode() {
            AlphaMode::Opaque => Some(0.0),
            AlphaMode::Mask => Some(material.alpha_cutoff().unwrap_or(0.5)),
            AlphaMode::Blend => None,
        };
        let image = info.as_ref().map(|info| self.texture(&info.texture().source(), notes));
        let texture = match image.transpose()?.flatten() {
            Some(texture) => texture,
            None if colour.w >= cutoff.unwrap_or(1.0) => return Ok((paint, None)),
            None => Arc::new(Texture::new(RgbaImage::from_pixel(1, 1, Rgba([255; 4])))),
        };
        let sampler = info.map(|info| info.texture().sampler());
        let wrap = sampler.as_ref().map(|it| [it.wrap_s(), it.wrap_t()]).unwrap_or_default();
        let is_pixelated = sampler.and_then(|it| it.mag_filter()) == Some(MagFilter::Nearest);
        Ok((paint, Some(Material { texture, wrap, is_pixelated, alpha: colour.w, cutoff })))
    }

    fn texture(
        &mut self,
        image: &gltf::Image<'_>,
        notes: &mut Notes,
    ) -> Result<Option<Arc<Texture>>, String> {
        if let Some(known) = self.textures.get(&image.index()) {
            return Ok(known.clone());
        }
        let read = self.sources.image(image);
        let read = read.map_err(|cause| notes.insert(format!("a texture is left out: {cause}")));
        let texture = read.ok().map(Texture::new).map(Arc::new);
        let bytes = texture.as_ref().map_or(0, |texture| texture.texels.len());
        let left = self.bytes_left.checked_sub(bytes);
        self.bytes_left = left.ok_or("the models' textures are too large, taken together")?;
        self.textures.insert(image.index(), texture.clone());
        Ok(texture)
    }
}

fn colour_and_glow<'a>(
    material: &gltf::Material<'a>,
    notes: &mut Notes,
) -> (Vec4, f32, Option<Info<'a>>) {
    let usual = material.pbr_metallic_roughness();
    let (base, texture) = match material.pbr_specular_glossiness() {
        Some(older) => (Vec4::from(older.diffuse_factor()), older.diffuse_texture()),
        None => (Vec4::from(usual.base_color_factor()), usual.base_color_texture()),
    };
    let emitted = Vec3::from(material.emissive_factor());
    // Blender's Emission shader is exported as black that glows.
    if base.truncate() == Vec3::ZERO && emitted != Vec3::ZERO {
        return (emitted.extend(base.w), 1.0, material.emissive_texture());
    }
    if material.emissive_texture().is_some() {
        notes.insert("its emission maps are not used".to_owned());
        return (base, 0.0, texture);
    }
    (base, emitted.max_element(), texture)
}

fn mapping(info: &Info<'_>) -> (u32, Affine2) {
    let Some(transform) = info.texture_transform() else {
        return (info.tex_coord(), Affine2::IDENTITY);
    };
    // The rotation is anticlockwise as the image is seen, and v points down.
    let (scale, angle, offset) = (transform.scale(), -transform.rotation(), transform.offset());
    let moved = Affine2::from_scale_angle_translation(scale.into(), angle, offset.into());
    (transform.tex_coord().unwrap_or(info.tex_coord()), moved)
}

fn dye(material: &gltf::Material<'_>) -> Dye {
    // Blender numbers a material's copies, as in "tint.001".
    match material.name().unwrap_or_default().to_lowercase().split('.').next() {
        Some("tint") => Dye::Tint,
        Some("leaves") => Dye::Leaves,
        Some("grass") => Dye::Grass,
        Some("rock") => Dye::Rock,
        Some("player_skin") => Dye::Skin,
        Some("player_hair") => Dye::Hair,
        Some("player_tunic") => Dye::Tunic,
        Some("player_cloak") => Dye::Cloak,
        _ => Dye::Plain,
    }
}
