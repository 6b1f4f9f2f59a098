//! Sound on Linux: PulseAudio's protocol, which PipeWire also serves. It needs no C library.

use std::{fs, os::unix::net::UnixStream, time::Duration};

use kira::backend::{Backend, Renderer};
use pulseaudio::{
    AsPlaybackSource, Client, ClientError, PlaybackStream,
    protocol::{self, PlaybackStreamParams, SampleFormat, SampleSpec},
};
use tokio::runtime::Handle;

const SAMPLE_RATE: u32 = 48_000;
const COOKIE_BYTES: usize = 256;
/// A server that hangs must not keep the game from ending.
const PATIENCE: Duration = Duration::from_secs(10);
const CHANNELS: u8 = 2;
const FRAME_BYTES: usize = CHANNELS as usize * size_of::<f32>();
/// Short enough for a blow to sound as it lands. The server's own default is two seconds.
const LATENCY_MS: u32 = 50;

pub(super) struct Pulse {
    client: Client,
    /// The stream plays until it is dropped.
    stream: Option<PlaybackStream>,
}

impl Backend for Pulse {
    type Settings = ();
    type Error = ClientError;

    fn setup((): (), _: usize) -> Result<(Self, u32), ClientError> {
        let socket = pulseaudio::socket_path_from_env().ok_or(ClientError::ServerUnavailable)?;
        // A server that needs no cookie still hangs up on one of the wrong length.
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| fs::read(path).ok());
        let cookie = cookie.unwrap_or_else(|| vec![0; COOKIE_BYTES]);
        let socket = UnixStream::connect(socket)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let client = Client::new_unix(c"Waystone", socket, Some(cookie))?;
        Ok((Self { client, stream: None }, SAMPLE_RATE))
    }

    fn start(&mut self, mut mixer: Renderer) -> Result<(), ClientError> {
        let format = SampleFormat::Float32Le;
        let mut wanted = PlaybackStreamParams {
            sample_spec: SampleSpec { format, channels: CHANNELS, sample_rate: SAMPLE_RATE },
            channel_map: protocol::ChannelMap::stereo(),
            sink_name: Some(protocol::DEFAULT_SINK.to_owned()),
            ..Default::default()
        };
        wanted.buffer_attr.target_length = SAMPLE_RATE / 1000 * LATENCY_MS * FRAME_BYTES as u32;
        wanted.flags.adjust_latency = true;

        let mut samples = Vec::new();
        let fill = move |bytes: &mut [u8]| {
            samples.resize(bytes.len() / FRAME_BYTES * usize::from(CHANNELS), 0.0f32);
            mixer.on_start_processing();
            mixer.process(&mut samples, CHANNELS.into());
            for (sample, bytes) in samples.iter().zip(bytes.chunks_exact_mut(size_of::<f32>())) {
                bytes.copy_from_slice(&sample.to_le_bytes());
            }
            size_of_val(samples.as_slice())
        };
        let opening = self.client.create_playback_stream(wanted, fill.as_playback_source());
        let opened = Handle::current().block_on(tokio::time::timeout(PATIENCE, opening));
        self.stream = Some(opened.map_err(|_| ClientError::ServerUnavailable)??);
        Ok(())
    }
}
