//! A frame that a software renderer is still drawing.
//!
//! Without a GPU, a browser stops the page's thread from when a frame is presented until it has been
//! drawn, which may be half a second. The session is on that thread. So such a frame is presented only
//! once it is finished.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use wgpu::{DeviceType, PollType, SurfaceTexture};

use crate::gpu::Gpu;

pub(super) struct SlowFrame {
    pub(super) target: SurfaceTexture,
    is_finished: Arc<AtomicBool>,
}

impl SlowFrame {
    pub(super) fn is_expected_of(gpu: &Gpu) -> bool {
        gpu.adapter.get_info().device_type == DeviceType::Cpu
    }

    /// The frame's commands must be the last that were submitted.
    pub(super) fn watch(target: SurfaceTexture, gpu: &Gpu) -> Self {
        let is_finished = Arc::new(AtomicBool::new(false));
        let flag = is_finished.clone();
        gpu.queue.on_submitted_work_done(move || flag.store(true, Ordering::Relaxed));
        Self { target, is_finished }
    }

    pub(super) fn is_finished(&self, gpu: &Gpu) -> bool {
        // Only a wait can fail.
        gpu.device.poll(PollType::Poll).ok();
        self.is_finished.load(Ordering::Relaxed)
    }
}
