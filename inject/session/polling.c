#include "inject/session/polling.h"

#include "base/real_time.h"
#include "gl/context.h"
#include "profiler/device/monitor.h"
#include "profiler/device/process.h"
#include "profiler/gl/experiments/picture.h"
#include "profiler/gl/lasting/lasting.h"

#include <string.h>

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

/* Where the system has several GPUs, none of their loads is taken for the app's. */
static void note_gpu_load(struct meter *meter, const struct device_loads *device) {
    size_t count = 0;
    for (size_t i = 0; i < device->count; i++) {
        if (strcmp(device->items[i].source, "fdinfo") != 0) {
            meter->gpu_load_percent = device->items[i].percent;
            count++;
        }
    }
    meter->has_gpu_load = count == 1;
}

static void read_memory(const struct session *session, struct surface *surface) {
    struct sample *sample = history_newest(&surface->history);
    struct hud_memory *memory = &surface->meter.memory;
    bool is_dashboard = session->view.mode == MODE_DASHBOARD;
    bool is_shown = is_dashboard && view_shows(&session->view, PANEL_MEMORY);
    if (is_dashboard || frame_log_is_open(&session->log) ||
        recorder_is_on(&session->recording.recorder)) {
        sample_set(sample, COUNTER_RSS_BYTES, process_resident_bytes());
    }
    if (is_shown || session_is_recording(session) || view_shows_unit_loads(&session->view) ||
        (is_dashboard && style_graphs(&session->options.settings.style, COUNTER_DRIVER_BYTES))) {
        struct device_loads device;
        device_monitor_read(surface->renderer,
                            gl_current && gl_current->quirks.reports_load_by_nvml, &device);
        note_gpu_load(&surface->meter, &device);
        memory->driver_source = device.memory_source;
        sample_set(sample, COUNTER_DRIVER_BYTES,
                   device.memory_source ? device.memory_bytes : UNKNOWN);
    }
    if (is_shown) {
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
        read_memory(session, surface);
    }
    /* In an experiment's first frames every draw is spared, and there is nothing to count. */
    is_due |= !lasting_is_warm() && !number_known(meter->legend.overdraw.mean);
    if (is_due && counts_layers) {
        meter->legend.overdraw = picture_measure_overdraw(surface->width, surface->height);
    }
}
