//! A game with the stand-in as its FMOD, in the scene of `TestWorld::add_wall`.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ops::Deref;
use std::sync::LazyLock;

use glam::{DVec3, Vec3};
use libloading::Library;
use parking_lot::{Mutex, MutexGuard};
use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::test_world::*;
use crate::{call_ffi, get_output, native};

pub type Handle = *mut c_void;
/// Position, velocity, forward and up.
pub type Attributes = [[f32; 3]; 4];

pub const LISTENER: DVec3 = DVec3::new(3.0, 0.0, -4.0);
/// Behind the wall, which takes 30, 40 and 50 dB.
pub const HIDDEN: DVec3 = DVec3::new(-3.0, 0.0, -4.0);
pub const IN_VIEW: DVec3 = DVec3::new(6.0, 0.0, -4.0);
pub const SOUND: &str = "event:/Sound";
pub const NEUTRAL: [(&str, f32); 8] = [
    ("Occlusion", 0.0),
    ("Obstruction", 0.0),
    ("Permeation", 1.0),
    ("Energy", 1.0),
    ("GainLow", 0.0),
    ("GainMid", 0.0),
    ("GainHigh", 0.0),
    ("ReverbSend", 0.0),
];

// SAFETY: the stand-in has no initialiser.
pub static STAND_IN: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new(native::get_fmod_mock()) }.unwrap());

/// Calls a function of the stand-in. Each argument's type must be the one that its header declares.
#[macro_export]
macro_rules! fmod {
    ($function:ident($($argument:expr => $type:ty),*) -> $result:ty) => {{
        // SAFETY: the types are the header's, and tests pass live pointers.
        #[allow(clippy::macro_metavars_in_unsafe)]
        let result = unsafe {
            let name = stringify!($function);
            $crate::game::STAND_IN.get::<unsafe extern "C" fn($($type),*) -> $result>(name).unwrap()($($argument),*)
        };
        result
    }};
}

fn text(text: &str) -> CString {
    CString::new(text).unwrap()
}

pub fn calls() -> i64 {
    fmod!(stand_in_calls() -> i64)
}

pub fn errors() -> i64 {
    fmod!(stand_in_errors() -> i64)
}

/// An event instance or, for `value` and `writes`, the system.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event(pub Handle);

impl Event {
    pub fn value(self, name: &str) -> f32 {
        fmod!(stand_in_value(self.0 => Handle, text(name).as_ptr() => *const c_char) -> f32)
    }

    pub fn set_value(self, name: &str, value: f32) {
        let result = fmod!(FMOD_Studio_EventInstance_SetParameterByName(
            self.0 => Handle, text(name).as_ptr() => *const c_char, value => f32, 0 => c_int) -> c_int);
        assert_eq!(result, 0);
    }

    pub fn get_reverb_sends(self) -> [f32; 4] {
        [0, 1, 2, 3].map(|index| {
            let mut level = f32::NAN;
            fmod!(FMOD_Studio_EventInstance_GetReverbLevel(
                self.0 => Handle, index => c_int, &mut level => &mut f32) -> c_int);
            level
        })
    }

    pub fn first_heard(self, name: &str) -> f32 {
        fmod!(stand_in_first_heard(self.0 => Handle, text(name).as_ptr() => *const c_char) -> f32)
    }

    pub fn writes(self) -> c_int {
        fmod!(stand_in_writes(self.0 => Handle) -> c_int)
    }

    pub fn start(self) -> Self {
        assert_eq!(fmod!(FMOD_Studio_EventInstance_Start(self.0 => Handle) -> c_int), 0);
        self
    }

    pub fn stop(self) -> Self {
        assert_eq!(fmod!(FMOD_Studio_EventInstance_Stop(self.0 => Handle, 1 => c_int) -> c_int), 0);
        self
    }

    pub fn release(self) {
        assert_eq!(fmod!(FMOD_Studio_EventInstance_Release(self.0 => Handle) -> c_int), 0);
    }

    pub fn move_to(self, to: DVec3) {
        let [x, y, z] = to.as_vec3().to_array();
        fmod!(stand_in_move_instance(self.0 => Handle, x => f32, y => f32, z => f32) -> ());
    }

    pub fn position(self) -> DVec3 {
        let mut found = Attributes::default();
        fmod!(FMOD_Studio_EventInstance_Get3DAttributes(self.0 => Handle, &mut found => &mut Attributes) -> c_int);
        Vec3::from(found[0]).as_dvec3()
    }

    pub fn set_virtual(self, is_virtual: bool) {
        fmod!(stand_in_set_virtual(self.0 => Handle, is_virtual.into() => c_int) -> ());
    }

    #[track_caller]
    pub fn bind(self, emitter: SonoEmitter) -> Self {
        assert_ok(sono_emitter_bind_event(emitter, self.0));
        self
    }

    #[track_caller]
    pub fn assert_neutral(self) {
        assert_eq!(NEUTRAL.map(|(name, _)| (name, self.value(name))), NEUTRAL);
    }
}

/// A Studio system. Dropping it checks that no call failed, since each would fire the host's error callback.
pub struct Studio {
    pub system: Handle,
    pub expected_errors: i64,
    /// The stand-in's counters are the whole process's, so tests take turns.
    _turn: MutexGuard<'static, ()>,
}

impl Studio {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock();
        Self { system: fmod!(stand_in_create_system() -> Handle), expected_errors: errors(), _turn }
    }

    pub fn def(&self) -> SonoFmodDef {
        SonoFmodDef { studio_system: self.system, ..sono_fmod_def() }
    }

    pub fn globals(&self) -> Event {
        Event(self.system)
    }

    pub fn load(&self, bank: &str) -> Handle {
        fmod!(stand_in_load_bank(self.system => Handle, text(bank).as_ptr() => *const c_char) -> Handle)
    }

    pub fn create(&self, path: &str, at: DVec3) -> Event {
        let (path, [x, y, z]) = (text(path), at.as_vec3().to_array());
        Event(fmod!(stand_in_create_instance(
            self.system => Handle, path.as_ptr() => *const c_char, x => f32, y => f32, z => f32) -> Handle))
    }

    /// Creates, starts and releases an instance, and tells Sonotrace nothing.
    pub fn play(&self, path: &str, at: DVec3) -> Event {
        let event = self.create(path, at).start();
        event.release();
        event
    }

    pub fn move_listener(&self, index: c_int, to: DVec3) {
        let [x, y, z] = to.as_vec3().to_array();
        fmod!(stand_in_move_listener(self.system => Handle, index => c_int, x => f32, y => f32, z => f32) -> ());
    }

    pub fn set_listener_count(&self, count: c_int) {
        fmod!(FMOD_Studio_System_SetNumListeners(self.system => Handle, count => c_int) -> c_int);
    }

    pub fn update(&self) {
        assert_eq!(fmod!(FMOD_Studio_System_Update(self.system => Handle) -> c_int), 0);
    }

    pub fn release(&mut self) {
        let system = std::mem::take(&mut self.system);
        assert_eq!(fmod!(FMOD_Studio_System_Release(system => Handle) -> c_int), 0);
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        fmod!(stand_in_allow_calls_after_release(0 => c_int) -> ());
        if !self.system.is_null() {
            self.release();
        }
        assert!(std::thread::panicking() || errors() == self.expected_errors, "a call to FMOD failed");
    }
}

pub struct Game {
    /// Before `studio`, so that the world goes first.
    pub world: TestWorld,
    pub wall: SonoGeometry,
    pub studio: Studio,
}

impl Deref for Game {
    type Target = TestWorld;

    fn deref(&self) -> &TestWorld {
        &self.world
    }
}

impl Game {
    /// Every default, no smoothing, and FMOD's listener at `LISTENER`.
    pub fn new() -> Self {
        Self::with(make_exact_def(), |_| {})
    }

    pub fn with(world_def: SonoWorldDef, edit: impl FnOnce(&mut SonoFmodDef)) -> Self {
        let (studio, world) = (Studio::new(), TestWorld::new(&world_def));
        let wall = world.add_wall();
        studio.move_listener(0, LISTENER);
        let mut def = studio.def();
        edit(&mut def);
        assert_ok(call_ffi!(sono_fmod_attach(world.handle, &def)));
        world.settle();
        Self { world, wall, studio }
    }

    /// Our commit, its update, and then FMOD's.
    #[track_caller]
    pub fn frames(&self, count: usize) {
        for _ in 0..count {
            self.world.step_frame();
            self.studio.update();
        }
    }

    /// A commit and FMOD's update, with no wait for the background thread.
    pub fn hasty_frame(&self) {
        assert_ok(sono_world_commit(self.handle, FRAME_SECONDS));
        self.studio.update();
    }

    pub fn emitter_of(&self, event: Event) -> SonoEmitter {
        get_output!(sono_fmod_find_emitter(self.handle, event.0))
    }

    pub fn fmod_listener(&self, index: u32) -> SonoListener {
        get_output!(sono_fmod_get_listener(self.handle, index))
    }

    /// What the first of FMOD's listeners hears of an event.
    pub fn result(&self, event: Event) -> SonoPropagation {
        self.get_propagation(self.emitter_of(event), self.fmod_listener(0))
    }

    pub fn remove_wall(&self) {
        assert_ok(sono_geometry_destroy(self.wall));
    }

    pub fn change_settings(&self, edit: impl FnOnce(&mut SonoFmodSettings)) {
        let mut settings = get_output!(sono_fmod_get_settings(self.handle));
        edit(&mut settings);
        assert_ok(call_ffi!(sono_fmod_set_settings(self.handle, &settings)));
    }

    pub fn log(&self) -> Vec<String> {
        let entries = std::iter::repeat_with(|| get_output!(sono_world_poll_log(self.handle)));
        let lines = entries.take_while(|entry: &SonoLogEntry| entry.kind != SONO_LOG_NONE);
        // SAFETY: the message is terminated.
        lines
            .map(|entry| unsafe { CStr::from_ptr(entry.message.as_ptr()) }.to_str().unwrap().into())
            .collect()
    }
}

/// The background thread stuck in a write to FMOD, for as long as this lives.
pub struct StuckWriter;

impl StuckWriter {
    /// `cause_write` makes a change that has to be written.
    pub fn new(game: &Game, cause_write: impl FnOnce()) -> Self {
        fmod!(stand_in_hold_background_writes(1 => c_int) -> ());
        cause_write();
        game.hasty_frame();
        let started = std::time::Instant::now();
        while fmod!(stand_in_held_writes() -> c_int) == 0 {
            assert!(started.elapsed().as_secs() < 60, "nothing was written");
            std::thread::yield_now();
        }
        Self
    }
}

impl Drop for StuckWriter {
    fn drop(&mut self) {
        fmod!(stand_in_hold_background_writes(0 => c_int) -> ());
    }
}

pub fn smooth_def() -> SonoWorldDef {
    SonoWorldDef { smoothing_seconds: 0.5, ..make_exact_def() }
}

#[track_caller]
pub fn assert_refused(result: SonoResult, expected: SonoResult, cause: &str) {
    assert_eq!(result, expected);
    assert!(get_last_error().contains(cause), "\"{}\" does not say \"{cause}\"", get_last_error());
}
