//! Between lands: listed, answering, and waiting to be woken.

use std::time::Duration;

use tokio::time::interval;
use waystone_directory::ZoneState;
use waystone_proto::{
    limits::HEARTBEAT,
    v1::{Denial, Seating, StatusResponse, WakeResponse},
};

use crate::{Host, ZoneError, host::Opened, metrics, rpc::Call};

impl Host<'_> {
    pub(crate) async fn serve_on_demand(&mut self, idle_limit: Duration) -> Result<(), ZoneError> {
        while let Some(opened) = self.stand_by().await {
            self.settings.meters.start_afresh();
            self.serve(opened, Some(idle_limit)).await?;
            self.settings.meters.start_afresh();
        }
        Ok(())
    }

    /// `None` when it is told to end.
    async fn stand_by(&mut self) -> Option<Opened> {
        let listing = self.relisted(None);
        metrics::stand_by(&listing.world);
        let status = StatusResponse {
            zone: listing.id.to_string(),
            capacity: self.settings.capacity,
            ..StatusResponse::default()
        };
        let directory = self.stores.directory.clone();
        let registration = self.register(listing);
        let mut beats = interval(HEARTBEAT);
        loop {
            tokio::select! {
                biased;
                () = self.shutdown.drain.cancelled() => break,
                _ = beats.tick() => registration.beat(ZoneState::Standby),
                Some(call) = self.calls.recv() => if let Some(opened) = self.answer(call, &status).await {
                    // The new listing goes up first, so that the process is always listed.
                    let successor = opened.listing.clone();
                    tokio::spawn(async move {
                        directory.register(&successor).await.ok();
                        registration.end().await;
                    });
                    return Some(opened);
                },
                () = self.transport.ready() => {}
            }
            self.transport.turn_away();
        }
        registration.end().await;
        None
    }

    /// Other calls wait while a land is opened, so a second waker finds it being served.
    async fn answer(&self, call: Call, status: &StatusResponse) -> Option<Opened> {
        match call {
            Call::Reserve { reply, .. } | Call::ReserveGroup { reply, .. } => {
                reply.send(Seating::Closing).ok()
            }
            Call::HandOver(_, reply) => reply.send(false).ok(),
            Call::Status(reply) => reply.send(status.clone()).ok(),
            Call::Players(reply) => reply.send(Vec::new()).ok(),
            Call::Order(.., reply) => reply.send(Err(Denial::OnTheMove)).ok(),
            Call::Drain(reply) => {
                self.shutdown.drain.cancel();
                reply.send(()).ok()
            }
            Call::Wake(land, reply) => {
                let opened = self.open_on_demand(&land).await;
                let woken = opened.as_ref().map(|Opened { listing, .. }| WakeResponse {
                    zone: listing.id.to_string(),
                    land: listing.land.clone(),
                });
                reply.send(woken.unwrap_or_default()).ok();
                return opened;
            }
        };
        None
    }

    async fn open_on_demand(&self, land: &str) -> Option<Opened> {
        let plan = self.settings.content.land(land).ok().filter(|plan| plan.on_demand)?;
        self.open(plan)
            .await
            .inspect_err(|error| tracing::warn!("cannot open {}: {error}", plan.name))
            .ok()
    }
}
