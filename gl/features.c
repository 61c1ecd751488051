#include "gl/features.h"

#include "base/array.h"
#include "base/text.h"
#include "gl/names.h"

#include <string.h>

enum {
    NEVER = 1000
};

static const struct requirement {
    int es_version;
    int desktop_version;
    const char *extensions[4];
} requirements[GL_FEATURE_COUNT] = {
    [GL_FEATURE_BASELINE] = {20, 20},
    [GL_FEATURE_ES3] = {30, 30, {"GL_ARB_ES3_compatibility"}},
    [GL_FEATURE_ES31] = {31, 43, {"GL_ARB_ES3_1_compatibility"}},
    [GL_FEATURE_ANISOTROPY] = {NEVER, 46, {"GL_EXT_texture_filter_anisotropic"}},
    [GL_FEATURE_BGRA] = {NEVER, 12, {"GL_EXT_texture_format_BGRA8888"}},
    [GL_FEATURE_BORDER_COLOR] = {32,
                                 13,
                                 {"GL_OES_texture_border_clamp", "GL_EXT_texture_border_clamp"}},
    [GL_FEATURE_BOUNDING_BOX] = {32, NEVER},
    [GL_FEATURE_BUFFER_STORAGE] = {NEVER, 44, {"GL_EXT_buffer_storage", "GL_ARB_buffer_storage"}},
    [GL_FEATURE_CLIP_CONTROL] = {NEVER, 45, {"GL_EXT_clip_control", "GL_ARB_clip_control"}},
    [GL_FEATURE_CLIP_DISTANCE] = {NEVER, 10, {"GL_EXT_clip_cull_distance"}},
    [GL_FEATURE_COPY_IMAGE] = {32,
                               43,
                               {"GL_OES_copy_image", "GL_EXT_copy_image", "GL_ARB_copy_image"}},
    [GL_FEATURE_CUBE_ARRAY] = {32,
                               40,
                               {"GL_OES_texture_cube_map_array", "GL_EXT_texture_cube_map_array",
                                "GL_ARB_texture_cube_map_array"}},
    [GL_FEATURE_DEBUG] = {32, 43, {"GL_KHR_debug"}},
    [GL_FEATURE_DEPTH_CLAMP] = {NEVER, 32, {"GL_EXT_depth_clamp", "GL_ARB_depth_clamp"}},
    [GL_FEATURE_DESKTOP] = {NEVER, 10},
    [GL_FEATURE_DESKTOP3] = {NEVER, 30},
    [GL_FEATURE_DRAW_BUFFERS] = {30, 20, {"GL_EXT_draw_buffers"}},
    [GL_FEATURE_EXTERNAL_TEXTURE] = {NEVER, NEVER, {"GL_OES_EGL_image_external"}},
    [GL_FEATURE_FEEDBACK_OBJECTS] = {30, 40, {"GL_ARB_transform_feedback2"}},
    [GL_FEATURE_FETCH_CONTROL] = {NEVER, NEVER, {"GL_QCOM_shader_framebuffer_fetch_noncoherent"}},
    [GL_FEATURE_FIXED_FUNCTION] = {NEVER, NEVER, {"GL_ARB_compatibility"}},
    [GL_FEATURE_FLIP_Y] = {NEVER, NEVER, {"GL_MESA_framebuffer_flip_y"}},
    [GL_FEATURE_GEOMETRY] = {32, 32, {"GL_OES_geometry_shader", "GL_EXT_geometry_shader"}},
    [GL_FEATURE_IMPLICIT_RESOLVE] = {NEVER,
                                     NEVER,
                                     {"GL_EXT_multisampled_render_to_texture",
                                      "GL_IMG_multisampled_render_to_texture"}},
    [GL_FEATURE_INDEXED_BLEND] = {32,
                                  40,
                                  {"GL_OES_draw_buffers_indexed", "GL_EXT_draw_buffers_indexed",
                                   "GL_ARB_draw_buffers_blend"}},
    [GL_FEATURE_INSTANCED_ARRAYS] = {30,
                                     33,
                                     {"GL_EXT_instanced_arrays", "GL_ANGLE_instanced_arrays",
                                      "GL_NV_instanced_arrays", "GL_ARB_instanced_arrays"}},
    [GL_FEATURE_MAP_BUFFER] = {30, 15, {"GL_OES_mapbuffer"}},
    [GL_FEATURE_INDIRECT_COUNT] = {NEVER, 46, {"GL_ARB_indirect_parameters"}},
    [GL_FEATURE_QUERY_BUFFER] = {NEVER, 44, {"GL_ARB_query_buffer_object"}},
    [GL_FEATURE_MEMORY_BARRIER] = {31, 42, {"GL_ARB_shader_image_load_store"}},
    [GL_FEATURE_MULTISAMPLE] = {31, 32, {"GL_ARB_texture_multisample"}},
    [GL_FEATURE_MULTISAMPLE_ARRAY] =
        {32, 32, {"GL_OES_texture_storage_multisample_2d_array", "GL_ARB_texture_multisample"}},
    [GL_FEATURE_MULTIVIEW] = {NEVER, NEVER, {"GL_OVR_multiview", "GL_OVR_multiview2"}},
    [GL_FEATURE_OCCLUSION] = {30, 15, {"GL_EXT_occlusion_query_boolean"}},
    [GL_FEATURE_OFFSET_CLAMP] = {NEVER,
                                 46,
                                 {"GL_ARB_polygon_offset_clamp", "GL_EXT_polygon_offset_clamp"}},
    [GL_FEATURE_PIXEL_BUFFER] = {30, 21, {"GL_NV_pixel_buffer_object"}},
    [GL_FEATURE_PIXEL_LOCAL_STORAGE] = {NEVER, NEVER, {"GL_EXT_shader_pixel_local_storage"}},
    [GL_FEATURE_READ_FRAMEBUFFER] = {30,
                                     30,
                                     {"GL_ARB_framebuffer_object", "GL_NV_framebuffer_blit",
                                      "GL_ANGLE_framebuffer_blit"}},
    [GL_FEATURE_REVERSE_ROWS] = {NEVER, NEVER, {"GL_ANGLE_pack_reverse_row_order"}},
    [GL_FEATURE_RECTANGLE] = {NEVER, 31, {"GL_ARB_texture_rectangle"}},
    [GL_FEATURE_SAMPLE_SHADING] = {32, 40, {"GL_OES_sample_shading", "GL_ARB_sample_shading"}},
    [GL_FEATURE_SAMPLERS] = {30, 33, {"GL_ARB_sampler_objects"}},
    [GL_FEATURE_SHADER_STORES] = {31,
                                  42,
                                  {"GL_ARB_shader_image_load_store",
                                   "GL_ARB_shader_atomic_counters",
                                   "GL_ARB_shader_storage_buffer_object",
                                   "GL_EXT_shader_image_load_store"}},
    [GL_FEATURE_SPIRV] = {NEVER, 46, {"GL_ARB_gl_spirv"}},
    [GL_FEATURE_STATISTICS] = {NEVER, 46, {"GL_ARB_pipeline_statistics_query"}},
    [GL_FEATURE_SRGB_CONTROL] = {NEVER, NEVER, {"GL_EXT_sRGB_write_control"}},
    [GL_FEATURE_SRGB_DECODE] = {NEVER, NEVER, {"GL_EXT_texture_sRGB_decode"}},
    [GL_FEATURE_TESSELLATION] = {32,
                                 40,
                                 {"GL_OES_tessellation_shader", "GL_EXT_tessellation_shader",
                                  "GL_ARB_tessellation_shader"}},
    [GL_FEATURE_TEXTURE_3D] = {30, 12, {"GL_OES_texture_3D"}},
    [GL_FEATURE_TEXTURE_BUFFER] = {32, 31, {"GL_OES_texture_buffer", "GL_EXT_texture_buffer"}},
    [GL_FEATURE_TIMER] = {NEVER, 33, {"GL_EXT_disjoint_timer_query", "GL_ARB_timer_query"}},
    [GL_FEATURE_UNPACK_ROWS] = {30, 11, {"GL_EXT_unpack_subimage"}},
    [GL_FEATURE_VERTEX_ARRAY] = {30,
                                 30,
                                 {"GL_OES_vertex_array_object", "GL_ARB_vertex_array_object"}},
    [GL_FEATURE_VIEWPORT_ARRAY] = {NEVER, 41, {"GL_ARB_viewport_array", "GL_OES_viewport_array"}},
};

static void parse_version(struct gl_features *features, const char *version) {
    const char *digits = version + strcspn(version, "0123456789");
    features->is_es = text_starts_with(version, "OpenGL ES");
    if (strlen(digits) >= 3) {
        features->version = (digits[0] - '0') * 10 + (digits[2] - '0');
    }
}

void gl_features_parse(struct gl_features *features, const char *version, const char *extensions) {
    *features = (struct gl_features){0};
    parse_version(features, version);
    for (size_t i = 0; i < GL_FEATURE_COUNT; i++) {
        const struct requirement *needs = &requirements[i];
        int core_version = features->is_es ? needs->es_version : needs->desktop_version;
        features->has[i] = features->version >= core_version;
        for (size_t e = 0; !features->has[i] && e < COUNT_OF(needs->extensions); e++) {
            const char *name = needs->extensions[e];
            if (name && text_has_word(extensions, name)) {
                const char *vendor = name + strlen("GL_");
                features->has[i] = true;
                /* On desktop GL, the functions of a KHR extension have no suffix. */
                bool has_suffix = features->is_es || !text_starts_with(vendor, "KHR");
                memcpy(features->suffix[i], vendor, has_suffix ? strcspn(vendor, "_") : 0);
            }
        }
    }
}

/* A forward-compatible context has dropped it, and so has a core profile. */
static bool keeps_fixed_function(const struct gl_features *features) {
    if (gl_get_integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) {
        return false;
    }
    if (features->version >= 32) {
        /* NVIDIA sets neither bit for a context that was made the old way. */
        return !(gl_get_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT);
    }
    return features->version == 30 || features->has[GL_FEATURE_FIXED_FUNCTION];
}

void gl_features_detect(struct gl_features *features) {
    const char *version = (const char *)gl_GetString(GL_VERSION);
    gl_features_parse(features, version ? version : "", "");
    if (!version) {
        return;
    }
    if (features->is_es || features->version < 30) {
        gl_features_parse(features, version, (const char *)gl_GetString(GL_EXTENSIONS));
        features->has[GL_FEATURE_FIXED_FUNCTION] = !features->is_es;
        return;
    }
    /* Core profiles have no single extension string. */
    struct text extensions = {0};
    for (GLint i = gl_get_integer(GL_NUM_EXTENSIONS) - 1; i >= 0; i--) {
        text_append(&extensions, "%s ", (const char *)gl_GetStringi(GL_EXTENSIONS, (GLuint)i));
    }
    gl_features_parse(features, version, text_string(&extensions));
    text_finish(&extensions);
    features->has[GL_FEATURE_FIXED_FUNCTION] = keeps_fixed_function(features);
}

gl_function gl_features_function(const struct gl_features *features, enum gl_feature feature,
                                 enum gl_id id) {
    if (features->suffix[feature][0]) {
        char name[sizeof gl_commands[0].name + sizeof features->suffix[0]];
        text_format(name, sizeof name, "%s%s", gl_commands[id].name, features->suffix[feature]);
        gl_command_find(name, &id);
    }
    return gl_driver_function(id);
}
