//! The render pipelines. All are created at the start, so that no frame waits for one to compile.

use wgpu::{BindingType, CompareFunction, RenderPipeline, TextureFormat, TextureSampleType};

use super::{Detail, Instance, MarkTile, Sprite, Vertex};
use crate::gpu::Gpu;

pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

const SHADERS: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/solid.wgsl"),
    include_str!("shaders/textured.wgsl"),
    include_str!("shaders/sky.wgsl"),
    include_str!("shaders/sea.wgsl"),
    include_str!("shaders/marks.wgsl"),
    include_str!("shaders/sprites.wgsl"),
);

pub(super) const UNIFORM: BindingType = BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};
pub(super) const SMOOTH_TEXTURE: BindingType =
    texture(TextureSampleType::Float { filterable: true });
pub(super) const SMOOTH_SAMPLER: BindingType =
    BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

const fn texture(sample_type: TextureSampleType) -> BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

pub(super) struct Pipelines {
    /// The format of the picture before post-processing.
    pub(super) format: TextureFormat,
    pub(super) samples: u32,
    /// The uniforms and the joints.
    pub(super) frame_layout: wgpu::BindGroupLayout,
    /// The shadow map, the sea's depths and the baked lamplight.
    pub(super) maps_layout: wgpu::BindGroupLayout,
    pub(super) material_layout: wgpu::BindGroupLayout,
    pub(super) prop_shadows: ForModels,
    pub(super) figure_shadows: ForModels,
    pub(super) ground: RenderPipeline,
    pub(super) props: ForModels,
    pub(super) figures: ForModels,
    pub(super) clouds: RenderPipeline,
    pub(super) sky: RenderPipeline,
    pub(super) seas: [RenderPipeline; 2],
    pub(super) marks: RenderPipeline,
    pub(super) sprites: RenderPipeline,
}

pub(super) struct ForModels {
    pub(super) plain: RenderPipeline,
    /// `None` if no model has a material, as is so for the built-in ones.
    pub(super) textured: Option<RenderPipeline>,
}

#[derive(Clone, Copy)]
enum Surface {
    Shadow,
    TexturedShadow,
    Textured,
    Opaque(&'static str),
    Blended(&'static str),
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu, detail: &Detail, has_materials: bool) -> Self {
        let formats = [TextureFormat::Rgba16Float, TextureFormat::Rgba8UnormSrgb];
        let rich =
            formats.into_iter().find(|format| detail.is_rich && gpu.can_multisample(*format));
        let plain = if detail.is_rich { formats[1] } else { TextureFormat::Rgba8Unorm };
        let (format, samples) = rich.map_or((plain, 1), |format| (format, 4));
        let frame_layout =
            gpu.layout(&[UNIFORM, texture(TextureSampleType::Float { filterable: false })]);
        let maps_layout = gpu.layout(&[
            texture(TextureSampleType::Depth),
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            SMOOTH_TEXTURE,
            SMOOTH_SAMPLER,
            SMOOTH_TEXTURE,
        ]);
        let material_layout = gpu.layout(&[SMOOTH_TEXTURE, SMOOTH_SAMPLER, UNIFORM]);
        let source = format!("const RICH = {};\n{SHADERS}", detail.is_rich);
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });

        let pipeline = |vertex, buffers: &[Option<wgpu::VertexBufferLayout<'_>>], surface| {
            let is_shadow = matches!(surface, Surface::Shadow | Surface::TexturedShadow);
            let maps = (!is_shadow).then_some(&maps_layout);
            let groups = [Some(&frame_layout), maps, Some(&material_layout)];
            let used = match surface {
                Surface::Shadow => 1,
                Surface::Opaque(_) | Surface::Blended(_) => 2,
                Surface::Textured | Surface::TexturedShadow => 3,
            };
            let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &groups[..used],
                ..Default::default()
            });
            let (fragment, blend) = match surface {
                Surface::Shadow => (None, None),
                Surface::TexturedShadow => (Some("cut_out"), None),
                Surface::Textured => (Some("textured"), None),
                Surface::Opaque(name) => (Some(name), None),
                Surface::Blended(name) => {
                    (Some(name), Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING))
                }
            };
            let targets = [Some(wgpu::ColorTargetState { blend, ..format.into() })];
            let bias = wgpu::DepthBiasState { constant: 2, slope_scale: 2.0, clamp: 0.0 };
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: fragment.map(|name| wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(name),
                    compilation_options: Default::default(),
                    targets: if is_shadow { &[] } else { &targets },
                }),
                primitive: wgpu::PrimitiveState {
                    cull_mode: blend.is_none().then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(blend.is_none()),
                    depth_compare: Some(CompareFunction::LessEqual),
                    stencil: Default::default(),
                    bias: if is_shadow { bias } else { Default::default() },
                }),
                multisample: wgpu::MultisampleState {
                    count: if is_shadow { 1 } else { samples },
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
        };
        let models = &[Some(Vertex::LAYOUT), Some(Instance::LAYOUT)];
        let for_models = |vertex, plain, textured| ForModels {
            plain: pipeline(vertex, models, plain),
            textured: has_materials.then(|| pipeline(vertex, models, textured)),
        };
        let fading = Surface::Opaque("solid_or_fading");
        Self {
            prop_shadows: for_models("prop_shadow", Surface::Shadow, Surface::TexturedShadow),
            figure_shadows: for_models("figure_shadow", Surface::Shadow, Surface::TexturedShadow),
            ground: pipeline("prop", models, Surface::Opaque("solid")),
            props: for_models("prop", fading, Surface::Textured),
            figures: for_models("figure", fading, Surface::Textured),
            clouds: pipeline("cloud", models, Surface::Opaque("cloud_colour")),
            sky: pipeline("sky", &[], Surface::Opaque("sky_colour")),
            seas: [
                pipeline("water", &[], Surface::Blended("water_colour")),
                pipeline("lava", &[], Surface::Blended("lava_colour")),
            ],
            marks: pipeline("mark", &[Some(MarkTile::LAYOUT)], Surface::Blended("mark_colour")),
            sprites: pipeline("sprite", &[Some(Sprite::LAYOUT)], Surface::Blended("sprite_colour")),
            format,
            samples,
            frame_layout,
            maps_layout,
            material_layout,
        }
    }
}
