//! Starts a world's threads: a private rayon pool, whose first job is the simulator, and the builder.

use std::sync::{Arc, mpsc};
use std::thread::{Builder, JoinHandle};

use thread_priority::{ThreadPriority, set_current_thread_priority};

use super::builder::run_builder;
use super::channel::SharedState;
use super::scene_loader::SceneLoader;
use super::scheduler::Clock;
use super::simulator::Simulator;
use super::snapshot::Snapshot;
use super::space::SimulationSpace;
use crate::data::*;
use crate::error::{Error, Result};
use crate::geometry::RayCounter;

/// Adds each thread that it starts to `threads`, even if it then fails.
pub fn start_threads(
    def: &SonoWorldDef,
    shared: &Arc<SharedState>,
    clock: Arc<dyn Clock>,
    snapshots: triple_buffer::Input<Snapshot>,
    threads: &mut Vec<JoinHandle<()>>,
) -> Result {
    let convert_error = |error: &dyn std::fmt::Display| {
        Error::new(SONO_ERROR_SYSTEM, format_args!("cannot start a thread: {error}"))
    };
    let mut processors = (0..64).filter(|bit| def.thread_affinity >> bit & 1 != 0).cycle();
    let mut spawn_thread = |name: String, priority: SonoPriority, work: Box<dyn FnOnce() + Send>| {
        let (shared, processor) = (shared.clone(), processors.next());
        threads.push(Builder::new().name(name).spawn(move || {
            configure_thread(&shared, priority, processor);
            work();
        })?);
        std::io::Result::Ok(())
    };

    let pool = rayon::ThreadPoolBuilder::new().num_threads(def.threads as usize).spawn_handler(|worker| {
        let number = worker.index() + 1;
        let work = move || {
            RayCounter::assign_thread_shard(number);
            worker.run();
        };
        spawn_thread(format!("sonotrace-{number}"), def.thread_priority, Box::new(work))
    });
    let pool = pool.build().map_err(|error| convert_error(&error))?;

    let (job_sender, job_receiver) = mpsc::channel();
    let (result_sender, result_receiver) = mpsc::channel();
    let builder_shared = shared.clone();
    let build =
        move || builder_shared.catch_panic(|| run_builder(&builder_shared, job_receiver, &result_sender));
    spawn_thread("sonotrace-build".into(), SONO_PRIORITY_LOW, Box::new(build))
        .map_err(|error| convert_error(&error))?;

    let published = shared.get_published_scene();
    let space =
        SimulationSpace::new(published.frame, SceneLoader::new(published.scene, job_sender, result_receiver));
    let simulator = Simulator::new(*def, space, clock, snapshots);
    let shared = shared.clone();
    // The pool's threads exit when this job ends.
    pool.spawn(move || shared.catch_panic(|| simulator.run_updates(&shared)));
    Ok(())
}

fn configure_thread(shared: &SharedState, priority: SonoPriority, processor: Option<usize>) {
    // One step from normal on this scale of 0 to 99. The lowest would starve in a game that keeps every core busy.
    let level = match priority {
        SONO_PRIORITY_LOW => 36u8.try_into().ok(),
        SONO_PRIORITY_HIGH => 62u8.try_into().ok(),
        _ => None,
    };
    if let Some(Err(error)) =
        level.map(|level| set_current_thread_priority(ThreadPriority::Crossplatform(level)))
        && priority == SONO_PRIORITY_HIGH
    {
        shared
            .log
            .push(SONO_LOG_WARNING, format!("thread_priority: the operating system rejected it: {error}"));
    }
    if let Some(id) = processor.filter(|&id| !core_affinity::set_for_current(core_affinity::CoreId { id })) {
        shared
            .log
            .push(SONO_LOG_WARNING, format!("thread_affinity: the operating system rejected processor {id}"));
    }
}
