// The shader programs.
#pragma once

#include <GLES3/gl3.h>

enum program_id {
    PROGRAM_SHADOW,
    PROGRAM_LIT,
    PROGRAM_BALLOON,
    PROGRAM_SEA,
    PROGRAM_SKY,
    PROGRAM_STARS,
    PROGRAM_MOON,
    PROGRAM_GLOW,
    PROGRAM_BEAM,
    PROGRAM_HAZE,
    PROGRAM_POST,
    PROGRAM_COUNT,
};

// Where every program looks for its inputs.
enum {
    PROGRAM_FRAME_BINDING = 0,
    PROGRAM_IMAGE_UNIT = 0,
    PROGRAM_SHADOW_UNIT = 1,
};

struct program {
    GLuint name;
    // -1 where a program has no use for the uniform.
    GLint model_location;
    GLint tint_location;
};

// Exits with the driver's log if a shader is rejected.
void programs_create(struct program programs[PROGRAM_COUNT], unsigned fixes);
void programs_destroy(const struct program programs[PROGRAM_COUNT]);
