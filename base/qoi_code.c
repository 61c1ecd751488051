/* The distribution's QOI encoder, compiled in so that the library links libc alone. */
#define QOI_IMPLEMENTATION
#define QOI_NO_STDIO

#include <stddef.h>

#ifndef __clang_analyzer__
#include <qoi.h>
#endif
