#include "profiler/gl/replay/call_kinds.h"

#include "base/real_time.h"
#include "frame_debugger/gl/calls.h"
#include "gl/formats.h"
#include "gl/names.h"
#include "gl/unpack.h"

#include <stdlib.h>
#include <string.h>

static bool has_any(const char *name, const char *const *words) {
    while (*words && !strstr(name, *words)) {
        words++;
    }
    return *words != NULL;
}

static enum call_kind kind_of_command(enum gl_id id) {
    static const char *const scissors[] = {"Scissor", "PushAttrib", "PopAttrib", "CallList", NULL};
    if (gl_command_moves_data(id)) {
        return CALL_TRANSFER;
    }
    return has_any(gl_commands[id].name, scissors) ? CALL_SCISSOR : CALL_PLAIN;
}

static bool switches_scissor(const struct frame_call *call) {
    const char *name = call_name(call);
    double capability = 0;
    if (text_starts_with(name, "glEnable") || text_starts_with(name, "glDisable")) {
        call_numbers(call, &capability, 1);
    }
    return capability == GL_SCISSOR_TEST;
}

enum call_kind call_kind_of(const struct frame_call *call) {
    static uint8_t kinds[GL_ID_COUNT]; /* under the session's lock */
    if (call->command == GL_ID_COUNT) {
        return call->is_upload ? CALL_TRANSFER : CALL_SCISSOR;
    }
    if (!call->replay) {
        bool is_read = call->command == GL_ID_ReadPixels || call->command == GL_ID_ReadnPixels;
        return is_read && !call->error ? CALL_READ_BACK : CALL_PLAIN;
    }
    if (!kinds[call->command]) {
        kinds[call->command] = (uint8_t)kind_of_command(call->command);
    }
    return switches_scissor(call) ? CALL_SCISSOR : kinds[call->command];
}

static struct gl_unpack_layout pack_layout(void) {
    struct gl_unpack_layout layout = {
        .alignment = gl_get_integer(GL_PACK_ALIGNMENT),
        .row_length = gl_get_integer(GL_PACK_ROW_LENGTH),
        .skip_rows = gl_get_integer(GL_PACK_SKIP_ROWS),
        .skip_pixels = gl_get_integer(GL_PACK_SKIP_PIXELS),
    };
    /* GLES 2 has the last three only by an extension. */
    gl_guard_failed();
    return layout;
}

double call_time_read_back(const struct frame_call *call) {
    enum {
        X,
        Y,
        WIDTH,
        HEIGHT,
        FORMAT,
        TYPE,
        ARGUMENT_COUNT,
    };
    double numbers[ARGUMENT_COUNT] = {0};
    call_numbers(call, numbers, ARGUMENT_COUNT);
    GLsizei width = (GLsizei)numbers[WIDTH];
    GLsizei height = (GLsizei)numbers[HEIGHT];
    GLenum format = (GLenum)numbers[FORMAT];
    GLenum type = (GLenum)numbers[TYPE];
    struct gl_unpack_layout layout = pack_layout();
    size_t pixel_bytes = gl_pixel_bytes(format, type);
    int64_t size = pixel_bytes ? gl_unpack_bytes(&layout, pixel_bytes, width, height, 0) : 0;
    void *pixels = size > 0 && (uint64_t)size <= SIZE_MAX ? malloc((size_t)size) : NULL;
    if (!pixels) {
        return 0;
    }
    /* Or the read would be charged for the page faults. */
    explicit_bzero(pixels, (size_t)size);
    gl_Finish();
    int64_t began_ns = real_time_ns();
    gl_ReadPixels((GLint)numbers[X], (GLint)numbers[Y], width, height, format, type, pixels);
    double ms = ns_to_ms(real_time_ns() - began_ns);
    free(pixels);
    return ms * (1 + call->repeats);
}
