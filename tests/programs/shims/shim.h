/* A shim is preloaded below vhud, and stands for a driver that behaves in some other way. */
#pragma once

#include <dlfcn.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
