//! C programs against the built library. CI also runs these under the address and thread sanitizers.

#[path = "support/native.rs"]
mod native;

use native::Program;

#[test]
fn the_tour_runs() {
    assert_eq!(Program::new("ffi-tests/c/tour.c").run().trim(), "tour complete");
}

#[test]
fn meshes_stream_and_worlds_end_in_mid_trace() {
    Program::new("ffi-tests/c/streaming.c").run();
}

#[test]
#[cfg(unix)]
fn four_host_threads_call_at_once() {
    Program::new("ffi-tests/c/host_threads.c").run();
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[ignore = "takes half a minute; CI runs it"]
fn a_million_frames_of_streaming_and_one_shots_keep_memory_and_threads_flat() {
    println!("{}", Program::new("ffi-tests/linux/soak.c").with_fmod_mock().run());
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn loading_and_unloading_leaves_no_thread_or_memory() {
    let program = Program::new("ffi-tests/linux/reload.c").arg("-ldl").build_unlinked();
    println!("{}", native::run_command(std::process::Command::new(program).arg(native::get_library_path())));
}
