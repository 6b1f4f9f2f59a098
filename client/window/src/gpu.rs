//! Finding something to draw with.

use wgpu::TextureFormatFeatureFlags as Can;

use crate::{WindowError, job::at_once};

#[derive(Clone)]
pub(crate) struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
}

impl Gpu {
    /// Tries Vulkan, Metal and DX12 before GL, whose drivers are slow to start and complain loudly
    /// when they cannot. `WGPU_BACKEND` narrows the choice.
    pub(crate) fn search<T>(
        describe: impl Fn() -> wgpu::InstanceDescriptor,
        open: impl Fn(wgpu::Instance) -> Result<T, WindowError>,
    ) -> Result<T, WindowError> {
        let among = |backends| {
            let mut descriptor = describe();
            descriptor.backends &= backends;
            open(wgpu::Instance::new(descriptor))
        };
        among(wgpu::Backends::PRIMARY).or_else(|first| among(wgpu::Backends::GL).or(Err(first)))
    }

    /// Asks for no more than WebGL 2 has, which every backend can give.
    pub(crate) fn open(
        instance: &wgpu::Instance,
        compatible_surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, WindowError> {
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface,
            ..Default::default()
        };
        let adapter = at_once(instance.request_adapter(&wanted));
        let adapter = adapter.map_err(|_| WindowError::NoAdapter)?;
        let limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let wanted = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
        let (device, queue) = at_once(adapter.request_device(&wanted))?;
        let gpu = Self { adapter, device, queue };
        tracing::debug!("drawing with {}", gpu.name());
        Ok(gpu)
    }

    pub(crate) fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} on {:?}", info.name, info.backend)
    }

    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(crate) fn longest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Whether it can blend into this format, with four samples a pixel.
    pub(crate) fn can_multisample(&self, format: wgpu::TextureFormat) -> bool {
        let features = self.adapter.get_texture_format_features(format);
        features.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && features.flags.contains(Can::MULTISAMPLE_X4 | Can::BLENDABLE)
    }

    pub(crate) fn texture(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    /// Fills a texture's first rows.
    pub(crate) fn write_rows(&self, view: &wgpu::TextureView, bytes: &[u8]) {
        let texture = view.texture();
        let row_bytes = texture.width() * texture.format().block_copy_size(None).unwrap_or(1);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let size = wgpu::Extent3d { height: bytes.len() as u32 / row_bytes, ..texture.size() };
        self.queue.write_texture(texture.as_image_copy(), bytes, layout, size);
    }

    pub(crate) fn buffer(&self, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn vertex_buffer<T: bytemuck::Pod>(&self, vertices: &[T]) -> wgpu::Buffer {
        let (contents, usage) = (bytemuck::cast_slice(vertices), wgpu::BufferUsages::VERTEX);
        let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
        wgpu::util::DeviceExt::create_buffer_init(&self.device, &descriptor)
    }

    /// A bind group layout whose entries are numbered in order, from 0.
    pub(crate) fn layout(&self, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
        let entry = |(binding, ty): (u32, &wgpu::BindingType)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty: *ty,
            count: None,
        };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
        self.device.create_bind_group_layout(&descriptor)
    }

    pub(crate) fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    pub(crate) fn sampler(&self, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let descriptor =
            wgpu::SamplerDescriptor { mag_filter, min_filter, compare, ..Default::default() };
        self.device.create_sampler(&descriptor)
    }
}
