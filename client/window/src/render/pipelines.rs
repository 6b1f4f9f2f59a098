//! The fixed parts of drawing: pipelines, bindings and render targets.

use glam::Vec3;

use super::mesh::{Block, Vertex};

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth24Plus;

pub(super) struct Pipelines {
    pub(super) solid: wgpu::RenderPipeline,
    pub(super) sea: wgpu::RenderPipeline,
    pub(super) atmosphere: wgpu::Buffer,
    pub(super) bindings: wgpu::BindGroup,
    format: wgpu::TextureFormat,
    samples: u32,
}

pub(super) struct Targets {
    pub(super) size: wgpu::Extent3d,
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl Pipelines {
    pub(super) fn new(
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        samples: u32,
        atmosphere_bytes: usize,
    ) -> Self {
        let atmosphere = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("atmosphere"),
            size: atmosphere_bytes as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let uniform = wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[uniform],
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &group,
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: atmosphere.as_entire_binding(),
            }],
        });
        let layout = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&group)],
            ..Default::default()
        };
        let layout = device.create_pipeline_layout(&layout);
        let module = device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));

        let pipeline = |fragment, blend: Option<wgpu::BlendState>| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some("place"),
                    compilation_options: Default::default(),
                    buffers: &[Some(Vertex::LAYOUT), Some(Block::LAYOUT)],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState {
                        format,
                        blend,
                        write_mask: wgpu::ColorWrites::COLOR,
                    })],
                }),
                primitive: wgpu::PrimitiveState {
                    cull_mode: Some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(blend.is_none()),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        let (solid, sea) =
            (pipeline("solid", None), pipeline("sea", Some(wgpu::BlendState::ALPHA_BLENDING)));
        Self { solid, sea, atmosphere, bindings, format, samples }
    }

    pub(super) fn targets(&self, device: &wgpu::Device, size: wgpu::Extent3d) -> Targets {
        let target = |format| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count: self.samples,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        Targets {
            size,
            depth: target(DEPTH),
            multisampled: (self.samples > 1).then(|| target(self.format)),
        }
    }
}

impl Targets {
    pub(super) fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        sky: Vec3,
    ) -> wgpu::RenderPass<'e> {
        let sky = wgpu::Color { r: sky.x.into(), g: sky.y.into(), b: sky.z.into(), a: 1.0 };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(view),
                depth_slice: None,
                resolve_target: self.multisampled.as_ref().map(|_| view),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(sky),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
