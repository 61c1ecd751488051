/* Checksums of what an app can see. */
#pragma once

#include <stddef.h>
#include <stdint.h>

uint32_t observe_bytes(uint32_t sum, const void *bytes, size_t size);

/* Of the framebuffer that is bound. */
uint32_t observe_pixels(int width, int height);

/* Of the context's state. Leaves no error pending. TEST_PRINT_STATE has it list the values. */
uint32_t observe_state(void);

int observe_integer(unsigned name);

/* The framebuffer that is bound, as a PPM file. */
void observe_save_pixels(const char *path, int width, int height);
