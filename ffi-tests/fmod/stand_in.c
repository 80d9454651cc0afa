/* One translation unit, so that any compiler builds the stand-in from one file name. See stand_in.h. */
#define STAND_IN_BUILD
#define _POSIX_C_SOURCE 200809L
#include "stand_in.h"

#include "stand_in/objects.h"

#include "stand_in/banks.h"
#include "stand_in/instances.h"
#include "stand_in/systems.h"

#include "stand_in/controls.h"
