//! Sequences of calls, each checked against a fresh world.
#![no_main]

#[path = "../../tests/support/call_sequence.rs"]
mod call_sequence;
#[path = "../../tests/support/test_world.rs"]
mod test_world;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    call_sequence::run_call_sequence(bytes, 60);
});
