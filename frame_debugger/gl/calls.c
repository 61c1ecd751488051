#include "frame_debugger/gl/calls.h"

#include "base/number.h"
#include "frame_debugger/gl/parameters.h"
#include "gl/formats.h"
#include "gl/names.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_LISTED = 16
};

const char *call_name(const struct frame_call *call) {
    return call->command < GL_ID_COUNT ? gl_commands[call->command].name : NULL;
}

static const char *name_in_group(int group, GLenum value) {
    for (size_t i = 0; group >= 0 && i < call_name_count; i++) {
        if (call_names[i].group == group && call_names[i].value == value) {
            return call_names[i].name;
        }
    }
    return NULL;
}

static bool takes_an_enum(GLenum setting) {
    static const GLenum ranges[][2] = {
        {GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_T},
        {GL_TEXTURE_WRAP_R, GL_TEXTURE_WRAP_R},
        {GL_DEPTH_TEXTURE_MODE, GL_TEXTURE_COMPARE_FUNC},
        {GL_TEXTURE_SWIZZLE_R, GL_TEXTURE_SWIZZLE_RGBA},
        {GL_TEXTURE_ENV_MODE, GL_TEXTURE_ENV_MODE},
        {GL_COMBINE_RGB, GL_COMBINE_ALPHA},
        {GL_SOURCE0_RGB, GL_OPERAND2_ALPHA},
        {GL_TEXTURE_GEN_MODE, GL_TEXTURE_GEN_MODE},
        {GL_FOG_MODE, GL_FOG_MODE},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (setting >= ranges[i][0] && setting <= ranges[i][1]) {
            return true;
        }
    }
    return false;
}

static void add_bits(char *text, size_t size, int group, GLbitfield bits) {
    const char *whole = name_in_group(group, bits);
    const char *separator = "";
    for (GLbitfield bit = 1; bit && !whole; bit <<= 1) {
        const char *name = bits & bit ? name_in_group(group, bit) : NULL;
        if (name) {
            text_format_more(text, size, "%s%s", separator, name);
            separator = " | ";
            bits &= ~bit;
        }
    }
    if (whole) {
        text_format_more(text, size, "%s", whole);
    } else if (bits || !separator[0]) {
        text_format_more(text, size, "%s%#x", separator, bits);
    }
}

static void add_value(char *text, size_t size, const struct call_parameter *parameter, double value,
                      double argument_before) {
    bool is_whole = value >= 0 && value <= UINT32_MAX && value == (GLenum)value;
    GLenum bits = is_whole ? (GLenum)value : 0;
    bool is_enum = parameter->style == CALL_STYLE_ENUM || (parameter->style == CALL_STYLE_SETTING &&
                                                           takes_an_enum((GLenum)argument_before));
    const char *name = is_enum && is_whole ? name_in_group(parameter->group, bits) : NULL;
    name = name || !is_enum || !is_whole ? name : gl_enum_name(bits);
    if (name) {
        text_format_more(text, size, "%s", name);
    } else if (parameter->style == CALL_STYLE_BITS) {
        add_bits(text, size, parameter->group, bits);
    } else if (parameter->style == CALL_STYLE_BOOLEAN) {
        text_format_more(text, size, "%s", bits ? "GL_TRUE" : "GL_FALSE");
    } else if (is_enum && bits > 4) {
        text_format_more(text, size, "%#x", bits);
    } else {
        bool is_real = parameter->type == GL_FLOAT || parameter->type == GL_DOUBLE;
        text_format_more(text, size, "%.*g", is_real ? 6 : 20, value);
    }
}

/* Where a parameter's numbers are, and how many. */
struct numbers {
    const void *values;
    size_t count;
};

static struct numbers numbers_of(const struct frame_call *call,
                                 const struct call_parameter *parameter) {
    const char *field = (const char *)call->data + parameter->offset;
    if (parameter->form == CALL_FORM_VALUE) {
        return (struct numbers){field, 1};
    }
    const void *pointer = *(const void *const *)field;
    bool is_list = parameter->form == CALL_FORM_LIST && pointer;
    return (struct numbers){
        pointer, is_list ? frame_copy_size(pointer) / gl_type_bytes(parameter->type) : 0};
}

static void describe_pointer(char *text, size_t size, enum call_form form, const void *pointer) {
    if (form == CALL_FORM_ADDRESS) {
        /* An offset into a buffer is small. */
        text_format(text, size, (uintptr_t)pointer >> 28 ? "%#" PRIxPTR : "%" PRIuPTR,
                    (uintptr_t)pointer);
    } else if (!pointer) {
        text_format(text, size, "NULL");
    } else if (form == CALL_FORM_TEXT) {
        text_format(text, size, "\"%s\"", (const char *)pointer);
    } else if (form == CALL_FORM_BYTES) {
        text_format(text, size, "<%zu bytes>", frame_copy_size(pointer));
    } else {
        text_format(text, size, form == CALL_FORM_LIST ? "{}" : "…");
    }
}

size_t call_arguments(const struct frame_call *call, struct call_argument *arguments) {
    struct call_signature signature =
        call_name(call) ? call_signatures[call->command] : (struct call_signature){0};
    size_t count = MIN_OF(signature.count, CALL_MAX_ARGUMENTS);
    double last_enum = 0;
    for (size_t i = 0; i < count; i++) {
        const struct call_parameter *parameter = &call_parameters[signature.first + i];
        struct numbers numbers = numbers_of(call, parameter);
        char *text = arguments[i].text;
        size_t size = sizeof arguments[i].text;
        arguments[i].name = parameter->name;
        if (numbers.count == 0) {
            describe_pointer(text, size, parameter->form, numbers.values);
            continue;
        }
        text_format(text, size, "%s", parameter->form == CALL_FORM_LIST ? "{" : "");
        for (size_t n = 0; n < MIN_OF(numbers.count, MAX_LISTED); n++) {
            text_format_more(text, size, "%s", n ? ", " : "");
            add_value(text, size, parameter, gl_read_number(parameter->type, numbers.values, n),
                      last_enum);
        }
        if (parameter->form == CALL_FORM_LIST) {
            text_format_more(text, size, "%s}", numbers.count > MAX_LISTED ? ", …" : "");
        }
        if (parameter->style == CALL_STYLE_ENUM) {
            last_enum = gl_read_number(parameter->type, numbers.values, 0);
        }
    }
    return count;
}

const char *call_describe(const struct frame_call *call, char *text, size_t size) {
    struct call_argument arguments[CALL_MAX_ARGUMENTS];
    size_t count = call_arguments(call, arguments);
    text_format(text, size, "%s(", call_name(call));
    for (size_t i = 0; i < count; i++) {
        text_format_more(text, size, "%s%s", i ? ", " : "", arguments[i].text);
    }
    text_format_more(text, size, ")");
    return text;
}

void call_numbers(const struct frame_call *call, double *numbers, size_t max) {
    size_t count = 0;
    for (size_t i = 0; call_name(call) && i < call_signatures[call->command].count; i++) {
        const struct call_parameter *parameter =
            &call_parameters[call_signatures[call->command].first + i];
        struct numbers found = numbers_of(call, parameter);
        for (size_t n = 0; n < found.count && count < max; n++) {
            numbers[count++] = gl_read_number(parameter->type, found.values, n);
        }
    }
}

size_t call_first_before(const struct frame *frame, const struct frame_event *draw) {
    size_t number = draw->draw_number;
    return number > 1 ? frame_summary_draw(&frame->base.summary, number - 1)->call_end : 0;
}
