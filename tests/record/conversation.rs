//! The client's side of the conversation that `wire.txt` records.

use prost::Message;
use waystone_proto::{Gait, Input, PROTOCOL, Yaw, v1::*};

use crate::{
    support::*,
    wire::{LINE, Recording, converse, understand},
};

/// More than it takes to reach the gate.
const INPUTS: u32 = 120;

pub(super) fn record(cluster: &Cluster) -> String {
    let mut said = Recording::default();
    let (name, password) = ("Alice".into(), PASSWORD.into());
    said.add(
        "register",
        RegisterRequest { protocol: PROTOCOL, name, password, invitation: String::new() }
            .encode_to_vec(),
    );
    let route = RouteRequest { protocol: PROTOCOL, world: "Ember".into(), ..Default::default() };
    said.add("route", route.encode_to_vec());
    let say = Say { channel: Channel::Nearby.into(), text: LINE.into(), to: String::new() };
    for message in [
        to_zone::Message::Hello(Hello { protocol: PROTOCOL, content_digest: Vec::new() }),
        to_zone::Message::Join(Join::default()),
        to_zone::Message::Ready(Ready {}),
        to_zone::Message::Request(Request { id: 1, kind: Some(request::Kind::Say(say)) }),
    ] {
        said.add("to-zone", ToZone { message: Some(message) }.encode_to_vec());
    }
    for newest in 1..=INPUTS {
        let packed = vec![Input::moving(Gait::Run, Yaw::NORTH).pack(); newest.min(4) as usize];
        said.add("inputs", Inputs { newest, packed, ..Default::default() }.encode_to_vec());
    }
    let heard = block_on(converse(cluster, &said));
    understand(&heard);
    let lines = said.0.iter().chain(&heard.0);
    lines.map(|(kind, bytes)| format!("{kind} {}\n", hex::encode(bytes))).collect()
}
