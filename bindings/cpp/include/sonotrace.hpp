// Sonotrace for C++17: header-only, with no exceptions or RTTI. MIT OR Apache-2.0.
//
// Each method is one call of sonotrace.h, which documents it: emitter.set_position() is sono_emitter_set_position().
// `Emitter` owns what it names and can only be moved. `EmitterRef` has the same methods and owns nothing.
#pragma once

#include "sonotrace/world.hpp"
