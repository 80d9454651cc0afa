// Sonotrace: ray-traced sound propagation for FMOD Studio. MIT OR Apache-2.0.
// Generated from the Rust source by .ci/header. Do not edit.
//
// Conventions
// - Objects are created from a def. Initialise it with its sono_x_def(), and do not change `cookie`, `padding`
//   or `reserved`. Structs keep their size across versions.
// - Setters stage changes, and sono_world_commit submits them. Getters return the latest published results.
// - Every fallible call returns SonoResult. A failed call changes nothing, and sono_last_error() gives the cause.
// - Every function can be called from any thread. Only those documented to block wait for the simulation thread.
// - A pointer is used only during the call, unless the function documents otherwise.

#ifndef SONOTRACE_H
#define SONOTRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Changes only when a host built with an older header can no longer work. Compare it with `sono_abi_version()`.
#define SONO_ABI_VERSION 1

// The number of frequency bands: 250 Hz, 1 kHz and 4 kHz.
#define SONO_BANDS 3

// The maximum number of occlusion rays for one listener-emitter pair.
#define SONO_MAX_LINES 16

// The number of outputs.
#define SONO_FMOD_OUTPUT_COUNT 13

// In `SonoHeightfieldDef.cells`, marks a cell that has no surface.
#define SONO_HOLE 255

// The number of presets.
#define SONO_PRESET_COUNT 22

// The maximum of each ray count in `SonoRays`.
#define SONO_MAX_RAY_COUNT 65536

// The maximum of each bounce count in `SonoRays`.
#define SONO_MAX_BOUNCE_COUNT 512

// The maximum product of one ray type's ray count and bounce count.
#define SONO_MAX_BOUNCES_PER_KIND 1048576

// The maximum sum of ray count × bounce count, over all ray types and all of a world's listeners and emitters.
#define SONO_MAX_BOUNCES 67108864

// The maximum, in a world, of the sum over endpoints of (reflection rays + transmission bounces) × possible targets.
#define SONO_MAX_PAIR_TRAILS 268435456

// The maximum number of reverb groups in a world.
#define SONO_MAX_REVERB_GROUPS 16

// The maximum number of points in a `SonoCurve`.
#define SONO_CURVE_POINTS 8

// The maximum number of worlds that exist at once in a process.
#define SONO_MAX_WORLDS 128

// The maximum number of simulation threads in a world.
#define SONO_MAX_THREADS 32

// The maximum number of materials in a world.
#define SONO_MAX_MATERIALS 65536

// The maximum number of meshes in a world, and also of geometry instances.
#define SONO_MAX_GEOMETRIES 1000000

// The maximum number of triangles in all of a world's meshes. Eight heightfield samples count as one triangle.
#define SONO_MAX_TRIANGLES 64000000

// The maximum number of listeners in a world.
#define SONO_MAX_LISTENERS 256

// The maximum number of emitters in a world.
#define SONO_MAX_EMITTERS 65536

// The maximum product of the emitter count and the listener count in a world.
#define SONO_MAX_PAIRS 262144

// The maximum magnitude of a coordinate of a position or a vertex, in the world's units.
#define SONO_MAX_COORDINATE 1000000000.0

// The size of a log message in bytes, including the null terminator.
#define SONO_LOG_MESSAGE_SIZE 512

// The result of every fallible call. A call that fails changes nothing, and `sono_last_error()` gives the cause.
enum SonoResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Success.
  SONO_OK = 0,
  // A null pointer, a value out of range, or a def that did not come from its `sono_x_def()`.
  SONO_ERROR_INVALID_ARGUMENT = 1,
  // A handle that is null, stale, of another type or from another world.
  SONO_ERROR_INVALID_HANDLE = 2,
  // A `SONO_MAX_` limit would be exceeded.
  SONO_ERROR_LIMIT_EXCEEDED = 3,
  // The timeout expired. The simulation continues.
  SONO_ERROR_TIMEOUT = 4,
  // The call is not valid in the world's current state, such as binding an event when FMOD is not attached.
  SONO_ERROR_INVALID_STATE = 5,
  // FMOD was not found, or an FMOD call failed.
  SONO_ERROR_FMOD = 6,
  // The operating system failed to provide a thread, memory or a file.
  SONO_ERROR_SYSTEM = 7,
  // An internal error in this library. The world has stopped updating, and can still be destroyed.
  SONO_ERROR_INTERNAL = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SonoResult SonoResult;
#else
typedef int32_t SonoResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a pair has a result.
enum SonoStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Not traced yet, or the level is still building. The values are neutral.
  SONO_STATUS_PENDING = 0,
  // The values are a traced result.
  SONO_STATUS_READY = 1,
  // Not traced, because the emitter is out of range or its events are stopped. The values are neutral.
  SONO_STATUS_CULLED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SonoStatus SonoStatus;
#else
typedef uint32_t SonoStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How many of a pair's occlusion rays are blocked.
enum SonoOcclusionState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No ray is blocked.
  SONO_OCCLUSION_CLEAR = 0,
  // Some rays are blocked.
  SONO_OCCLUSION_PARTIAL = 1,
  // Every ray is blocked.
  SONO_OCCLUSION_BLOCKED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SonoOcclusionState SonoOcclusionState;
#else
typedef uint32_t SonoOcclusionState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of a log entry.
enum SonoLogKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The log is empty.
  SONO_LOG_NONE = 0,
  // An informational message.
  SONO_LOG_INFO = 1,
  // A problem that does not stop the simulation.
  SONO_LOG_WARNING = 2,
  // The simulation, or another task that the host requested, has stopped.
  SONO_LOG_ERROR = 3,
  // All geometry that was building in the background is now in the scene.
  SONO_LOG_LEVEL_BUILT = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SonoLogKind SonoLogKind;
#else
typedef uint32_t SonoLogKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A level with its listeners, emitters and simulation threads. Like every handle it is opaque, zero is null, and
// using it after its object is destroyed returns an error.
typedef struct SonoWorld {
  uint64_t id;
} SonoWorld;

// A position, in the world's units and axes.
typedef struct SonoVector3D {
  // The X component.
  double x;
  // The Y component.
  double y;
  // The Z component.
  double z;
} SonoVector3D;

// One of `SONO_QUALITY_`: the number of occlusion rays for each pair.
typedef uint32_t SonoQuality;

// An emitter's settings. Initialise them from `sono_emitter_def().settings` or `sono_emitter_get_settings`. Lengths
// are in metres.
typedef struct SonoEmitterSettings {
  // Set by `sono_emitter_def()`. Do not change it.
  uint32_t cookie;
  // Geometry whose layers share no bit with this mask is ignored. Default: all bits set.
  uint32_t layer_mask;
  // Geometry with this owner is ignored. Default 0: no owner.
  uint64_t owner;
  // The number of occlusion rays. Default High.
  SonoQuality occlusion_quality;
  // The source radius: the occlusion rays end within this distance of the emitter. Default 0.5.
  float occlusion_spread;
  // The minimum time between two traces of a pair, in seconds. Default 0: every update.
  float update_interval;
  // A pair is not traced again until an endpoint has moved this far or geometry changes. 0 disables the tolerance.
  // Default 0.05.
  float movement_tolerance;
  // A pair is culled beyond this distance. Default 0: the bound event's maximum distance, or no limit if there is no
  // event.
  float max_distance;
  // The scheduling priority, as a linear amplitude. When the budget is exceeded, louder and nearer emitters are
  // updated first. Default 1.
  float loudness;
  // The ratio of path length to direct distance at which the length term of obstruction is 1. Default 5.
  float max_path_length_multiplier;
  // The total diffraction angle at which the angle term of obstruction is 1. Default 180.
  float max_diffraction_degrees;
  // The weight of the length term in obstruction. The angle term has 1 minus this weight. Default 0.5.
  float distance_weight;
  // Amortises occlusion at High and Ultra quality: a Clear or Blocked pair casts two rays per update until one
  // contradicts its state. Default true.
  bool dynamic_occlusion_state;
  // Finds a diffraction path around occluders. If false, obstruction equals occlusion. Default true.
  bool calculate_obstruction;
  // Unused.
  uint8_t padding[2];
  // Reserved. Leave it zero.
  uint32_t reserved[8];
} SonoEmitterSettings;

// The reflection rays that a listener or an emitter casts. A ray type is disabled if either of its counts is 0.
//
// Reflected energy (`occlusion_`), transmission (`permeation_`) and reverb share one set of ray paths, so tracing all
// three costs as much as tracing the largest.
typedef struct SonoRays {
  // The number of rays that measure reflected energy at targets, and ambience. Default: 128 for a listener.
  uint32_t occlusion_ray_count;
  // The maximum number of bounces of each reflected-energy ray. Default: 8 for a listener.
  uint32_t occlusion_bounce_count;
  // The number of rays whose reflection points each cast a transmission ray to every target. Default: 16 for a
  // listener.
  uint32_t permeation_ray_count;
  // The number of bounces that cast transmission rays. Default: 2 for a listener, the minimum for ambience
  // permeation.
  uint32_t permeation_bounce_count;
  // The number of rays that measure the reverb decay. Default: 768 for a listener.
  uint32_t reverb_ray_count;
  // The maximum number of bounces of each reverb ray. Later decay is extrapolated. Default: 48 for a listener.
  uint32_t reverb_bounce_count;
  // The number of rays whose reflection points are output for visualisation. Default: 0.
  uint32_t visualisation_ray_count;
  // The maximum number of bounces of each visualisation ray. Default: 0.
  uint32_t visualisation_bounce_count;
  // The minimum time between two point sets, measured by the commits' `dt`. Default: 100.
  uint32_t visualisation_refresh_ms;
  // Also measures outdoor sound transmitted through walls, with the transmission rays. Default: true.
  bool ambience_permeation;
  // Makes this endpoint a target of other endpoints' rays. If false, they measure no energy for it. Default: true.
  bool is_destination;
  // Generates visualisation points even if the sound is inaudible to every listener. Default: false.
  bool visualise_inaudible;
  // Unused.
  uint8_t padding;
  // Reserved. Leave it zero.
  uint32_t reserved[6];
} SonoRays;

// Describes an emitter. Initialise it with `sono_emitter_def()`.
typedef struct SonoEmitterDef {
  // Set by `sono_emitter_def()`. Do not change it.
  uint32_t cookie;
  // Unused.
  uint32_t padding;
  // The initial position.
  struct SonoVector3D position;
  // The initial settings.
  struct SonoEmitterSettings settings;
  // The reflection rays that the emitter casts. Default: none.
  struct SonoRays rays;
  // Reserved. Leave it zero.
  uint32_t reserved[8];
} SonoEmitterDef;

// A sound source.
typedef struct SonoEmitter {
  uint64_t id;
} SonoEmitter;

// A point that receives sound.
typedef struct SonoListener {
  uint64_t id;
} SonoListener;

// A vertex, a direction or a visualisation point.
typedef struct SonoVector3F {
  // The X component.
  float x;
  // The Y component.
  float y;
  // The Z component.
  float z;
} SonoVector3F;

// The propagation from one emitter to one listener. The floating-point fields are smoothed. The state, the ray counts
// and `has_path` are not.
typedef struct SonoPropagation {
  // Whether the other fields are a traced result.
  SonoStatus status;
  // Whether none, some or all of the occlusion rays are blocked.
  SonoOcclusionState occlusion_state;
  // The number of occlusion rays that were blocked in the pair's latest trace.
  uint32_t lines_hit;
  // The number of occlusion rays in the pair's latest trace.
  uint32_t lines_cast;
  // The fraction of occlusion rays that are blocked: 0 with line of sight, 1 when fully occluded.
  float occlusion;
  // The amount of diffraction, from the path's detour and angle: 0 with line of sight, 1 if there is no path.
  float obstruction;
  // Transmission through walls on the direct path: 1 with no loss, 0 at the world's `permeation_range_db`.
  float permeation;
  // The total transmission loss on the direct path, clamped to 120.
  float wall_loss_db[SONO_BANDS];
  // The combined linear amplitude of all paths, at most 1. It excludes attenuation over the direct distance, which
  // FMOD applies.
  float gain[SONO_BANDS];
  // The direct distance, in metres.
  float distance;
  // The length of the path, in metres. If there is no path, the direct distance.
  float path_length;
  // The total diffraction angle of the path.
  float bend_degrees;
  // The unit vector from the listener towards the apparent source.
  struct SonoVector3F direction;
  // True if a path through air is known, which may be the direct path.
  bool has_path;
  // Unused.
  uint8_t padding[3];
  // The point at `path_length` along `direction` from the listener, or from its camera if it has one.
  struct SonoVector3D apparent_position;
  // Reflected energy: the mean, over the listener's ray paths, of the energy remaining at the first reflection point
  // from which the emitter is visible.
  float occlusion_energy[SONO_BANDS];
  // Transmitted indirect energy: the mean energy transmitted through walls from reflection points to the emitter.
  float permeation_energy[SONO_BANDS];
  // The voice formula's output for `occlusion_energy` and `permeation_energy`.
  float volume[SONO_BANDS];
  // The linear amplitude that reaches the listener's room by all paths.
  float reverb_send;
  // Reserved. Leave it zero.
  uint32_t reserved[8];
} SonoPropagation;

// One occlusion ray, which starts at `SonoExplanation.listener_position`. The first ray is the direct path.
typedef struct SonoLine {
  // The sample point near the emitter.
  struct SonoVector3D end;
  // The first intersection with geometry, or `end` if there is none.
  struct SonoVector3D stop;
  // The `user_id` of the intersected geometry, or 0.
  uint64_t user_id;
  // True if the ray intersects geometry.
  bool blocked;
  // Unused.
  uint8_t padding[3];
  // Reserved. Leave it zero.
  uint32_t reserved[3];
} SonoLine;

// A geometry instance: a mesh or a primitive with a transform.
typedef struct SonoGeometry {
  uint64_t id;
} SonoGeometry;

// The absorption, scattering and transmission loss of a surface.
typedef struct SonoMaterial {
  uint64_t id;
} SonoMaterial;

// One of `SONO_PRESET_`.
typedef uint32_t SonoPreset;

// One wall on the direct path. A wall of several touching geometry instances reports the one nearest the listener.
typedef struct SonoWall {
  // Where the ray from the listener enters the wall.
  struct SonoVector3D entry;
  // Where the ray leaves the wall. For a thin surface it equals `entry`.
  struct SonoVector3D exit;
  // The geometry instance. Null if it has been destroyed since the last update.
  struct SonoGeometry geometry;
  // The `user_id` from the geometry's def.
  uint64_t user_id;
  // The material of the entry face. Null for the generic material and for a destroyed material.
  struct SonoMaterial material;
  // The material of the exit face, null in the same cases.
  struct SonoMaterial exit_material;
  // The preset whose values equal those of `material`, or `SONO_PRESET_COUNT` if there is none.
  SonoPreset preset;
  // In metres along the ray. For a thin surface, at least the material's nominal thickness.
  float thickness;
  // This wall's transmission loss in each band. `wall_loss_db` is the sum over all walls, clamped to 120.
  float loss_db[SONO_BANDS];
  // True for a thin surface: a face has no opposite face, so the thickness is nominal.
  bool sheet;
  // Unused.
  uint8_t padding[3];
  // Reserved. Leave it zero.
  uint32_t reserved[4];
} SonoWall;

// Caller-owned output arrays for an explanation. Zero-initialise it. An array with a capacity of 0 may be null.
typedef struct SonoExplanationArrays {
  // Receives the occlusion rays.
  struct SonoLine *lines;
  // Receives the walls, in order from the listener.
  struct SonoWall *walls;
  // Receives the path's vertices: the listener, each diffraction point, and the emitter.
  struct SonoVector3D *path;
  // The capacity of `lines`, in elements. `SONO_MAX_LINES` is always sufficient.
  uint32_t line_capacity;
  // The capacity of `walls`, in elements.
  uint32_t wall_capacity;
  // The capacity of `path`, in elements.
  uint32_t path_capacity;
  // Reserved. Leave it zero.
  uint32_t reserved[5];
} SonoExplanationArrays;

// The geometry behind one pair's result. The counts are totals: an array with a smaller capacity receives the first
// elements. All counts are 0 unless the pair's status is Ready.
typedef struct SonoExplanation {
  // The result that `sono_emitter_get_propagation` returns.
  struct SonoPropagation propagation;
  // The start of the direct path: the listener, moved out of any surface that it touches.
  struct SonoVector3D listener_position;
  // The end of the direct path: the emitter, moved out of any surface that it touches.
  struct SonoVector3D emitter_position;
  // The number of occlusion rays.
  uint32_t line_count;
  // The number of walls on the direct path.
  uint32_t wall_count;
  // The number of path vertices: 2 with line of sight, and 0 if there is no path.
  uint32_t path_count;
  // Reserved. Leave it zero.
  uint32_t reserved[9];
} SonoExplanation;

// The axes and units of the positions that the host passes to FMOD.
typedef uint32_t SonoFmodSpace;

// One FMOD C function. `SONO_FMOD_USE_LINKED`, in `sonotrace_fmod.h`, lists all that are used.
typedef struct SonoFmodFunction {
  // The function's full name, such as `FMOD_Studio_System_IsValid`.
  const char *name;
  // The function pointer, cast to this type.
  void (*address)(void);
} SonoFmodFunction;

// The settings of an attached world. `sono_fmod_set_settings` changes them at run time.
typedef struct SonoFmodSettings {
  // Creates an emitter that follows each instance of a 3D event with a Sonotrace parameter, unless the host binds
  // the instance to its own emitter. Default true.
  bool bind_events;
  // Creates a listener for each FMOD listener, while the world has no host-created listener. Default true.
  bool follow_listeners;
  // Sets FMOD's four reverb instances, and each bound event's sends to them. Default false.
  bool drive_reverb;
  // Moves each bound event to its apparent position, so that it is heard from the direction of its path. The commit
  // moves it, so set the frame's 3D attributes first. Default false.
  bool apparent_position;
  // The occlusion of an event that starts while the level is still building, from 0 (neutral) to 1 (silent). The
  // first result replaces it without smoothing. Default 0.
  float pending_occlusion;
  // Reserved. Leave it zero.
  uint32_t reserved[8];
} SonoFmodSettings;

// Describes how a world attaches to the host's FMOD Studio system. Initialise it with `sono_fmod_def()`.
typedef struct SonoFmodDef {
  // Set by `sono_fmod_def()`. Do not change it.
  uint32_t cookie;
  // The axes and units of FMOD's positions.
  SonoFmodSpace space;
  // The host's initialised `FMOD_STUDIO_SYSTEM *`.
  void *studio_system;
  // Selects the host's FMOD Studio library by base name (such as `fmodstudioL`), file name or full path. Required
  // only if the process has loaded more than one. Sonotrace never loads FMOD.
  const char *library_name;
  // FMOD's functions, for a host that links FMOD statically. If null, they are looked up in the loaded library.
  const struct SonoFmodFunction *functions;
  // The number of elements in `functions`.
  uint32_t function_count;
  // Commits do all writes, and the simulation thread never calls FMOD. Required for a system initialised with
  // `FMOD_STUDIO_INIT_SYNCHRONOUS_UPDATE`. Default false.
  bool write_in_commit;
  // The initial settings.
  struct SonoFmodSettings settings;
  // Reserved. Leave it zero.
  uint32_t reserved[8];
} SonoFmodDef;

// Describes a listener. Initialise it with `sono_listener_def()`.
typedef struct SonoListenerDef {
  // Set by `sono_listener_def()`. Do not change it.
  uint32_t cookie;
  // Geometry whose layers share no bit with this mask is ignored. Default: all bits set.
  uint32_t layer_mask;
  // The origin of rays and distances. In a third-person game it is the character's position, not the camera's.
  struct SonoVector3D position;
  // Geometry with this owner, such as the player's body, is ignored. Default 0: no owner.
  uint64_t owner;
  // The reflection rays that the listener casts.
  struct SonoRays rays;
  // Reserved. Leave it zero.
  uint32_t reserved[8];
} SonoListenerDef;

// A value that is written to an FMOD parameter. Each is listed with its default name, its range and its neutral value,
// at which an event plays as authored.
typedef uint32_t SonoFmodOutput;

// The level and direction of outdoor sound. Each value is from 0 to 1.
typedef struct SonoAmbience {
  // False until the rays have been traced, and if there are no reflected-energy or transmission rays. The other
  // fields are then 0, so that outdoor sound is silent in a room that is still loading.
  bool ready;
  // Unused.
  uint8_t padding[3];
  // The mean, over ray paths, of the energy remaining when they escape the world's bounds.
  float occlusion_energy[SONO_BANDS];
  // The mean, over ray paths, of the transmission through walls from the second reflection point to the bounds.
  float permeation_energy[SONO_BANDS];
  // The ambience formula's output for the two energies, as a linear amplitude.
  float volume[SONO_BANDS];
  // High-frequency attenuation: 1 - high-band volume / low-band volume.
  float muffle;
  // The fraction of reflected-energy rays that escape the bounds.
  float outdoor_share;
  // The arrival direction of outdoor sound, in the world's axes. Its length is the strength of that direction.
  struct SonoVector3F direction;
  // Reserved. Leave it zero.
  uint32_t reserved[4];
} SonoAmbience;

// FMOD's twelve reverb properties, with the layout and ranges of `FMOD_REVERB_PROPERTIES`.
typedef struct SonoReverbProperties {
  // Decay time: 100..20000 ms.
  float decay_time;
  // Delay of the early reflections: 0..300 ms.
  float early_delay;
  // Delay of the late reverb after the early reflections: 0..100 ms.
  float late_delay;
  // Reference frequency of `hf_decay_ratio`: 20..20000 Hz.
  float hf_reference;
  // Ratio of high-frequency to mid-frequency decay time: 10..100 %.
  float hf_decay_ratio;
  // Echo density: 0..100 %.
  float diffusion;
  // Modal density: 0..100 %.
  float density;
  // Low-shelf frequency: 20..1000 Hz.
  float low_shelf_frequency;
  // Low-shelf gain: -36..12 dB.
  float low_shelf_gain;
  // Low-pass cutoff frequency: 20..20000 Hz.
  float high_cut;
  // Proportion of late reverb in the mix: 0..100 %.
  float early_late_mix;
  // Wet level: -80..20 dB.
  float wet_level;
} SonoReverbProperties;

// The reverb of the space around a listener or an emitter.
typedef struct SonoReverb {
  // False until the rays have been traced, and if there are no reverb rays. The reverb is then silent.
  bool ready;
  // Unused.
  uint8_t padding[3];
  // The endpoint's reverb group. Group 0 is the first listener's room, and includes every emitter that casts no
  // reverb rays.
  uint32_t group;
  // The time to decay by 60 dB (RT60), including air absorption: 0.1..20 s.
  float decay_seconds[SONO_BANDS];
  // The delay from the direct sound to the first reflections.
  float early_delay_seconds;
  // The delay from the first reflections to the late reverb.
  float late_delay_seconds;
  // The mid-band energy that remains in the space after three bounces: -80..0 dB.
  float wet_db;
  // The fraction of reverb rays that escape the bounds within eight bounces.
  float outdoor_share;
  // This reverb as FMOD reverb properties.
  struct SonoReverbProperties fmod;
  // Reserved. Leave it zero.
  uint32_t reserved[4];
} SonoReverb;

// Selects the FMOD parameter that an output is written to. Initialise it with `sono_fmod_mapping(output)`.
//
// The output is clamped to `from_min..from_max` and mapped linearly to `to_min..to_max`. Both default to the output's
// range.
typedef struct SonoFmodMapping {
  // Set by `sono_fmod_mapping()`. Do not change it.
  uint32_t cookie;
  // If false, the output is not written.
  bool enabled;
  // Maps `from_min` to `to_max` and `from_max` to `to_min`.
  bool invert;
  // Replaces `to_min` and `to_max` with the parameter's authored range.
  bool fit_parameter;
  // The parameter's name, case-insensitive, or null for the default name. It is copied. An event that has no
  // parameter with a name given here is logged once.
  const char *name;
  // The lower bound of the input range.
  float from_min;
  // The upper bound of the input range. It must be greater than `from_min`.
  float from_max;
  // The parameter's value at `from_min`.
  float to_min;
  // The parameter's value at `from_max`.
  float to_max;
  // Reserved. Leave it zero.
  uint32_t reserved[4];
} SonoFmodMapping;

// One of `SONO_SHAPE_`. Primitives are centred on their origin.
typedef uint32_t SonoShape;

// A triangle mesh or a heightfield, which any number of geometry instances can share.
typedef struct SonoMesh {
  uint64_t id;
} SonoMesh;

// A rotation. It need not be normalised.
typedef struct SonoQuaternion {
  // The X component.
  float x;
  // The Y component.
  float y;
  // The Z component.
  float z;
  // The scalar part.
  float w;
} SonoQuaternion;

// Applies scale, then rotation, then translation. A negative scale mirrors, and a zero scale flattens.
typedef struct SonoTransform {
  // The translation, in the world's units.
  struct SonoVector3D position;
  // The rotation about the origin.
  struct SonoQuaternion rotation;
  // The scale along each local axis.
  struct SonoVector3F scale;
  // Reserved. Leave it zero.
  uint32_t reserved;
} SonoTransform;

// Describes a geometry instance. Initialise it with `sono_geometry_def()`.
typedef struct SonoGeometryDef {
  // Set by `sono_geometry_def()`. Do not change it.
  uint32_t cookie;
  // Default `SONO_SHAPE_MESH`.
  SonoShape shape;
  // The mesh or heightfield, for `SONO_SHAPE_MESH`.
  struct SonoMesh mesh;
  // Overrides the mesh's materials. If neither is set, the generic material is used.
  struct SonoMaterial material;
  // The local-to-world transform. Default identity.
  struct SonoTransform transform;
  // Emitters and listeners with the same owner ignore this instance. Default 0: no owner.
  uint64_t owner;
  // A host-defined value that identifies this instance in explanations.
  uint64_t user_id;
  // The full edge lengths of a box. Default 1.
  struct SonoVector3F size;
  // The radius of a sphere or a capsule. Default 0.5.
  float radius;
  // The total length of a capsule, including its caps. Default 2.
  float height;
  // The instance affects a pair only if this shares a bit with both endpoints' `layer_mask`. Default 1.
  uint32_t layers;
  // A disabled instance is ignored. Default true.
  bool enabled;
  // Treats every face as a thin surface with its material's nominal thickness, regardless of winding.
  bool sheets;
  // Marks debris. If it is under 1 m across, it affects only direct sound, and not diffraction or reflections.
  bool loose;
  // Unused.
  uint8_t padding;
  // Reserved. Leave it zero.
  uint32_t reserved[9];
} SonoGeometryDef;

// An affine transform, which may include shear, as four columns.
typedef struct SonoMatrix {
  // The transformed X axis.
  struct SonoVector3D x_axis;
  // The transformed Y axis.
  struct SonoVector3D y_axis;
  // The transformed Z axis.
  struct SonoVector3D z_axis;
  // The translation.
  struct SonoVector3D position;
} SonoMatrix;

// Describes a material. Initialise it with `sono_material_def()` or `sono_material_preset()`.
typedef struct SonoMaterialDef {
  // Set by `sono_material_def()`. Do not change it.
  uint32_t cookie;
  // The fraction of energy absorbed at each reflection, from 0 to 1.
  float absorption[SONO_BANDS];
  // The transmission loss of a wall of `thickness`, from 0 to 200. Doubling the thickness adds about 6 dB.
  float loss_db[SONO_BANDS];
  // The fraction of reflected energy that is diffuse, from 0 to 1.
  float scattering;
  // The nominal thickness, in metres. It is also the thickness of a face that has no opposite face.
  float thickness;
  // Reserved. Leave it zero.
  uint32_t reserved[7];
} SonoMaterialDef;

// One of `SONO_NAME_MATCH_`.
typedef uint32_t SonoNameMatchKind;

// The result of `sono_material_match_name()`.
typedef struct SonoNameMatch {
  // Whether the name denotes a preset, excluded geometry or neither.
  SonoNameMatchKind kind;
  // `SONO_PRESET_GENERIC` unless `kind` is `SONO_NAME_MATCH_PRESET`.
  SonoPreset preset;
} SonoNameMatch;

// Describes a triangle mesh. Initialise it with `sono_mesh_def()`. The arrays are copied. The mesh need not be welded
// or watertight, and degenerate triangles are ignored.
typedef struct SonoMeshDef {
  // Set by `sono_mesh_def()`. Do not change it.
  uint32_t cookie;
  // The number of vertices.
  uint32_t vertex_count;
  // The vertices. Each starts with its position, as three floats.
  const void *vertices;
  // Three vertex indices for each triangle.
  const void *indices;
  // For each triangle, an index into `materials`. If null, every triangle uses index 0.
  const uint16_t *triangle_materials;
  // The material table. May be null. A null handle in it selects the generic material.
  const struct SonoMaterial *materials;
  // The number of elements in `indices`.
  uint32_t index_count;
  // The number of elements in `materials`.
  uint32_t material_count;
  // The distance between consecutive vertices, in bytes. Default 12.
  uint32_t vertex_stride;
  // The size of an index, in bytes: 2 or 4. Default 4.
  uint32_t index_size;
  // Reverses the outward normal, which is (b − a) × (c − a) by default.
  bool flip_winding;
  // Unused.
  uint8_t padding[3];
  // Reserved. Leave it zero.
  uint32_t reserved[9];
} SonoMeshDef;

// Describes a heightfield. Initialise it with `sono_heightfield_def()`. The arrays are copied. The first sample is
// above the origin, the column index increases along X, and the row index along the other horizontal axis. Each cell
// is split along the diagonal from its first corner to its last.
typedef struct SonoHeightfieldDef {
  // Set by `sono_heightfield_def()`. Do not change it.
  uint32_t cookie;
  // The number of elements in `materials`.
  uint32_t material_count;
  // `columns` × `rows` heights along the world's up axis, in row-major order.
  const float *heights;
  // For each of the (`columns` − 1) × (`rows` − 1) cells, an index into `materials` or `SONO_HOLE`. May be null.
  const uint8_t *cells;
  // The material table. May be null.
  const struct SonoMaterial *materials;
  // The number of samples in a row. At least 2.
  uint32_t columns;
  // The number of samples in a column. At least 2.
  uint32_t rows;
  // The distance between columns, in the world's units. Default 1.
  float column_spacing;
  // The distance between rows, in the world's units. Default 1.
  float row_spacing;
  // A multiplier for `heights`. Default 1.
  float height_scale;
  // Reserved. Leave it zero.
  uint32_t reserved[9];
} SonoHeightfieldDef;

// One of `SONO_FORMULA_*`: how reflected and transmitted energy are mapped to a volume.
typedef uint32_t SonoFormulaKind;

// A piecewise-linear curve, constant before its first point and after its last.
typedef struct SonoCurve {
  // The number of points, from 1 to `SONO_CURVE_POINTS`.
  uint32_t count;
  // Each point's input energy: 0..1, in increasing order.
  float energy[SONO_CURVE_POINTS];
  // Each point's output volume: 0..1.
  float volume[SONO_CURVE_POINTS];
} SonoCurve;

// Maps two energies to a volume. Each array has `SONO_BANDS` elements, and `volume` holds the default formula's output
// on entry. It is called on a background thread, never concurrently, and must not call this library. A volume outside
// 0..1 is clamped, NaN is replaced by the default, and both cases are logged.
typedef void (*SonoFormulaCallback)(void *user_data,
                                    const float *occlusion_energy,
                                    const float *permeation_energy,
                                    float *volume);

// Describes a volume curve: the voice formula or the ambience formula. Initialise it with `sono_formula_def()`.
typedef struct SonoFormulaDef {
  // Set by `sono_formula_def()`. Do not change it.
  uint32_t cookie;
  // Selects which of the other fields are used.
  SonoFormulaKind kind;
  // The curve for reflected energy, for `SONO_FORMULA_CURVES`.
  struct SonoCurve occlusion_curve;
  // The curve for transmitted indirect energy, for `SONO_FORMULA_CURVES`.
  struct SonoCurve permeation_curve;
  // The function, for `SONO_FORMULA_CALLBACK`.
  SonoFormulaCallback callback;
  // Passed to `callback`.
  void *user_data;
  // Reserved. Leave it zero.
  uint32_t reserved[4];
} SonoFormulaDef;

// A cluster of emitters with similar reverbs, which can share one reverb instance.
typedef struct SonoReverbGroup {
  // The listener's reverb for group 0, and otherwise the mean of the members' reverbs. Not `ready` in an unused
  // group.
  struct SonoReverb reverb;
  // The number of members that cast reverb rays.
  uint32_t emitter_count;
  // Reserved. Leave it zero.
  uint32_t reserved[4];
} SonoReverbGroup;

// The energy that one endpoint's rays measure at one target. Each value is from 0 to 1.
typedef struct SonoEnergy {
  // False until the rays have been traced, and for an endpoint that is not one of their targets.
  bool ready;
  // Unused.
  uint8_t padding[3];
  // Reflected energy: the mean, over ray paths, of the energy remaining at the first reflection point from which the
  // target is visible.
  float occlusion_energy[SONO_BANDS];
  // Transmitted indirect energy: the mean, over reflection points, of the transmission through walls to the target.
  float permeation_energy[SONO_BANDS];
  // The voice formula's output for the two energies, as a linear amplitude.
  float volume[SONO_BANDS];
  // Reserved. Leave it zero.
  uint32_t reserved[4];
} SonoEnergy;

// The size of a listener's or an emitter's cached ray paths.
typedef struct SonoTrailStats {
  // The number of ray paths, which is the largest ray count.
  uint32_t trail_count;
  // The total number of reflection points.
  uint32_t bounce_count;
  // The number of reflection points that cast shadow rays to targets.
  uint32_t occlusion_bounce_count;
  // The number of reflection points that cast transmission rays.
  uint32_t permeation_bounce_count;
  // The memory used by the ray paths and their results.
  uint64_t bytes;
  // Reserved. Leave it zero.
  uint32_t reserved[4];
} SonoTrailStats;

// Caller-owned output arrays for visualisation points. Each has `capacity` tightly packed elements. All except
// `points` may be null.
typedef struct SonoVisualisationArrays {
  // The reflection points, in the world's units and axes.
  struct SonoVector3F *points;
  // The unit surface normal at each point, on the side of the incident ray.
  struct SonoVector3F *normals;
  // The mid-band energy that arrives at each point: 0..1.
  float *energy;
  // The propagation time to each point.
  float *delay_seconds;
  // The capacity of each array, in elements.
  uint32_t capacity;
  // Reserved. Leave it zero.
  uint32_t reserved[3];
} SonoVisualisationArrays;

// The latest complete set of visualisation points, sorted by bounce index.
//
// Each pointer is the start of the caller's array if there is one, and otherwise of a library-owned array, or null if
// there is no array. A library-owned array is valid until the next call that gets this visualisation, or until its
// endpoint is destroyed.
typedef struct SonoVisualisation {
  // The number of points in the set.
  uint32_t count;
  // The index of the set's first point in each array.
  uint32_t offset;
  // 0 before the first set, and increased by 2 for each set. It is odd while a buffer with capacity for only one set
  // is being written.
  uint64_t sequence;
  // The number of points that exceeded the capacity of the caller's arrays.
  uint32_t dropped;
  // Unused.
  uint32_t padding;
  // The reflection points.
  const struct SonoVector3F *points;
  // The unit surface normals.
  const struct SonoVector3F *normals;
  // The mid-band energies.
  const float *energy;
  // The propagation times.
  const float *delay_seconds;
  // Reserved. Leave it zero.
  uint32_t reserved[4];
} SonoVisualisation;

// One of `SONO_UP_`.
typedef uint32_t SonoUp;

// The host's axes and units, which positions, directions and geometry use. Lengths in settings, materials and scalar
// results are always in metres, so that the defaults are the same for every host.
typedef struct SonoSpace {
  // 1 for metres, 100 for centimetres.
  double units_per_metre;
  // The up axis.
  SonoUp up;
  // True for right-handed axes.
  bool right_handed;
  // Reserved. Leave it zero.
  uint8_t reserved[3];
} SonoSpace;

// One of `SONO_SPACE_`.
typedef uint32_t SonoSpacePreset;

// One of `SONO_PRIORITY_`.
typedef uint32_t SonoPriority;

// A world's reflection settings.
typedef struct SonoTrailSettings {
  // The spacing of the lattice of ray origins, in metres. Each origin is within half of this distance of its
  // endpoint along each axis, and a ray path is retraced only when its origin changes. With 0, rays start at the
  // endpoint and are all retraced after any movement. Default: 1.
  float spacing;
  // The number of reverb groups, from 1 to `SONO_MAX_REVERB_GROUPS`. Default: 4, the number of FMOD reverb
  // instances.
  uint32_t reverb_group_count;
  // Weights transmitted indirect energy by the energy remaining at each reflection point. Default: false.
  bool permeation_includes_bounce_loss;
  // If true, a ray escapes outdoors when it leaves the bounds. If false, it escapes when it hits nothing. Default:
  // false.
  bool has_bounds;
  // Unused.
  uint8_t padding[6];
  // One corner of the world's bounds, in the world's units and axes.
  struct SonoVector3D bounds_min;
  // The opposite corner of the world's bounds.
  struct SonoVector3D bounds_max;
  // Reserved. Leave it zero.
  uint32_t reserved[8];
} SonoTrailSettings;

// Describes a world. Initialise it with `sono_world_def()`. `sono_world_set_def` can change every field later, except
// `space` and the three thread fields.
typedef struct SonoWorldDef {
  // Set by `sono_world_def()`. Do not change it.
  uint32_t cookie;
  // The total number of simulation threads. Default 1.
  uint32_t threads;
  // The host's axes and units. Default `SONO_SPACE_UNITY`.
  struct SonoSpace space;
  // A bit mask of processors, to which the threads are pinned round-robin. Default 0: no pinning.
  uint64_t thread_affinity;
  // The priority of the simulation threads. Default Normal.
  SonoPriority thread_priority;
  // The soft time budget of one update. Remaining work continues in the next update. 0 is unlimited. Default 2.
  float budget_ms;
  // The time in which a result covers 95% of a step change. 0 disables smoothing. Default 0.15.
  float smoothing_seconds;
  // A multiplier for air absorption. 0 disables it. Default 1: standard air.
  float air_absorption;
  // A multiplier for the transmission and diffraction losses, in decibels, in `gain`. Default 1: physical values.
  float loss_scale;
  // The mid-band transmission loss at which `permeation` is 0. Default 80.
  float permeation_range_db;
  // A single move longer than this, in metres, is treated as a teleport. 0 disables the detection. Default 10.
  float teleport_distance;
  // The radius of the path search, in metres. A more distant sound diffracts over the top of its occluders. Default
  // 60.
  float path_range;
  // The minimum aperture width, in metres. No path passes through a narrower opening. Default 0.02.
  float smallest_opening;
  // Unused.
  uint32_t padding;
  // The reflection settings.
  struct SonoTrailSettings trails;
  // Reserved. Leave it zero.
  uint32_t reserved[14];
} SonoWorldDef;

// The cost of one stage in the latest update.
typedef struct SonoStageStats {
  // The time that the stage took.
  float milliseconds;
  // The number of rays that the stage cast.
  uint32_t rays;
} SonoStageStats;

// A world's object counts and simulation cost.
typedef struct SonoStats {
  // The number of rays cast since the world was created.
  uint64_t rays_cast;
  // The number of updates since the world was created. An empty commit to an idle world causes no update.
  uint64_t updates;
  // The number of triangles in all meshes. Each mesh counts once, regardless of its number of instances.
  uint64_t triangles;
  // The number of those triangles that are committed but not yet built.
  uint64_t triangles_building;
  // The wall-clock duration of the latest update, from receiving the commit to publishing the results.
  float update_ms;
  // The longest time for which the budget has delayed a direct-sound result, measured by the commits' `dt`.
  float oldest_result_seconds;
  // Applying the commit to the scene.
  struct SonoStageStats apply;
  // Occlusion and transmission loss.
  struct SonoStageStats direct;
  // Diffraction paths. With more than one thread, this time can overlap that of `trails`.
  struct SonoStageStats paths;
  // Reflections: energy, ambience, reverb and visualisation.
  struct SonoStageStats trails;
  // Smoothing, publishing and writing to FMOD.
  struct SonoStageStats publish;
  // The number of materials.
  uint32_t materials;
  // The number of meshes and heightfields.
  uint32_t meshes;
  // The number of geometry instances.
  uint32_t geometries;
  // The number of listeners.
  uint32_t listeners;
  // The number of emitters.
  uint32_t emitters;
  // The number of pairs whose direct sound was traced in the latest update.
  uint32_t pairs_traced;
  // The number of pairs that were due but were deferred by the budget.
  uint32_t pairs_waiting;
  // True while committed geometry is not yet in the scene. New listeners and emitters stay Pending until it is.
  bool building;
  // True if the world is idle: nothing is left to trace or smooth, and the threads sleep until the next change.
  bool at_rest;
  // Unused.
  uint8_t padding[2];
  // The memory used by the path searches, as of the latest completed search.
  uint64_t path_memory_bytes;
  // Reserved. Leave it zero.
  uint32_t reserved[14];
} SonoStats;

// One entry of a world's log.
typedef struct SonoLogEntry {
  // The type of the entry.
  SonoLogKind kind;
  // Reserved. Leave it zero.
  uint32_t reserved[7];
  // Null-terminated UTF-8.
  char message[SONO_LOG_MESSAGE_SIZE];
} SonoLogEntry;

// 1 ray.
#define SONO_QUALITY_LOW 0

// 4 rays.
#define SONO_QUALITY_MEDIUM 1

// 8 rays.
#define SONO_QUALITY_HIGH 2

// 16 rays.
#define SONO_QUALITY_ULTRA 3

// `Occlusion`, on events: 0..1, neutral at 0.
#define SONO_FMOD_OCCLUSION 0

// `Obstruction`, on events: 0..1, neutral at 0.
#define SONO_FMOD_OBSTRUCTION 1

// `Permeation`, on events: 0..1, neutral at 1.
#define SONO_FMOD_PERMEATION 2

// `Energy`, on events: the mid band of `SonoPropagation.volume`, 0..1, neutral at 1.
#define SONO_FMOD_ENERGY 3

// `GainLow`, on events: -80..0 dB, neutral at 0.
#define SONO_FMOD_GAIN_LOW 4

// `GainMid`, on events: -80..0 dB, neutral at 0.
#define SONO_FMOD_GAIN_MID 5

// `GainHigh`, on events: -80..0 dB, neutral at 0.
#define SONO_FMOD_GAIN_HIGH 6

// `ReverbSend`, on events: the level that reaches the listener's room by all paths, -80..0 dB, neutral at 0.
#define SONO_FMOD_REVERB_SEND 7

// `AmbienceVolume`, global: the low band of `SonoAmbience.volume`, 0..1, neutral at 1.
#define SONO_FMOD_AMBIENCE_VOLUME 8

// `AmbienceMuffle`, global: 1 - high band / low band, 0..1, neutral at 0.
#define SONO_FMOD_AMBIENCE_MUFFLE 9

// `Outdoors`, global: the fraction of reflection rays that escape the world, 0..1, neutral at 1.
#define SONO_FMOD_OUTDOORS 10

// `ReverbDecay`, global: the mid-band decay time, 0.1..20 s, neutral at 0.1.
#define SONO_FMOD_REVERB_DECAY 11

// `ReverbWet`, global: -80..0 dB, neutral at -80.
#define SONO_FMOD_REVERB_WET 12

// `SONO_FMOD_SPACE_METRES` for a world in Unreal's axes and units, because FMOD for Unreal converts positions.
// Otherwise `SONO_FMOD_SPACE_WORLD`.
#define SONO_FMOD_SPACE_AUTO 0

// The world's axes and units: FMOD receives the same coordinates as Sonotrace.
#define SONO_FMOD_SPACE_WORLD 1

// FMOD's default axes and units, regardless of the world's: metres, X right, Y up and Z forward.
#define SONO_FMOD_SPACE_METRES 2

// Uses `mesh`.
#define SONO_SHAPE_MESH 0

// Uses `size`.
#define SONO_SHAPE_BOX 1

// Uses `radius`.
#define SONO_SHAPE_SPHERE 2

// Uses `radius` and `height`. Its axis is the world's up axis.
#define SONO_SHAPE_CAPSULE 3

// A lightweight wall in a furnished room. Geometry with no material uses it.
#define SONO_PRESET_GENERIC 0

// Concrete, with a nominal thickness of 0.2 m.
#define SONO_PRESET_CONCRETE 1

// Brick, with a nominal thickness of 0.11 m.
#define SONO_PRESET_BRICK 2

// Stone, with a nominal thickness of 0.3 m.
#define SONO_PRESET_STONE 3

// Marble, with a nominal thickness of 0.1 m.
#define SONO_PRESET_MARBLE 4

// Tile, with a nominal thickness of 0.1 m.
#define SONO_PRESET_TILE 5

// Plaster, with a nominal thickness of 0.1 m.
#define SONO_PRESET_PLASTER 6

// Plasterboard, with a nominal thickness of 0.1 m.
#define SONO_PRESET_PLASTERBOARD 7

// Wood, with a nominal thickness of 0.016 m.
#define SONO_PRESET_WOOD 8

// Plywood, with a nominal thickness of 0.006 m.
#define SONO_PRESET_PLYWOOD 9

// Door, with a nominal thickness of 0.04 m.
#define SONO_PRESET_DOOR 10

// Glass, with a nominal thickness of 0.003 m.
#define SONO_PRESET_GLASS 11

// Steel, with a nominal thickness of 0.001 m.
#define SONO_PRESET_STEEL 12

// Carpet, with a nominal thickness of 0.01 m.
#define SONO_PRESET_CARPET 13

// Cloth, with a nominal thickness of 0.002 m.
#define SONO_PRESET_CLOTH 14

// Upholstery, with a nominal thickness of 0.1 m.
#define SONO_PRESET_UPHOLSTERY 15

// Acoustic panel, with a nominal thickness of 0.05 m.
#define SONO_PRESET_ACOUSTIC_PANEL 16

// Soil, with a nominal thickness of 0.5 m.
#define SONO_PRESET_SOIL 17

// Grass, with a nominal thickness of 0.5 m.
#define SONO_PRESET_GRASS 18

// Snow, with a nominal thickness of 0.3 m.
#define SONO_PRESET_SNOW 19

// Water, with a nominal thickness of 0.1 m.
#define SONO_PRESET_WATER 20

// Foliage, with a nominal thickness of 1.0 m.
#define SONO_PRESET_FOLIAGE 21

// The name contains no material keyword. Use your default material.
#define SONO_NAME_MATCH_NONE 0

// The name denotes `preset`.
#define SONO_NAME_MATCH_PRESET 1

// The name denotes a decal or a sky box, which has no acoustic effect. Do not create geometry for it.
#define SONO_NAME_MATCH_EXCLUDED 2

// `sqrt(min(1, occlusion + permeation))`. The voice formula's output is also at least the pair's `gain`.
#define SONO_FORMULA_DEFAULT 0

// `min(1, occlusion_curve(occlusion) + permeation_curve(permeation))`, in each band.
#define SONO_FORMULA_CURVES 1

// A function that the host provides.
#define SONO_FORMULA_CALLBACK 2

// +Y is up.
#define SONO_UP_Y 0

// +Z is up.
#define SONO_UP_Z 1

// Metres, Y up, left-handed. It is the default, and also FMOD's default.
#define SONO_SPACE_UNITY 0

// Centimetres, Z up, left-handed.
#define SONO_SPACE_UNREAL 1

// Metres, Y up, right-handed: glTF, Godot and most OBJ files.
#define SONO_SPACE_GLTF 2

// Metres, Z up, right-handed.
#define SONO_SPACE_BLENDER 3

// The priority of the thread that creates the world, or the system's default.
#define SONO_PRIORITY_NORMAL 0

// Lower than normal priority.
#define SONO_PRIORITY_LOW 1

// Higher than normal priority. Some systems require a privilege for it, and a failure is logged.
#define SONO_PRIORITY_HIGH 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Returns the UTF-8 message of this thread's latest failed call, which names the argument and the cause. It is never
// null, and is empty before the first failure. This thread's next failure overwrites it.
const char *sono_last_error(void);

// Records the world to a file for `sono replay` and `sono view`: its current state, then each commit's changes and
// published results. `path` is UTF-8. An existing capture at `path` is replaced, and any other non-empty file is
// rejected. This call opens the file, and a dedicated thread does the writing. If a write fails or the write queue
// overflows, the capture stops and logs a `SONO_LOG_ERROR`. The frames already written stay readable, and the
// simulation continues.
SonoResult sono_world_start_capture(struct SonoWorld world,
                                    const char *path);

// Ends the capture, if there is one, and blocks until its file is written. Destroying the world does the same.
// `SONO_ERROR_SYSTEM` means that the capture had stopped early.
SonoResult sono_world_stop_capture(struct SonoWorld world);

// Returns the default emitter def: at the origin, with no rays of its own.
struct SonoEmitterDef sono_emitter_def(void);

// Creates an emitter. Its results are Pending until an update has traced it.
SonoResult sono_emitter_create(struct SonoWorld world,
                               const struct SonoEmitterDef *def,
                               struct SonoEmitter *out);

// Moves the emitter.
SonoResult sono_emitter_set_position(struct SonoEmitter emitter, struct SonoVector3D position);

// Moves `count` emitters. If any handle or position is invalid, no emitter moves.
SonoResult sono_emitter_set_positions(struct SonoWorld world,
                                      const struct SonoEmitter *emitters,
                                      const struct SonoVector3D *positions,
                                      uint32_t count);

// Moves the emitter. Its next results are not smoothed.
SonoResult sono_emitter_teleport(struct SonoEmitter emitter, struct SonoVector3D position);

// Returns the settings that were last set.
SonoResult sono_emitter_get_settings(struct SonoEmitter emitter, struct SonoEmitterSettings *out);

// Replaces the emitter's settings.
SonoResult sono_emitter_set_settings(struct SonoEmitter emitter, const struct SonoEmitterSettings *settings);

// Returns the pair's latest published result. It never blocks.
SonoResult sono_emitter_get_propagation(struct SonoEmitter emitter,
                                        struct SonoListener listener,
                                        struct SonoPropagation *out);

// Traces the pair on the calling thread, as binding an FMOD event does, for a sound that starts in this frame. It
// uses the staged positions and the latest published scene. The result is Pending while the level is being built.
SonoResult sono_emitter_trace(struct SonoEmitter emitter,
                              struct SonoListener listener,
                              struct SonoPropagation *out);

// Removes the emitter and invalidates its handle.
SonoResult sono_emitter_destroy(struct SonoEmitter emitter);

// Explains the pair's result, for gizmos and debug views, and changes no result. The occlusion rays and walls are
// traced on the calling thread, from the staged positions and against the latest published scene. The path and the
// result are the published ones. If `arrays` is null, it returns only the summary and the counts.
SonoResult sono_emitter_explain(struct SonoEmitter emitter,
                                struct SonoListener listener,
                                const struct SonoExplanationArrays *arrays,
                                struct SonoExplanation *out);

// Returns the default def: FMOD is found among the loaded libraries, events are bound automatically, and listeners
// follow FMOD's.
struct SonoFmodDef sono_fmod_def(void);

// Attaches the world to the host's FMOD Studio system. Each `sono_world_commit`, which must precede FMOD's update,
// then follows FMOD's listeners and binds new events, and the simulation thread writes their parameters. Several
// worlds can attach to one system. Call `sono_fmod_detach` before releasing the system.
SonoResult sono_fmod_attach(struct SonoWorld world,
                            const struct SonoFmodDef *def);

// Resets every parameter that the world wrote to its neutral value, and destroys the automatically created emitters
// and listeners. It waits for a running write pass, and FMOD is not called after it returns. It does nothing if the
// world is not attached.
SonoResult sono_fmod_detach(struct SonoWorld world);

// Follows listeners and binds new events as a commit does, without submitting changes. A host that starts events
// between its commit and FMOD's update calls it just before that update.
SonoResult sono_fmod_update(struct SonoWorld world);

// Makes this the primary world of its Studio system: the one that binds new events and writes the global parameters
// and the reverb. By default that is the first world to attach.
SonoResult sono_fmod_make_audible(struct SonoWorld world);

// Gets an attached world's settings.
SonoResult sono_fmod_get_settings(struct SonoWorld world, struct SonoFmodSettings *out);

// Replaces an attached world's settings, from its next commit.
SonoResult sono_fmod_set_settings(struct SonoWorld world, const struct SonoFmodSettings *settings);

// Binds an `FMOD_STUDIO_EVENTINSTANCE *` to the emitter, replacing its binding in any world. It traces on the calling
// thread and writes the values before it returns, so call it before starting the instance. An emitter can have many
// instances, and each binding ends with its instance. Binding the same pair again traces and writes again.
SonoResult sono_emitter_bind_event(struct SonoEmitter emitter,
                                   void *event_instance);

// Resets the instance to neutral values and unbinds it, after which it can be bound automatically. It succeeds if the
// instance is not bound to the emitter.
SonoResult sono_emitter_unbind_event(struct SonoEmitter emitter,
                                     void *event_instance);

// Gets the emitter of this world to which the instance is bound, or a null handle. An automatically created emitter
// accepts settings like any other, and is destroyed when its instance ends.
SonoResult sono_fmod_find_emitter(struct SonoWorld world,
                                  void *event_instance,
                                  struct SonoEmitter *out);

// Lists the bound instances and their emitters, in unspecified order. Each array has `capacity` elements, which may be
// 0. `out` receives the total count.
SonoResult sono_fmod_get_events(struct SonoWorld world,
                                void **event_instances,
                                struct SonoEmitter *emitters,
                                uint32_t capacity,
                                uint32_t *out);

// Sets the def of the emitters that are created for events from now on. Its position is ignored.
SonoResult sono_fmod_set_emitter_def(struct SonoWorld world, const struct SonoEmitterDef *def);

// Sets the def of the listeners that are created for FMOD's listeners from now on. Its position is ignored.
SonoResult sono_fmod_set_listener_def(struct SonoWorld world, const struct SonoListenerDef *def);

// Gets the listener that follows FMOD's listener `index`, from 0 to 7, or a null handle.
SonoResult sono_fmod_get_listener(struct SonoWorld world, uint32_t index, struct SonoListener *out);

// Makes a host-created listener follow FMOD's listener `index`, from 0 to 7. -1 stops following. Rays start at FMOD's
// attenuation position, and its panning position is the camera.
SonoResult sono_listener_follow_fmod(struct SonoListener listener,
                                     int32_t index);

// Selects the listener whose ambience and reverb are written to FMOD. A null handle selects the first listener.
SonoResult sono_fmod_set_global_listener(struct SonoWorld world,
                                         struct SonoListener listener);

// Returns an output's default parameter name, or null for an unknown output.
const char *sono_fmod_output_name(SonoFmodOutput output);

// Computes the parameter values for these results with the default mappings, for display or for a host that writes
// them itself. It does not require FMOD. `out` receives `SONO_FMOD_OUTPUT_COUNT` values, in the order of
// `SonoFmodOutput`. The outputs of a null result are neutral.
SonoResult sono_fmod_output_values(const struct SonoPropagation *propagation,
                                   const struct SonoAmbience *ambience,
                                   const struct SonoReverb *reverb,
                                   float *out);

// Returns an output's default mapping. An unknown output gives a mapping that is rejected.
struct SonoFmodMapping sono_fmod_mapping(SonoFmodOutput output);

// Sets an output's mapping for the whole world, from its next commit or bind. The world need not be attached. Null
// restores the default.
SonoResult sono_fmod_set_mapping(struct SonoWorld world,
                                 SonoFmodOutput output,
                                 const struct SonoFmodMapping *mapping);

// Sets an event output's mapping for one emitter's events. Null restores the world's mapping.
SonoResult sono_emitter_set_fmod_mapping(struct SonoEmitter emitter,
                                         SonoFmodOutput output,
                                         const struct SonoFmodMapping *mapping);

// Returns the default geometry def: an enabled mesh instance with the identity transform.
struct SonoGeometryDef sono_geometry_def(void);

// Creates an instance of a mesh or of a primitive.
SonoResult sono_geometry_create(struct SonoWorld world,
                                const struct SonoGeometryDef *def,
                                struct SonoGeometry *out);

// Sets the instance's transform. No mesh is rebuilt, and an unchanged transform causes no update.
SonoResult sono_geometry_set_transform(struct SonoGeometry geometry, const struct SonoTransform *transform);

// Sets the transforms of `count` instances. If any handle or transform is invalid, no instance changes.
SonoResult sono_geometry_set_transforms(struct SonoWorld world,
                                        const struct SonoGeometry *geometries,
                                        const struct SonoTransform *transforms,
                                        uint32_t count);

// Replaces the transform with any affine transform, such as the sheared one of a rotated child of a scaled parent.
SonoResult sono_geometry_set_matrix(struct SonoGeometry geometry,
                                    const struct SonoMatrix *matrix);

// Adds the instance to the scene or removes it. The handle stays valid.
SonoResult sono_geometry_set_enabled(struct SonoGeometry geometry, bool enabled);

// Overrides the materials of the instance's mesh. A null `material` removes the override.
SonoResult sono_geometry_set_material(struct SonoGeometry geometry, struct SonoMaterial material);

// Changes the def's `layers`.
SonoResult sono_geometry_set_layers(struct SonoGeometry geometry, uint32_t layers);

// Changes the def's `owner`.
SonoResult sono_geometry_set_owner(struct SonoGeometry geometry, uint64_t owner);

// Invalidates the handle. The instance stays in the scene until those that the same commit adds are in it.
SonoResult sono_geometry_destroy(struct SonoGeometry geometry);

// Returns the default listener def: at the origin, with rays for reflected energy, ambience and reverb.
struct SonoListenerDef sono_listener_def(void);

// Creates a listener. It has a result for every emitter.
SonoResult sono_listener_create(struct SonoWorld world,
                                const struct SonoListenerDef *def,
                                struct SonoListener *out);

// Moves the listener.
SonoResult sono_listener_set_position(struct SonoListener listener, struct SonoVector3D position);

// Moves the listener. Its next results are not smoothed.
SonoResult sono_listener_teleport(struct SonoListener listener, struct SonoVector3D position);

// Sets the origin of apparent positions, for a third-person camera. Null selects the listener's own position.
SonoResult sono_listener_set_camera(struct SonoListener listener, const struct SonoVector3D *camera);

// Changes the def's `layer_mask` and `owner`.
SonoResult sono_listener_set_filter(struct SonoListener listener, uint32_t layer_mask, uint64_t owner);

// Returns the results of `count` emitters, all from the same update.
SonoResult sono_listener_get_propagations(struct SonoListener listener,
                                          const struct SonoEmitter *emitters,
                                          struct SonoPropagation *out,
                                          uint32_t count);

// Removes the listener and invalidates its handle.
SonoResult sono_listener_destroy(struct SonoListener listener);

// Returns the def of the generic material.
struct SonoMaterialDef sono_material_def(void);

// Returns the def of a preset. An unknown `preset` gives a def that is rejected.
struct SonoMaterialDef sono_material_preset(SonoPreset preset);

// Returns a preset's lower-case name, such as "acoustic_panel", or null for an unknown `preset`. The string is
// static.
const char *sono_material_preset_name(SonoPreset preset);

// Creates a material.
SonoResult sono_material_create(struct SonoWorld world,
                                const struct SonoMaterialDef *def,
                                struct SonoMaterial *out);

// Returns the def that was last set.
SonoResult sono_material_get_def(struct SonoMaterial material, struct SonoMaterialDef *out);

// Changes the material for every mesh and geometry instance that uses it.
SonoResult sono_material_set_def(struct SonoMaterial material, const struct SonoMaterialDef *def);

// Meshes and geometry instances that use the material keep its properties.
SonoResult sono_material_destroy(struct SonoMaterial material);

// Finds the preset that an asset's UTF-8 `name` denotes: "M_WaterTank_Steel" is steel, and "M_Decal_Crack" is
// excluded. It needs no world. `docs/geometry.md` gives the rule.
SonoResult sono_material_match_name(const char *name, struct SonoNameMatch *out);

// Returns the default mesh def: no triangles, packed vertices and 32-bit indices.
struct SonoMeshDef sono_mesh_def(void);

// Creates a triangle mesh from a copy of the arrays, which can be freed on return. Its BVH is built in the
// background after the next commit. Geometry instances can use the mesh immediately.
SonoResult sono_mesh_create(struct SonoWorld world, const struct SonoMeshDef *def, struct SonoMesh *out);

// Returns the default heightfield def: no samples, and a spacing and height scale of 1.
struct SonoHeightfieldDef sono_heightfield_def(void);

// Creates a mesh that is stored as a grid, at under 8 bytes per sample. Its normals point up.
SonoResult sono_heightfield_create(struct SonoWorld world,
                                   const struct SonoHeightfieldDef *def,
                                   struct SonoMesh *out);

// Returns whether the mesh is built, so that its instances take effect in the next update. `SonoStats` has the progress
// of all meshes.
SonoResult sono_mesh_is_built(struct SonoMesh mesh,
                              bool *out);

// Geometry instances that use the mesh keep it.
SonoResult sono_mesh_destroy(struct SonoMesh mesh);

// Copies the vertices of the pair's shortest path as last published, from the listener to the emitter inclusive.
// `count` receives the path's vertex count: 2 with line of sight, and 0 if there is no path. At most `capacity`
// vertices are written. `points` may be null if `capacity` is 0.
SonoResult sono_emitter_get_path(struct SonoEmitter emitter,
                                 struct SonoListener listener,
                                 struct SonoVector3D *points,
                                 uint32_t capacity,
                                 uint32_t *count);

// Returns the def of the default formula. Each of its curves is linear from 0 to 1.
struct SonoFormulaDef sono_formula_def(void);

// Sets the formula that maps a pair's two energies to its `volume`. A callback that this replaces is not called
// after it returns, so it waits for any calls in progress.
SonoResult sono_world_set_voice_formula(struct SonoWorld world,
                                        const struct SonoFormulaDef *def);

// As `sono_world_set_voice_formula`, for the ambience's `volume`.
SonoResult sono_world_set_ambience_formula(struct SonoWorld world, const struct SonoFormulaDef *def);

// Returns a cluster of similar reverbs. `index` must be less than the world's `trails.reverb_group_count`.
SonoResult sono_world_get_reverb_group(struct SonoWorld world, uint32_t index, struct SonoReverbGroup *out);

// Returns the unsmoothed energy that the emitter's own rays measure at `listener`. The energy that the listener's
// rays measure is in the pair's `SonoPropagation`.
SonoResult sono_emitter_get_energy(struct SonoEmitter emitter,
                                   struct SonoListener listener,
                                   struct SonoEnergy *out);

// Replaces all ray counts. The previous results remain until the new rays are traced.
SonoResult sono_emitter_set_rays(struct SonoEmitter emitter, const struct SonoRays *rays);

// Returns the ray counts that were last set.
SonoResult sono_emitter_get_rays(struct SonoEmitter emitter, struct SonoRays *out);

// Restricts the listeners for which the emitter's rays measure energy. With a `count` of 0, a null pointer selects
// all listeners, including those created later, and any other pointer selects none.
SonoResult sono_emitter_set_destinations(struct SonoEmitter emitter,
                                         const struct SonoListener *listeners,
                                         uint32_t count);

// Returns how much outdoor sound reaches the emitter, from its own occlusion and permeation rays.
SonoResult sono_emitter_get_ambience(struct SonoEmitter emitter, struct SonoAmbience *out);

// Returns the reverb at the emitter, from its own reverb rays.
SonoResult sono_emitter_get_reverb(struct SonoEmitter emitter, struct SonoReverb *out);

// Returns the size of the emitter's ray path cache.
SonoResult sono_emitter_get_trail_stats(struct SonoEmitter emitter, struct SonoTrailStats *out);

// Makes the simulation thread write each point cloud to `points`, which it never reads. The buffer must stay valid
// until it is replaced, it is unregistered with null, or its owner is destroyed. It is not accessed after that call
// returns.
//
// With a `capacity` of at least 2 × rays × bounces, it is double-buffered: the point cloud that you last got is not
// overwritten until you get the next. With less, get the visualisation again after reading: the read was consistent
// if `sequence` is even and unchanged.
SonoResult sono_emitter_set_visualisation_buffer(struct SonoEmitter emitter,
                                                 struct SonoVector3F *points,
                                                 uint32_t capacity);

// As `sono_emitter_set_visualisation_buffer`, with arrays for normals, energy and delay as well as points.
SonoResult sono_emitter_set_visualisation_arrays(struct SonoEmitter emitter,
                                                 const struct SonoVisualisationArrays *arrays);

// Locates the latest complete point cloud, and releases the one that the previous call returned.
SonoResult sono_emitter_get_visualisation(struct SonoEmitter emitter, struct SonoVisualisation *out);

// Copies the latest point cloud into `arrays`, on the calling thread.
SonoResult sono_emitter_copy_visualisation(struct SonoEmitter emitter,
                                           const struct SonoVisualisationArrays *arrays,
                                           struct SonoVisualisation *out);

// Replaces all ray counts. The previous results remain until the new rays are traced.
SonoResult sono_listener_set_rays(struct SonoListener listener, const struct SonoRays *rays);

// Returns the ray counts that were last set.
SonoResult sono_listener_get_rays(struct SonoListener listener, struct SonoRays *out);

// Restricts the emitters for which the listener's rays measure energy. With a `count` of 0, a null pointer selects
// all emitters, including those created later, and any other pointer selects none.
SonoResult sono_listener_set_destinations(struct SonoListener listener,
                                          const struct SonoEmitter *emitters,
                                          uint32_t count);

// Returns how much outdoor sound reaches the listener, from its own occlusion and permeation rays.
SonoResult sono_listener_get_ambience(struct SonoListener listener, struct SonoAmbience *out);

// Returns the reverb at the listener, from its own reverb rays.
SonoResult sono_listener_get_reverb(struct SonoListener listener, struct SonoReverb *out);

// Returns the size of the listener's ray path cache.
SonoResult sono_listener_get_trail_stats(struct SonoListener listener, struct SonoTrailStats *out);

// As `sono_emitter_set_visualisation_buffer`.
SonoResult sono_listener_set_visualisation_buffer(struct SonoListener listener,
                                                  struct SonoVector3F *points,
                                                  uint32_t capacity);

// As `sono_emitter_set_visualisation_arrays`.
SonoResult sono_listener_set_visualisation_arrays(struct SonoListener listener,
                                                  const struct SonoVisualisationArrays *arrays);

// As `sono_emitter_get_visualisation`.
SonoResult sono_listener_get_visualisation(struct SonoListener listener, struct SonoVisualisation *out);

// As `sono_emitter_copy_visualisation`.
SonoResult sono_listener_copy_visualisation(struct SonoListener listener,
                                            const struct SonoVisualisationArrays *arrays,
                                            struct SonoVisualisation *out);

// Returns the `SONO_ABI_VERSION` that the library was built with.
uint32_t sono_abi_version(void);

// Returns the axes and units of a common host. An unknown `preset` gives a space that is rejected.
struct SonoSpace sono_space_preset(SonoSpacePreset preset);

// Returns the default world def: metres, Y up, one tracing thread and a budget of 2 ms.
struct SonoWorldDef sono_world_def(void);

// Creates an empty world and starts its threads.
SonoResult sono_world_create(const struct SonoWorldDef *def, struct SonoWorld *out);

// Joins the world's threads and frees all its objects. After it returns, no buffer is written and no callback is
// called, so the library can be unloaded.
SonoResult sono_world_destroy(struct SonoWorld world);

// Returns the settings that were last set.
SonoResult sono_world_get_def(struct SonoWorld world, struct SonoWorldDef *out);

// Changes the settings. Start from `sono_world_get_def`: `space` and the three thread fields must be unchanged.
SonoResult sono_world_set_def(struct SonoWorld world,
                              const struct SonoWorldDef *def);

// Submits all staged changes to the simulation thread, atomically. Call it once per frame, with the frame's duration
// `dt` in seconds. It never blocks: commits that the thread has not started are merged.
SonoResult sono_world_commit(struct SonoWorld world,
                             float dt);

// Blocks until the results of the latest commit are published. It is for tests and tools, not for games.
SonoResult sono_world_wait(struct SonoWorld world, uint32_t timeout_ms);

// Commits, then blocks until all geometry is built and every result has converged to that of a new world in the same
// state, regardless of budget, intervals, tolerances and smoothing. It is for loading screens and tests.
SonoResult sono_world_settle(struct SonoWorld world,
                             uint32_t timeout_ms);

// Returns the world's object counts and the cost of its latest update.
SonoResult sono_world_get_stats(struct SonoWorld world, struct SonoStats *out);

// Removes and returns the oldest log entry, or returns one of kind `SONO_LOG_NONE`. The log keeps the latest 1,024.
SonoResult sono_world_poll_log(struct SonoWorld world,
                               struct SonoLogEntry *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SONOTRACE_H */
