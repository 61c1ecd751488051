// The GLSL files of this folder, embedded by embed.py.
#pragma once

struct shader_file {
    const char *name;
    const char *source;
};

// Ends with a NULL name.
extern const struct shader_file shader_table[];
