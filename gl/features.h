/* What a context can do, decided by its version and extensions, never by a function's address. */
#pragma once

#include "gl/driver.h"

enum gl_feature {
    GL_FEATURE_BASELINE,
    GL_FEATURE_ES3,
    GL_FEATURE_ES31,
    GL_FEATURE_ANISOTROPY,
    GL_FEATURE_BGRA,
    GL_FEATURE_BORDER_COLOR,
    GL_FEATURE_BOUNDING_BOX,
    GL_FEATURE_BUFFER_STORAGE,
    GL_FEATURE_CLIP_CONTROL,
    GL_FEATURE_CLIP_DISTANCE,
    GL_FEATURE_COPY_IMAGE,
    GL_FEATURE_CUBE_ARRAY,
    GL_FEATURE_DEBUG,
    GL_FEATURE_DEPTH_CLAMP,
    GL_FEATURE_DESKTOP,
    GL_FEATURE_DESKTOP3,
    GL_FEATURE_DRAW_BUFFERS,
    GL_FEATURE_EXTERNAL_TEXTURE,
    GL_FEATURE_FEEDBACK_OBJECTS,
    GL_FEATURE_FETCH_CONTROL,
    GL_FEATURE_FIXED_FUNCTION,
    GL_FEATURE_FLIP_Y,
    GL_FEATURE_GEOMETRY,
    GL_FEATURE_IMPLICIT_RESOLVE,
    GL_FEATURE_INDEXED_BLEND,
    GL_FEATURE_INDIRECT_COUNT,
    GL_FEATURE_INSTANCED_ARRAYS,
    GL_FEATURE_MAP_BUFFER,
    GL_FEATURE_MEMORY_BARRIER,
    GL_FEATURE_MULTISAMPLE,
    GL_FEATURE_MULTISAMPLE_ARRAY,
    GL_FEATURE_MULTIVIEW,
    GL_FEATURE_OCCLUSION,
    GL_FEATURE_OFFSET_CLAMP,
    GL_FEATURE_PIXEL_BUFFER,
    GL_FEATURE_PIXEL_LOCAL_STORAGE,
    GL_FEATURE_QUERY_BUFFER,
    GL_FEATURE_READ_FRAMEBUFFER,
    GL_FEATURE_RECTANGLE,
    GL_FEATURE_REVERSE_ROWS,
    GL_FEATURE_SAMPLE_SHADING,
    GL_FEATURE_SAMPLERS,
    GL_FEATURE_SHADER_STORES,
    GL_FEATURE_SPIRV,
    GL_FEATURE_SRGB_CONTROL,
    GL_FEATURE_SRGB_DECODE,
    GL_FEATURE_STATISTICS,
    GL_FEATURE_TESSELLATION,
    GL_FEATURE_TEXTURE_3D,
    GL_FEATURE_TEXTURE_BUFFER,
    GL_FEATURE_TIMER,
    GL_FEATURE_UNPACK_ROWS,
    GL_FEATURE_VERTEX_ARRAY,
    GL_FEATURE_VIEWPORT_ARRAY,
    GL_FEATURE_COUNT,
};

struct gl_features {
    bool is_es;
    int version; /* 32 for 3.2 */
    bool has[GL_FEATURE_COUNT];
    char suffix[GL_FEATURE_COUNT][8]; /* of the functions, where an extension gives the feature */
};

void gl_features_parse(struct gl_features *features, const char *version, const char *extensions);

/* Reads the current context, and raises no error in it. */
void gl_features_detect(struct gl_features *features);

/* The core function `id`, or its variant from the extension that gives `feature`. */
gl_function gl_features_function(const struct gl_features *features, enum gl_feature feature,
                                 enum gl_id id);
