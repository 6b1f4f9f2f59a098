//! The real window on a virtual display, and the pictures that `preview` draws without one.

mod desktop;
mod fighting;
mod keys;
mod pictures;
mod playing;
mod quests;
mod sound;
mod title;
mod together;

use std::ops::Range;

use image::RgbImage;

use crate::support::Cluster;

type Colour = [u8; 3];

/// With her looks chosen and the tutorial accepted, so that no offer is in the way when she logs in.
fn register_alice(cluster: &Cluster) {
    let mut alice = cluster.player("Alice");
    alice.ok("looks choose");
    alice.ok("accept First Steps");
    alice.ok("logout");
}

fn mean(picture: &RgbImage, rows: Range<u32>) -> Colour {
    let pixels: Vec<_> =
        rows.flat_map(|y| (0..picture.width()).map(move |x| picture[(x, y)])).collect();
    let channel =
        |index: usize| pixels.iter().map(|pixel| usize::from(pixel[index])).sum::<usize>();
    [0, 1, 2].map(|index| (channel(index) / pixels.len()) as u8)
}

/// In the channel where they differ most.
fn apart(one: Colour, other: Colour) -> u8 {
    one.into_iter().zip(other).map(|(one, other)| one.abs_diff(other)).max().unwrap()
}
