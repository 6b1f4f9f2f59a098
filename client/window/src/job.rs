use tokio::sync::oneshot;

/// Work in the background, which a frame looks in on and never waits for.
pub(crate) struct Job<T>(oneshot::Receiver<T>);

impl<T: Send + 'static> Job<T> {
    pub(crate) fn start(work: impl Future<Output = T> + Send + 'static) -> Self {
        let (done, result) = oneshot::channel();
        tokio::spawn(async { done.send(work.await).ok() });
        Self(result)
    }

    pub(crate) fn compute(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (done, result) = oneshot::channel();
        tokio::task::spawn_blocking(|| done.send(work()).ok());
        Self(result)
    }

    /// The result, if there is one, which empties `slot`.
    pub(crate) fn collect(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_mut()?.0.try_recv().ok()?;
        *slot = None;
        Some(result)
    }
}
