/* On iOS FMOD is linked statically, so there is no library in which to look its functions up. */
#include "sonotrace_fmod.h"

/* Only their addresses are taken, and FMOD for Unity has no C header to give their types. */
#define DECLARE(function) void function(void);
SONO_FMOD_FOR_EACH_FUNCTION(DECLARE)

void sono_unity_use_linked_fmod(SonoFmodDef *def);

void sono_unity_use_linked_fmod(SonoFmodDef *def) { SONO_FMOD_USE_LINKED(*def); }
