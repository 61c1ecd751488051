#include "inject/session/polling.h"

#include "base/real_time.h"
#include "gl/context.h"
#include "profiler/counter_source.h"
#include "profiler/device/sources.h"
#include "profiler/gl/experiments/picture.h"
#include "profiler/gl/pixel_flow/pixel_flow.h"

enum {
    INTERVAL_NS = 500 * NS_PER_MS
};

static void list_largest(struct hud_memory *memory) {
    struct gl_resource largest[COUNT_OF(memory->largest)];
    memory->count = gl_object_memory_largest(largest, COUNT_OF(largest), NULL);
    for (size_t i = 0; i < memory->count; i++) {
        struct hud_object *object = &memory->largest[i];
        struct gl_resource_words words = gl_resource_describe(&largest[i]);
        text_format(object->name, sizeof object->name, "%s",
                    largest[i].label[0] ? largest[i].label : words.name);
        text_format(object->shape, sizeof object->shape, "%s",
                    words.shape[0] ? words.shape : "buffer");
        object->bytes = largest[i].marks & GL_MARK_UNSIZED ? UNKNOWN : (double)largest[i].bytes;
    }
}

static void sample_sources(const struct session *session, struct surface *surface, bool is_due) {
    struct hud_memory *memory = &surface->meter.memory;
    bool is_dashboard = session->view.mode == MODE_DASHBOARD;
    bool is_shown = is_dashboard && view_shows(&session->view, PANEL_MEMORY);
    struct counter_request request = {
        .is_poll_due = is_due,
        .is_recording = session_is_recording(session),
        .wants_process_memory = is_dashboard || frame_log_is_open(&session->log) ||
                                recorder_is_on(&session->recording.recorder),
        .wants_device =
            is_shown || view_shows_unit_loads(&session->view) ||
            (is_dashboard && style_graphs(&session->options.settings.style, COUNTER_DRIVER_BYTES)),
        .renderer = surface->renderer,
        .has_nvml = gl_current && gl_current->quirks.reports_load_by_nvml,
    };
    counter_sources_sample(history_newest(&surface->history), &request);
    memory->driver_source = device_memory_source();
    if (is_due && is_shown) {
        list_largest(memory);
    }
}

void polling_close_frame(const struct session *session, struct surface *surface) {
    struct meter *meter = &surface->meter;
    struct sample *sample = history_newest(&surface->history);
    sample->values[COUNTER_TEXTURE_BYTES] = gl_object_memory_bytes(GL_OBJECT_TEXTURE);
    sample->values[COUNTER_BUFFER_BYTES] = gl_object_memory_bytes(GL_OBJECT_BUFFER);
    sample->values[COUNTER_RENDERBUFFER_BYTES] = gl_object_memory_bytes(GL_OBJECT_RENDERBUFFER);
    if (sample->experiments & PICTURE_EXPERIMENTS) {
        picture_describe(&meter->legend);
    }
    bool counts_layers = sample->experiments & EXPERIMENT_BIT(EXPERIMENT_OVERDRAW);
    if (!counts_layers) {
        meter->legend.overdraw.mean = UNKNOWN;
    }
    /* A command may have opened a panel that needs them. */
    bool is_due = surface->presented_ns >= meter->next_poll_ns ||
                  meter->polled_at_command != session->commands_run;
    if (is_due) {
        meter->next_poll_ns = real_time_ns() + INTERVAL_NS;
        meter->polled_at_command = session->commands_run;
    }
    sample_sources(session, surface, is_due);
    /* In an experiment's first frames every draw is spared, and there is nothing to count. */
    is_due |= !pixel_flow_is_warm() && !number_known(meter->legend.overdraw.mean);
    if (is_due && counts_layers) {
        meter->legend.overdraw = picture_measure_overdraw(surface->width, surface->height);
    }
}
