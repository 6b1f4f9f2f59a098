use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use wgpu::PollType;

use crate::gpu::Gpu;

/// Tells, without waiting, whether all that was submitted before it has been drawn.
pub(super) struct Fence(Arc<AtomicBool>);

impl Fence {
    pub(super) fn insert(gpu: &Gpu) -> Self {
        let is_passed = Arc::new(AtomicBool::new(false));
        let flag = is_passed.clone();
        gpu.queue.on_submitted_work_done(move || flag.store(true, Ordering::Relaxed));
        Self(is_passed)
    }

    pub(super) fn is_passed(&self, gpu: &Gpu) -> bool {
        // Only a wait can fail.
        gpu.device.poll(PollType::Poll).ok();
        self.0.load(Ordering::Relaxed)
    }
}
