/* From a linker's symbol to the name that a programmer knows. */
#pragma once

#include "base/text.h"

/*
 * Adds the qualified name, without parameters, hashes or a compiler's suffixes. Returns whether the
 * symbol was one of C++ or Rust.
 */
bool demangle(const char *symbol, struct text *name);
