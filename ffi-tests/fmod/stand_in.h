/* A stand-in for FMOD Studio: the functions of fmod_api.h, behaving as real FMOD was measured to, and
 * the controls below. Build it as one shared library, under a name that FMOD could have:
 *
 *   cc -shared -fPIC -pthread ffi-tests/fmod/stand_in.c -o libfmodstudio.so
 *   x86_64-w64-mingw32-gcc -shared ffi-tests/fmod/stand_in.c -o fmodstudio.dll
 *
 * What would crash real FMOD aborts the process with a message: any call during or after
 * System_Release, and a call from a second thread to a system with FMOD_SYNCHRONOUS_UPDATE.
 *
 * A bank is text, in a file or a string, with one statement a line:
 *
 *   event PATH 3d|2d MAX_DISTANCE
 *   param NAME MIN MAX INITIAL [FLAGS [SEEK_PER_SECOND]]     of the event above
 *   global NAME MIN MAX INITIAL
 *   standard                                                 all of Sonotrace's event parameters
 */
#ifndef SONO_TEST_STAND_IN_H
#define SONO_TEST_STAND_IN_H

#include "fmod_api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An initialised system with one bank: Sonotrace's global parameters, `event:/Sound` (3D, heard to 100,
 * every event parameter), `event:/Plain` (3D, no parameters) and `event:/Music` (2D, every parameter). */
FMOD_EXPORT void *stand_in_create_system(void);
FMOD_EXPORT void *stand_in_load_bank(void *system, const char *text);
/* A new instance at a position in FMOD's axes, not yet started. */
FMOD_EXPORT void *stand_in_create_instance(void *system, const char *path, float x, float y, float z);
/* Creates, starts and releases an instance, as the engines' PlayOneShot does. It plays until stopped. */
FMOD_EXPORT void *stand_in_play_one_shot(void *system, const char *path, float x, float y, float z);
FMOD_EXPORT void stand_in_move_instance(void *instance, float x, float y, float z);
FMOD_EXPORT void stand_in_move_listener(void *system, int index, float x, float y, float z);
FMOD_EXPORT void stand_in_set_virtual(void *instance, int is_virtual);

/* The value last set on an instance's parameter or, given a system, on a global one. NaN if there is none. */
FMOD_EXPORT float stand_in_value(void *instance_or_system, const char *name);
/* What the first sample heard: the value, after seek speed, in the update that last started the instance. */
FMOD_EXPORT float stand_in_first_heard(void *instance, const char *name);
/* Calls that set parameters: of an instance or, given a system, of all its instances and globals. */
FMOD_EXPORT int stand_in_writes(void *instance_or_system);
/* The share of a system's writes that came from a thread other than the one that created it. */
FMOD_EXPORT int stand_in_background_writes(void *system);
/* Calls that read one parameter description of an event. */
FMOD_EXPORT int stand_in_lookups(void *system);
/* Calls of any FMOD function, in the whole process. */
FMOD_EXPORT int64_t stand_in_calls(void);
/* Calls that failed, in the whole process. Each would fire the host's error callback. */
FMOD_EXPORT int64_t stand_in_errors(void);

/* While on, a parameter write from a thread other than the system's creator blocks. */
FMOD_EXPORT void stand_in_hold_background_writes(int on);
/* How many writes are blocked now. */
FMOD_EXPORT int stand_in_held_writes(void);
/* While on, calls after System_Release fail as they do in real FMOD, and do not abort. */
FMOD_EXPORT void stand_in_allow_calls_after_release(int on);

#ifdef __cplusplus
}
#endif
#endif
