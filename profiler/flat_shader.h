/* The app's programs again, with a fragment shader that does nothing. Call inside a guard. */
#pragma once

#include "base/id_map.h"
#include "gl/driver.h"

/* A zeroed set is empty. */
struct flat_shaders {
    struct id_map by_program;
};

/*
 * Makes the current program's flat twin current, with the same uniforms, and gives the program to
 * use again afterwards. False if there can be no twin, and nothing has changed.
 */
bool flat_shaders_use(struct flat_shaders *shaders, GLuint *app_program);

void flat_shaders_finish(struct flat_shaders *shaders);
