//! The ways of being told to stop.

use std::io;

use tokio_util::sync::CancellationToken;

/// Cancelled by Ctrl-C or SIGTERM.
pub(crate) fn on_signal() -> io::Result<CancellationToken> {
    let stop = CancellationToken::new();
    #[cfg(unix)]
    let listeners = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let listeners = [tokio::signal::windows::ctrl_c()?];
    for mut listener in listeners {
        let stop = stop.clone();
        tokio::spawn(async move {
            listener.recv().await;
            stop.cancel();
        });
    }
    Ok(stop)
}

/// A supervisor holds the other end of our standard input, so it closes even if that is killed.
pub(crate) fn when_stdin_closes(stop: CancellationToken) {
    std::thread::spawn(move || {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        stop.cancel();
    });
}
