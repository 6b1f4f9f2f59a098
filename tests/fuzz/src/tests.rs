use proptest::prelude::*;
use prost::Message;
use waystone_proto::{snapshot::PackedUnit, v1::*};

use super::*;

/// Sound bytes with a few changed, as wholly random ones seldom get past the first check.
fn damaged(sound: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    (sound, prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..5)).prop_map(
        |(mut bytes, changes)| {
            changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
            bytes
        },
    )
}

fn framed(frames: impl Strategy<Value = (u8, Vec<u8>)>) -> impl Strategy<Value = Vec<u8>> {
    let frame = frames.prop_map(|(kind, bytes)| [vec![kind, bytes.len() as u8], bytes].concat());
    damaged(prop::collection::vec(frame, 1..30).prop_map(|frames| frames.concat()))
}

fn number() -> impl Strategy<Value = u32> + Clone {
    prop_oneof![4 => 0u32..8, 1 => any::<u32>(), 1 => Just(u32::MAX)]
}

fn said() -> impl Strategy<Value = (u8, Vec<u8>)> {
    let request = prop_oneof![
        (0i64..7, prop::option::of(number()), 0..6, 0i64..7, prop::option::of(number())).prop_map(
            |(object, count, to, container, slot)| request::Kind::Move(Move {
                object,
                count,
                to,
                container,
                slot
            })
        ),
        (0i64..7).prop_map(|object| request::Kind::Use(Use { object })),
        (0..7, ".{0,20}").prop_map(|(channel, text)| request::Kind::Say(Say {
            channel,
            to: text.clone(),
            text
        })),
        ".{0,20}".prop_map(|words| request::Kind::Talk(Talk { npc: "Guide".into(), words })),
    ];
    let message = |kind| ToZone {
        message: Some(to_zone::Message::Request(Request { id: 1, kind: Some(kind) })),
    };
    prop_oneof![
        request.prop_map(move |kind| (0, message(kind).encode_to_vec())),
        (number(), prop::collection::vec(any::<u32>(), 0..12), number(), any::<u32>()).prop_map(
            |(newest, packed, snapshot, understood)| (
                1,
                Inputs { newest, packed, snapshot, understood, holds: understood % 20 }
                    .encode_to_vec()
            )
        ),
    ]
}

fn heard() -> impl Strategy<Value = (u8, Vec<u8>)> {
    use to_client::Message as Heard;
    let message = (number(), number(), any::<f32>(), any::<PackedUnit>(), 0..4).prop_map(
        |(a, b, x, state, kind)| {
            let objects = vec![Object {
                id: a.into(),
                container: b.into(),
                count: b,
                x,
                ..Object::default()
            }];
            let (from, to) = (Some(Point { x, y: 0.0, z: x }), Some(Point::default()));
            let message = match kind {
                0 => Heard::Sightings(Sightings {
                    appeared: Sighting { level: a, ..Sighting::default() }
                        .encode_length_delimited_to_vec(),
                    states: state.into(),
                    vanished: vec![b],
                    targets: [(a, b)].into(),
                    tick: a,
                }),
                1 => Heard::Happenings(
                    Happenings {
                        tick: a,
                        launches: vec![Launch {
                            age_ticks: b,
                            from,
                            to,
                            seconds: 1.0,
                            ..Launch::default()
                        }],
                        ..Happenings::default()
                    }
                    .into(),
                ),
                2 => Heard::Ground(Ground { objects, gone: vec![b.into()] }),
                _ => Heard::Bag(Bag { banked: objects.clone(), objects }),
            };
            (0, ToClient { message: Some(message) }.encode_to_vec())
        },
    );
    let snapshot =
        (number(), number(), any::<f32>(), any::<PackedUnit>()).prop_map(|(a, b, x, unit)| {
            let restraints = Some(Restraints {
                swing_ms: Some(b),
                push_ticks: a,
                push_x: x,
                slow_ticks: b,
                slow_to: x,
                ..Restraints::default()
            });
            let own = Some(OwnState {
                place: Some(Place { x, z: 0.0, yaw: x }),
                restraints,
                experience: b.into(),
                ticks_until_return: a,
                ..OwnState::default()
            });
            (
                1,
                waystone_proto::snapshot::Encoder::default()
                    .encode(
                        &SnapshotHead {
                            tick: a,
                            input_ack: b,
                            own,
                            tick_cost_us: a,
                            assumed: a % 3,
                            skipped: b,
                        },
                        &[unit],
                    )
                    .to_vec(),
            )
        });
    prop_oneof![message, snapshot]
}

proptest! {
    #[test]
    fn nothing_that_a_client_sends_panics_a_zone(bytes in framed(said())) {
        to_zone(&bytes);
    }

    #[test]
    fn nothing_that_a_zone_sends_panics_a_client(bytes in framed(heard())) {
        to_client(&bytes);
    }

    #[test]
    fn any_content_file_loads_or_is_refused(bytes in damaged((0..FILES.len()).prop_map(|which| [&[which as u8], FILES[which].built_in.as_bytes()].concat()))) {
        content_file(&bytes);
    }

    #[test]
    fn any_content_from_a_zone_loads_or_is_refused(bytes in damaged(Just(Content::built_in().encoded().to_vec()))) {
        content_from_zone(&bytes);
    }

    #[test]
    fn anything_to_or_from_a_browser_is_read_or_refused(bytes in damaged(prop::sample::select(vec![
        &b"\x01\x20\0\0\xcf\xd7\x50\x01z\xc1\x27\x02:protocol\x0cwebtransport"[..],
        b"\x40\x41\0\0\0\0\x01a",
        b"\0\0\0\x01a\0\0\0\0\xff\xff\xff\x02",
        b"\0\0\0\0\x02\x0a\0\x80\0\0\0\x0fgrpc-status:0\r\n",
        b"0a0107120141",
    ]).prop_map(<[u8]>::to_vec))) {
        web(&bytes);
    }

    #[test]
    fn any_words_are_read_or_refused(bytes in damaged("(https://)?(\\[::1\\]|[a-z.]{1,9})(:[0-9]{1,6})?(#[0-9a-f]{64})?|.{1,300}".prop_map(String::into_bytes))) {
        words(&bytes);
    }
}
