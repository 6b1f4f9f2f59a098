use std::{
    pin::pin,
    sync::mpsc,
    task::{Context, Poll, Waker},
};

use crate::platform::{self, Spawnable};

/// Background work, which each frame polls and never waits for.
pub(crate) struct Job<T>(mpsc::Receiver<T>);

impl<T: Spawnable + 'static> Job<T> {
    pub(crate) fn start(work: impl Future<Output = T> + Spawnable + 'static) -> Self {
        let (done, result) = mpsc::channel();
        platform::spawn(async move { drop(done.send(work.await)) });
        Self(result)
    }

    /// For work that blocks or keeps a CPU busy. It may await only [`platform::make_way`], which lets
    /// frames and packets through in a browser, where everything shares one thread.
    pub(crate) fn compute(work: impl Future<Output = T> + Spawnable + 'static) -> Self {
        let (done, result) = mpsc::channel();
        platform::spawn_computation(async move { drop(done.send(work.await)) });
        Self(result)
    }

    /// Returns the result if it is ready, and then empties `slot`.
    pub(crate) fn collect(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_mut()?.0.try_recv().ok()?;
        *slot = None;
        Some(result)
    }
}

/// For a future that never waits, as wgpu's do not on any backend that we use.
pub(crate) fn at_once<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("the future was expected to be ready at once"),
    }
}
