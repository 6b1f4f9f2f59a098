#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| waystone_fuzz::web(bytes));
