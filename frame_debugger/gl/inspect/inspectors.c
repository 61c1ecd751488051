#include "frame_debugger/gl/inspect/inspectors.h"

#include "base/number.h"
#include "frame_debugger/gl/calls.h"
#include "frame_debugger/gl/inspect/describe.h"
#include "frame_debugger/gl/replay.h"
#include "gl/names.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

void inspectors_format_numbers(char *text, size_t size, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool is_whole =
            __builtin_fabs(numbers[i]) <= UINT32_MAX && numbers[i] == (double)(int64_t)numbers[i];
        text_format_more(text, size, "%s%.*g", i ? " " : "", is_whole ? 10 : 5, numbers[i]);
    }
}

static void describe_geometry(struct inspector_rows *table, const struct gl_draw *draw) {
    char size[64] = "sized by the GPU";
    if (draw->count_list) {
        text_format(size, sizeof size, "%" PRIdPTR " parts", (intptr_t)draw->drawcount);
    } else if (!draw->is_indirect) {
        text_format(size, sizeof size, "%d %s", draw->count, draw->type ? "indices" : "vertices");
    }
    if (draw->instancecount != 1) {
        text_format_more(size, sizeof size, " × %d", draw->instancecount);
    }
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, "mode", "%s",
                       gl_short_name(gl_primitive_name(draw->mode)));
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, "size", "%s", size);
}

static void describe_in_short(struct inspector_rows *table, const struct frame *frame,
                              const struct frame_event *event) {
    char text[4 * FRAME_NAME_SIZE];
    const struct frame_target *target = &frame->base.summary.targets.items[event->target];
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, "call", "%s", event->call);
    if (event->groups[0]) {
        inspector_rows_add(table, INSPECTOR_ROW_FIELD, "group", "%s", event->groups);
    }
    if (event->label[0]) {
        inspector_rows_add(table, INSPECTOR_ROW_FIELD, "label", "%s", event->label);
    }
    if (replay_draw_of(event)) {
        describe_geometry(table, replay_draw_of(event));
    }
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, "target", "%s %d×%d", target->name,
                       target->width, target->height);
    describe_program(GL_FRAGMENT_SHADER, text, sizeof text);
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, "shader", "%s", text);
    describe_raster_state(text, sizeof text);
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, "raster", "%s", text);
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = gl_sampled_textures(sampled);
    text_format(text, sizeof text, "%s", count ? "" : "nothing");
    for (size_t i = 0; i < count; i++) {
        char name[FRAME_NAME_SIZE];
        gl_object_describe(sampled[i].texture, name, sizeof name);
        text_format_more(text, sizeof text, "%s%s", i ? ", " : "", name);
    }
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, "samples", "%s", text);
}

static void format_layers(char *text, size_t size, const struct frame_image *image) {
    struct layer_range layers = frame_image_layers(image);
    text[0] = '\0';
    if (layers.count > 1) {
        text_format(text, size, ", layers %d-%d%s", layers.first, layers.first + layers.count - 1,
                    image->attachment.views ? " as views" : "");
    } else if (image->level.depth > 1 || image->attachment.face) {
        text_format(text, size, ", layer %d", layers.first);
    }
}

static void describe_attachments(struct inspector_rows *table,
                                 const struct frame_attachments *all) {
    inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "target");
    for (const struct frame_image *image = all->images; image < all->images + all->count; image++) {
        char name[FRAME_NAME_SIZE] = "window";
        char samples[32] = "";
        if (image->attachment.object.name) {
            gl_object_describe(image->attachment.object, name, sizeof name);
        }
        if (gl_get_integer(GL_SAMPLES) > 1) {
            text_format(samples, sizeof samples, ", %d samples", gl_get_integer(GL_SAMPLES));
        }
        char layers[48];
        format_layers(layers, sizeof layers, image);
        inspector_rows_add(table, INSPECTOR_ROW_FIELD,
                           frame_attachment_names[frame_attachment_at(image->point)],
                           "%s %d×%d%s, %s%s", gl_short_name(describe_format(image)),
                           image->level.width, image->level.height, samples, name, layers);
    }
}

/* A piece of state goes under the first heading that lists a prefix of its name. */
static const struct section {
    const char *heading;
    const char *starts[3];
} sections[] = {
    {"blend", {"blend", "color_write", "logic_op"}},
    {"depth", {"depth"}},
    {"stencil", {"stencil"}},
    {"cull", {"cull", "front_face"}},
    {"scissor", {"scissor", "viewport"}},
    {"other", {""}},
};

static const struct section *section_of(const char *name) {
    const struct section *section = sections;
    for (; section + 1 < sections + COUNT_OF(sections); section++) {
        for (size_t i = 0; i < COUNT_OF(section->starts) && section->starts[i]; i++) {
            if (text_starts_with(name, section->starts[i])) {
                return section;
            }
        }
    }
    return section;
}

struct filling {
    struct inspector_rows *table;
    const struct section *section;
};

static void describe_item(void *data, const char *name, const struct state_item *item) {
    const struct filling *filling = data;
    if (section_of(name) != filling->section) {
        return;
    }
    char text[256] = "";
    for (size_t i = 0; item->row->types[i]; i++) {
        char type = item->row->types[i];
        text_format_more(text, sizeof text, "%s", i ? " " : "");
        if (describe_word(item, i)) {
            text_format_more(text, sizeof text, "%s", gl_short_name(describe_word(item, i)));
        } else if (type == 'b') {
            text_format_more(text, sizeof text, "%s", item->v[i].i ? "on" : "off");
        } else {
            inspectors_format_numbers(
                text, sizeof text, &(double){type == 'f' ? item->v[i].f : (double)item->v[i].i}, 1);
        }
    }
    /* The heading has said it already. */
    size_t skipped = strlen(filling->section->heading);
    bool is_repeated = text_starts_with(name, filling->section->heading) && name[skipped] == '_' &&
                       name[skipped + 1] >= 'a';
    inspector_rows_add(filling->table, INSPECTOR_ROW_FIELD, is_repeated ? name + skipped + 1 : name,
                       "%s", text);
}

static void describe_raster(struct inspector_rows *table, const struct frame *frame,
                            const struct frame_event *event) {
    describe_attachments(table, &frame->target_images.items[event->target]);
    state_set state = {0};
    state_capture(&state_of_context, STATE_NAMED, 0, &state);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "%s", sections[i].heading);
        describe_state(&state, describe_item, &(struct filling){table, &sections[i]});
    }
    ARRAY_FINISH(&state);
}

static void describe_calls(struct inspector_rows *table, const struct frame *frame,
                           const struct frame_event *event) {
    const size_t max_rows = 2000;
    if (event->draw_number > 1) {
        inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "since draw %zu",
                           event->draw_number - 1);
    } else {
        inspector_rows_add(table, INSPECTOR_ROW_HEADING, "", "since the frame began");
    }
    for (size_t i = call_first_before(frame, event); i < event->call_end; i++) {
        const struct frame_call *call = &frame->calls.items[i];
        char text[1024];
        if (table->rows.count == max_rows) {
            inspector_rows_add(table, INSPECTOR_ROW_TEXT, "",
                               "and more; 'inspect' writes them all");
            return;
        }
        if (!call_name(call)) {
            continue;
        }
        call_describe(call, text, sizeof text);
        if (call->repeats) {
            text_format_more(text, sizeof text, " × %u", call->repeats + 1);
        }
        if (call->error) {
            text_format_more(text, sizeof text, " raised %s",
                             gl_short_name(gl_enum_name(call->error)));
        }
        struct inspector_row *row = inspector_rows_add(table, INSPECTOR_ROW_TEXT, "", "%s", text);
        row->is_alarming = call->error;
        row->origin = call->origin;
    }
}

void inspectors_describe(struct inspector_rows *inspectors, const struct frame *frame,
                         const struct frame_event *event, bool is_brief) {
    assert(frame->has_guards && event->draw);
    describe_in_short(&inspectors[INSPECTOR_DRAW], frame, event);
    inspectors_describe_assembly(&inspectors[INSPECTOR_ASSEMBLY], frame, event, is_brief);
    inspectors_describe_shaders(&inspectors[INSPECTOR_VERTEX], &inspectors[INSPECTOR_FRAGMENT],
                                is_brief);
    describe_raster(&inspectors[INSPECTOR_RASTER], frame, event);
    if (!is_brief) {
        describe_calls(&inspectors[INSPECTOR_CALLS], frame, event);
    }
}
