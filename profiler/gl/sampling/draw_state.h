/* Telling when a draw's units may have changed, though its shaders have not. */
#pragma once

#include <stdint.h>

/*
 * An id for the current textures' kinds and for the state that decides a pixel's cost, or 0 if GL
 * cannot be asked. It leaves out what an app may change in every frame, such as a texture's name or
 * exact size.
 */
uint32_t draw_state_id(void);
