//! One WebTransport session with one zone: the handshake, the greeting, the land, and then messages.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::Arc,
};

use js_sys::{Array, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use waystone_game::{Content, Land};
use waystone_proto::{
    CloseReason,
    v1::{Greeting, ToZone, ZoneAddress},
};
use waystone_session::{
    machine::{Event, LinkId, Loss},
    printable,
    shell::{Blueprint, Conversation, Lands, Received},
};

use super::js::{self, Duplex, Reader, WebTransport, Writer};
use crate::frames::{Frames, frame};

/// Those that may wait, each way, for a slow frame to end. Chromium's default is one.
const DATAGRAMS_QUEUED: u32 = 32;

thread_local! {
    static LANDS: RefCell<Lands> = RefCell::default();
    /// The content that the next zone most likely has.
    static NEWEST_CONTENT: RefCell<Arc<Content>> = Content::built_in().into();
}

/// Takes each event, with the size of what brought it.
pub(super) type Listener = Rc<dyn Fn(Event, usize)>;

pub(super) struct Connection {
    pub(super) link: LinkId,
    to: ZoneAddress,
    transport: OnceCell<WebTransport>,
    writers: OnceCell<Writers>,
    listener: RefCell<Option<Listener>>,
}

struct Writers {
    stream: Writer,
    datagrams: Writer,
}

impl Connection {
    /// The listener is never called from within this, or after a hang-up.
    pub(super) fn dial(link: LinkId, to: ZoneAddress, listener: Listener) -> Rc<Self> {
        let (transport, writers, listener) =
            (OnceCell::new(), OnceCell::new(), Some(listener).into());
        let connection = Rc::new(Self { link, to, transport, writers, listener });
        let this = connection.clone();
        spawn_local(async move {
            if this.listener.borrow().is_some() {
                let Err(loss) = this.run().await;
                this.report(Event::Lost(link, loss), 0);
            }
        });
        connection
    }

    pub(super) fn is_open(&self) -> bool {
        self.writers.get().is_some()
    }

    pub(super) fn send(&self, message: &ToZone) {
        self.writers.get().inspect(|writers| writers.stream.send(&frame(message)));
    }

    /// A backlog would delay every later input, so it is better lost.
    pub(super) fn send_datagram(&self, datagram: &[u8]) {
        if let Some(Writers { datagrams, .. }) = self.writers.get()
            && datagrams.room() > Some(-f64::from(DATAGRAMS_QUEUED))
        {
            datagrams.send(datagram);
        }
    }

    /// That fails every read under way, which ends this connection's tasks.
    pub(super) fn hang_up(&self) {
        self.listener.take();
        self.transport.get().map(WebTransport::close);
    }

    /// The gateway has just answered over TCP, and a browser does not say why a handshake failed.
    pub(super) fn unreachable(&self) -> Loss {
        self.broken(
            "this network may block UDP; try another, or ask the host to open that UDP port",
        )
    }

    fn broken(&self, cause: &str) -> Loss {
        Loss::Broken(printable(&format!("cannot reach the zone at {}: {cause}", self.to.address)))
    }

    async fn run(self: &Rc<Self>) -> Result<std::convert::Infallible, Loss> {
        let (stream, datagrams) = self.connect().await?;
        let this = self.clone();
        spawn_local(async move {
            while let Some(datagram) = datagrams.next().await {
                let bytes = datagram.len();
                this.report(Event::Snapshot(this.link, datagram.into()), bytes);
            }
        });
        let (mut conversation, hello) = Conversation::begin(NEWEST_CONTENT.with_borrow(Arc::clone));
        self.send(&hello);
        let mut frames = Frames::default();
        while let Some(chunk) = stream.next().await {
            frames.push(&chunk);
            while let Some(message) = frames.pop().map_err(Loss::Closed)? {
                let bytes = message.len();
                let event = match conversation.receive(message) {
                    Received::Message(message) => Event::Message(self.link, message),
                    Received::Greeting(offered, greeting) => {
                        Event::Linked(self.link, land(offered, greeting).map_err(Loss::Broken)?)
                    }
                    Received::Unknown => continue,
                    Received::Nonsense => return Err(Loss::Closed(CloseReason::Nonsense)),
                };
                self.report(event, bytes);
            }
        }
        Err(Loss::Broken("the connection to the zone broke".to_owned()))
    }

    /// Returns the readers of the stream and of the datagrams.
    async fn connect(&self) -> Result<(Reader, Reader), Loss> {
        if self.to.browser_certificates.is_empty() {
            return Err(self.broken("it is of an earlier release, which takes no browsers"));
        }
        let hashes = self.to.browser_certificates.iter().map(|hash| {
            js::object([
                ("algorithm", "sha-256".into()),
                ("value", Uint8Array::from(&hash[..]).into()),
            ])
        });
        let options = js::object([("serverCertificateHashes", hashes.collect::<Array>().into())]);
        let transport = WebTransport::new(&format!("https://{}/", self.to.address), &options)
            .map_err(|error| self.broken(&js::text(&error, "message")))?;
        let transport = self.transport.get_or_init(|| transport);
        js::ignore(transport.closed());

        let unreachable = |_: JsValue| self.unreachable();
        JsFuture::from(transport.ready()).await.map_err(unreachable)?;
        let stream: Duplex =
            JsFuture::from(transport.open_stream()).await.map_err(unreachable)?.unchecked_into();
        let datagrams = transport.datagrams();
        // The standard has renamed these.
        for name in [
            "incomingHighWaterMark",
            "incomingMaxBufferedDatagrams",
            "outgoingHighWaterMark",
            "outgoingMaxBufferedDatagrams",
        ] {
            Reflect::set(&datagrams, &name.into(), &DATAGRAMS_QUEUED.into()).ok();
        }
        let (stream, datagrams) = (stream.split(), datagrams.split());
        self.writers.get_or_init(|| Writers { stream: stream.1, datagrams: datagrams.1 });
        Ok((stream.0, datagrams.0))
    }

    fn report(&self, event: Event, bytes: usize) {
        let listener = self.listener.borrow().clone();
        if let Some(listen) = listener {
            listen(event, bytes);
        }
    }
}

fn land(offered: Arc<Content>, greeting: Greeting) -> Result<Arc<Land>, String> {
    let blueprint = Blueprint::of(offered, greeting)?;
    NEWEST_CONTENT.set(blueprint.content.clone());
    LANDS.with_borrow_mut(|lands| match lands.find(&blueprint) {
        Some(land) => Ok(land),
        None => blueprint.clone().build().inspect(|land| lands.keep(&blueprint, land.clone())),
    })
}
