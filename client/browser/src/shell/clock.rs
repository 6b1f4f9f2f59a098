//! Wakes each driver for its ticks.
//!
//! A hidden tab's timers slow to one a minute, and a worker's do not. So a worker beats a few times
//! a second too, and the driver then runs the ticks that are due.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::spawn_local;
use waystone_proto::limits::METRONOME_PATH;

use super::{
    driver::Driver,
    js::{Worker, sleep},
};

thread_local! {
    static DRIVERS: RefCell<Vec<Weak<Driver>>> = RefCell::default();
    static METRONOME: RefCell<Option<Worker>> = RefCell::default();
}

pub(super) fn start(driver: &Rc<Driver>) {
    let driver = Rc::downgrade(driver);
    DRIVERS.with_borrow_mut(|drivers| drivers.push(driver.clone()));
    METRONOME.with_borrow_mut(|worker| *worker = worker.take().or_else(metronome));
    spawn_local(async move {
        while let Some(rest) = driver.upgrade().and_then(|driver| driver.run_due_ticks()) {
            sleep(rest).await;
        }
    });
}

fn metronome() -> Option<Worker> {
    let beat = || {
        let drivers = DRIVERS.with_borrow_mut(|drivers| {
            drivers.retain(|driver| driver.strong_count() > 0);
            drivers.clone()
        });
        for driver in drivers.iter().filter_map(Weak::upgrade) {
            driver.run_due_ticks();
        }
    };
    let worker = Worker::new(METRONOME_PATH).ok()?;
    worker.on_message(&Closure::<dyn Fn()>::new(beat).into_js_value());
    Some(worker)
}
