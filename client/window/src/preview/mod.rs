//! Pictures of a land, with no server and no window.

mod benchmark;
mod boss_fight;
mod extras;

use std::{
    fs,
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec2;
use image::{ImageFormat, RgbImage, codecs::jpeg::JpegEncoder};
use waystone_game::{Land, TimeOfDay, content::Look};
use wgpu::TextureUsages;

pub use benchmark::Measurement;
pub use boss_fight::lair;
pub(crate) use extras::Extras;

use crate::{
    Preset, Quality, WindowError,
    assets::Models,
    boom::Boom,
    camera::Orbit,
    daylight,
    gpu::Gpu,
    job::at_once,
    render::{IMAGE_FORMAT, Picture, Renderer},
    scenery::{Felled, Scenery},
    stage::{Actors, Doors, Stage, Time},
};

/// Where a player stands and how their camera is set.
#[derive(Debug, Clone, Copy)]
pub struct Viewpoint {
    pub spot: Vec2,
    /// In radians, as a body's yaw is.
    pub yaw: f32,
    pub pitch: f32,
    pub distance_m: f32,
}

pub struct PreviewOptions {
    pub size: [u32; 2],
    pub quality: Quality,
    pub assets: Option<PathBuf>,
    /// Whether to pose a fight with the land's boss, if it has one.
    pub boss_fight: bool,
    pub hour: TimeOfDay,
    /// It takes the place of the hour's light.
    pub preset: Option<Preset>,
}

pub struct Preview {
    gpu: Gpu,
    models: Arc<Models>,
    renderer: Renderer,
    scenery: Arc<Scenery>,
    target: wgpu::TextureView,
    look: Look,
    boss_fight: bool,
}

/// In the format that the path's extension names.
pub fn save_picture(picture: RgbImage, path: &Path) -> Result<(), String> {
    const JPEG_QUALITY: u8 = 88;
    let mut bytes = Cursor::new(Vec::new());
    let encoded = match ImageFormat::from_path(path) {
        Ok(ImageFormat::Png) => picture.write_to(&mut bytes, ImageFormat::Png),
        Ok(ImageFormat::Jpeg) => {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))
        }
        _ => return Err("its name must end in .png or .jpg".to_owned()),
    };
    encoded.map_err(|error| error.to_string())?;
    fs::write(path, bytes.into_inner()).map_err(|error| error.to_string())
}

impl Preview {
    pub fn open(land: Arc<Land>, options: &PreviewOptions) -> Result<Self, WindowError> {
        let describe = wgpu::InstanceDescriptor::new_without_display_handle_from_env;
        let gpu = Gpu::search(describe, |instance| Gpu::open(&instance, None))?;
        if options.size.iter().any(|side| *side > gpu.longest_side()) {
            return Err(WindowError::TooLarge(gpu.longest_side()));
        }
        let models = Arc::new(Models::load(options.assets.as_deref()));
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let preset = options.preset.map(|preset| preset.over(&land.plan.look));
        Ok(Self {
            look: preset.unwrap_or_else(|| daylight::look_at(&land, options.hour)),
            renderer: Renderer::new(&gpu, models.clone(), options.quality, IMAGE_FORMAT),
            scenery: Arc::new(at_once(Scenery::build(land, &models, &gpu))),
            target: gpu.texture(options.size, IMAGE_FORMAT, 1, usage),
            boss_fight: options.boss_fight,
            models,
            gpu,
        })
    }

    pub fn adapter(&self) -> String {
        self.gpu.name()
    }

    /// With the land's own inhabitants at home, and `crowd` more figures ahead of the player.
    pub fn photograph(&mut self, from: Viewpoint, crowd: u32) -> Result<RgbImage, WindowError> {
        let (extras, mut actors) = (self.extras(from, crowd), Actors::default());
        // A second passes first, in which everyone fades in.
        self.picture(from, &extras, &mut actors, Time { seconds: 20.0, elapsed_s: 1.0 });
        let picture =
            self.picture(from, &extras, &mut actors, Time { seconds: 20.0, elapsed_s: 0.0 });
        self.gpu.queue.submit([self.renderer.record(&picture, &self.target).0]);
        self.read_back()
    }

    fn extras(&self, from: Viewpoint, crowd: u32) -> Extras {
        let land = &self.scenery.land;
        match lair(land, from.spot).filter(|_| self.boss_fight) {
            Some(lair) => Extras::boss_fight(land, lair, from, crowd),
            None => Extras::new(land, from, crowd),
        }
    }

    fn picture(
        &self,
        from: Viewpoint,
        extras: &Extras,
        actors: &mut Actors,
        time: Time,
    ) -> Picture {
        let (land, size) = (&self.scenery.land, self.target.texture().size());
        let orbit = Orbit { yaw: from.yaw, pitch: from.pitch, distance_m: from.distance_m };
        let aspect = size.width as f32 / size.height as f32;
        let camera = Boom::default().camera(orbit, land, from.spot, aspect, 0.0);
        let has_shadows = self.renderer.quality.detail().shadow_texels > 0;
        let mut stage =
            Stage::new(land, self.look.clone(), &self.models, camera, time, has_shadows);
        Doors::default().show(&mut stage);
        extras.show(&mut stage, actors);
        stage.into_picture(self.scenery.clone(), Felled::default())
    }

    fn read_back(&self) -> Result<RgbImage, WindowError> {
        let texture = self.target.texture();
        let row_bytes = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer =
            self.gpu.buffer((row_bytes * texture.height()) as usize, wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let into = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
        self.gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;

        let bytes =
            buffer.get_mapped_range(..).map_err(|error| WindowError::Stopped(error.to_string()))?;
        Ok(RgbImage::from_fn(texture.width(), texture.height(), |x, y| {
            let pixel = &bytes[(y * row_bytes + 4 * x) as usize..];
            image::Rgb([pixel[0], pixel[1], pixel[2]])
        }))
    }

    fn wait(&self) -> Result<(), WindowError> {
        let waited = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
        waited.map(drop).map_err(|error| WindowError::Stopped(error.to_string()))
    }
}
