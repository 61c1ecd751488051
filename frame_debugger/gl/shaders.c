#include "frame_debugger/gl/shaders.h"

#include "frame_debugger/gl/replay.h"
#include "gl/context.h"
#include "gl/edits.h"

/* Only state matters here, so no event is issued but a display list, which may set some. */
static void issue_if_list(const struct frame *frame, const struct frame_event *event) {
    if (event->draw && event->draw->legacy.is_list) {
        replay_issue(frame, event);
    }
}

struct reading {
    struct draw_shaders *shaders;
    struct error *error;
    bool is_read;
};

static void read_at_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct reading *reading = data;
    struct draw_shaders *shaders = reading->shaders;
    if (event->draw && (!shaders->draw_number || event->draw_number == shaders->draw_number)) {
        shader_sources_finish(&shaders->original);
        bool has_sources = gl_sources_read(&shaders->original);
        uint64_t hash = shader_sources_hash(&shaders->original);
        enum variant_refusal missing = gl_sources_missing(0, GL_DRAW_STAGES);
        if (has_sources && !missing && (shaders->draw_number || hash == shaders->hash)) {
            shaders->draw_number = event->draw_number;
            shaders->hash = hash;
            shaders->is_edited = gl_edits_get(hash, &shaders->edited);
            reading->is_read = true;
        } else if (shaders->draw_number) {
            error_format(reading->error, "draw %zu has no shaders to edit: %s", event->draw_number,
                         missing ? variant_refusals[missing].text : "it uses fixed function");
        }
    }
    issue_if_list(frame, event);
}

bool shaders_read(const struct frame *frame, struct draw_shaders *shaders, struct error *error) {
    struct reading reading = {shaders, error};
    error_format(error, "no draw of this frame uses those shaders");
    replay_rewind(frame);
    replay_play(frame, shaders->draw_number ? shaders->draw_number : REPLAY_WHOLE_FRAME,
                (struct replay_visitor){read_at_event, &reading});
    return reading.is_read;
}

struct editing {
    size_t draw_number;
    const struct shader_sources *sources;
    struct error *error;
    bool is_edited;
};

static void edit_at_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct editing *editing = data;
    if (event->draw_number == editing->draw_number) {
        editing->is_edited = gl_edits_set(editing->sources, editing->error);
    }
    issue_if_list(frame, event);
}

bool shaders_edit(const struct frame *frame, size_t draw_number,
                  const struct shader_sources *sources, struct error *error) {
    struct editing editing = {draw_number, sources, error};
    replay_rewind(frame);
    replay_play(frame, draw_number, (struct replay_visitor){edit_at_event, &editing});
    return editing.is_edited;
}
