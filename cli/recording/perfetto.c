/* Trace Event JSON, which Perfetto and chrome://tracing open. */
#include "base/json.h"
#include "base/number.h"
#include "base/real_time.h"
#include "cli/recording/flame_chart.h"
#include "cli/recording/hitches.h"
#include "cli/recording/summary.h"
#include "cli/recording/writers.h"

#include <float.h>
#include <stdlib.h>

/* Track ids above any thread's id. Each surface has three, offset by its number. */
enum {
    GPU_TRACK = 1 << 29,
    FIRST_FRAMES_TRACK = 4 << 28,
    FIRST_HITCHES_TRACK = 5 << 28,
    FIRST_STACKS_TRACK = 6 << 28,
};

/* The counters that each frame's span lists. From idle_ms on, they add up to the first. */
enum {
    TIME_FRAME,
    TIME_BUSY,
    TIME_DISTURBED,
    TIME_IDLE,
};

static const char *const time_names[] = {"frame_ms",   "busy_ms",   "disturbed_ms", "idle_ms",
                                         "app_ms",     "driver_ms", "gpu_wait_ms",  "present_ms",
                                         "blocked_ms", "hud_ms"};

struct trace {
    FILE *out;
    const struct recording *recording;
    uint64_t pid;
    struct json event;
    bool has_events;
    bool is_out_of_memory;
    struct id_map tracks;
    double gpu_free_ns;
    const struct column *times[COUNT_OF(time_names)];
};

static void put_us(struct json *json, const char *key, double ns) {
    char text[48];
    json_verbatim(json, key, text_format(text, sizeof text, "%.3f", ns / 1000));
}

static struct json *begin_event(struct trace *trace, const char *phase, const char *name,
                                uint64_t track) {
    struct json *json = &trace->event;
    text_clear(&json->text);
    json->needs_comma = false;
    json_begin_object(json, NULL);
    json_string(json, "ph", phase);
    json_string(json, "name", name);
    json_integer(json, "pid", (int64_t)trace->pid);
    json_integer(json, "tid", (int64_t)track);
    return json;
}

static void end_event(struct trace *trace) {
    while (trace->event.depth > 0) {
        json_end_object(&trace->event);
    }
    trace->is_out_of_memory |= trace->event.text.failed;
    fprintf(trace->out, "%s\n%s", trace->has_events ? "," : "", text_string(&trace->event.text));
    trace->has_events = true;
}

static void put_name(struct trace *trace, const char *kind, uint64_t track, const char *name) {
    struct json *json = begin_event(trace, "M", kind, track);
    json_begin_object(json, "args");
    json_string(json, "name", name);
    end_event(trace);
}

/* Where the track's last span ended; 0 at first. */
static double *open_track(struct trace *trace, uint64_t track, const char *name) {
    bool is_new = false;
    double *end_ns = id_map_get_or_add(&trace->tracks, track, sizeof *end_ns, &is_new);
    trace->is_out_of_memory |= !end_ns;
    if (is_new) {
        put_name(trace, "thread_name", track, name);
    }
    return end_ns;
}

static double *open_surface_track(struct trace *trace, uint64_t first_track, uint64_t surface,
                                  const char *contents) {
    char name[48];
    text_format(name, sizeof name, "%s of surface %llu", contents, (unsigned long long)surface);
    return open_track(trace, first_track + surface, name);
}

static struct json *begin_span(struct trace *trace, const char *name, uint64_t track,
                               double start_ns, double ns) {
    struct json *json = begin_event(trace, "X", name, track);
    put_us(json, "ts", start_ns);
    put_us(json, "dur", ns);
    return json;
}

/* What vhud took out of the frame's time. */
static double own_ns_of(const struct trace *trace, size_t index) {
    double own_ms = column_value(trace->times[TIME_DISTURBED], index);
    return own_ms > 0 ? own_ms * NS_PER_MS : 0;
}

/* `own_ns` of vhud's work lie somewhere in the frame. A scope that they may fill much of says so.
 */
static void put_scopes(struct trace *trace, struct cursor body, uint64_t track, double origin_ns,
                       int direction, double own_ns) {
    const double max_own_share = 0.1;
    while (cursor_left(&body)) {
        struct scope_detail scope = details_read_scope(&body);
        const char *name = recording_name(trace->recording, scope.name);
        struct json *json = begin_span(
            trace, name, track, origin_ns + direction * (double)scope.offset_ns, (double)scope.ns);
        if (own_ns > max_own_share * (double)scope.ns) {
            json_string(json, "cat", "may hold vhud's work");
        }
        end_event(trace);
    }
}

static void put_thread(struct trace *trace, size_t index, struct cursor body) {
    const struct recorded_frame *frame = &trace->recording->frames.items[index];
    struct thread_detail thread = details_read_thread(&body);
    /* Frame 1 has no time either, but holds the app's loading. */
    bool is_held_up =
        frame->number > 1 && !number_known(column_value(trace->times[TIME_FRAME], index));
    open_track(trace, thread.id, recording_name(trace->recording, thread.name));
    put_scopes(trace, body, thread.id, (double)frame->end_ns, -1,
               is_held_up ? DBL_MAX : own_ns_of(trace, index));
}

/* The GPU's clock is not the CPU's: its work is placed as early as it can have begun. */
static void put_gpu(struct trace *trace, const char *name, struct cursor body) {
    struct gpu_detail gpu = details_read_gpu(&body);
    double start_ns = MAX_OF((double)gpu.began_ns, trace->gpu_free_ns);
    trace->gpu_free_ns = start_ns + (double)gpu.ns;
    open_track(trace, GPU_TRACK, "GPU (estimated)");
    begin_span(trace, name, GPU_TRACK, start_ns, (double)gpu.ns);
    end_event(trace);
    put_scopes(trace, body, GPU_TRACK, start_ns, 1, 0);
}

/* Only their lengths are known. An app idles before it draws, and vhud mostly works afterwards. */
static void put_lost_time(struct trace *trace, size_t index, uint64_t track, double start_ns,
                          double end_ns) {
    double idle_ns = column_value(trace->times[TIME_IDLE], index) * NS_PER_MS;
    double own_ns = own_ns_of(trace, index);
    if (idle_ns > 0) {
        idle_ns = MIN_OF(idle_ns, end_ns - start_ns);
        begin_span(trace, "idle", track, start_ns, idle_ns);
        end_event(trace);
        start_ns += idle_ns;
    }
    if (own_ns > 0) {
        own_ns = MIN_OF(own_ns, end_ns - start_ns);
        begin_span(trace, "vhud's own work", track, end_ns - own_ns, own_ns);
        end_event(trace);
    }
}

static void put_frame(struct trace *trace, size_t index) {
    const struct recording *recording = trace->recording;
    const struct recorded_frame *frame = &recording->frames.items[index];
    double ms = column_value(trace->times[TIME_FRAME], index);
    uint64_t track = FIRST_FRAMES_TRACK + frame->surface;
    double *last_ns = open_surface_track(trace, FIRST_FRAMES_TRACK, frame->surface, "frames");
    double end_ns = (double)frame->end_ns;
    /* A frame with no time, such as a frozen one, must not look like a slow one. */
    double start_ns = !number_known(ms)         ? end_ns
                      : last_ns && *last_ns > 0 ? *last_ns
                                                : end_ns - ms * NS_PER_MS - own_ns_of(trace, index);
    if (!number_known(ms) && last_ns && *last_ns > 0) {
        begin_span(trace, "held up by vhud", track, *last_ns, end_ns - *last_ns);
        end_event(trace);
    }
    char name[48];
    text_format(name, sizeof name, "frame %llu", (unsigned long long)frame->number);
    struct json *json = begin_span(trace, name, track, start_ns, end_ns - start_ns);
    json_begin_object(json, "args");
    for (size_t i = 0; i < COUNT_OF(time_names); i++) {
        if (i == TIME_FRAME || number_known(column_value(trace->times[i], index))) {
            json_number(json, time_names[i], column_value(trace->times[i], index));
        }
    }
    json_string(json, "conditions", recording_name(recording, frame->conditions));
    end_event(trace);
    put_lost_time(trace, index, track, start_ns, end_ns);
    if (last_ns) {
        *last_ns = end_ns;
    }
    for (size_t at = frame->last_detail; at; at = recording->details.items[at - 1].previous) {
        const struct detail *detail = &recording->details.items[at - 1];
        if (detail->type == ENTRY_THREAD) {
            put_thread(trace, index, detail->body);
        } else if (detail->type == ENTRY_GPU) {
            put_gpu(trace, name, detail->body);
        }
    }
}

/* A counter holds its value in the viewer, so only its changes are written. */
static void put_counter(struct trace *trace, const struct column *column) {
    double last = UNKNOWN;
    for (size_t frame = 0; frame < column->filled; frame++) {
        double value = column->values[frame];
        if (number_known(value) && value != last) {
            struct json *json = begin_event(trace, "C", column->name, trace->pid);
            put_us(json, "ts", (double)trace->recording->frames.items[frame].end_ns);
            json_begin_object(json, "args");
            json_number(json, "value", value);
            end_event(trace);
            last = value;
        }
    }
}

/* One line for each call, which is how the viewer lists an array. */
static void put_stack(struct json *json, const struct call_stack *stack) {
    json_begin_array(json, "stack");
    for (size_t i = 0; i < stack->count; i++) {
        json_string(json, NULL, call_site_describe(&stack->sites[i]).text);
    }
    json_end_array(json);
    const struct call_site *site = call_stack_main_site(stack);
    if (site && site->symbol.source) {
        json_string(json, "source", site->symbol.source);
    }
}

static void put_instant(struct trace *trace, const char *category, const char *text, uint64_t ns,
                        const struct stack *stack) {
    struct json *json = begin_event(trace, "i", text, trace->pid);
    put_us(json, "ts", (double)ns);
    json_string(json, "s", "p");
    json_string(json, "cat", category);
    if (stack && stack->count > 0) {
        struct call_stack resolved;
        call_stack_resolve(&resolved, stack);
        json_begin_object(json, "args");
        put_stack(json, &resolved);
    }
    end_event(trace);
}

static void put_texts(struct trace *trace) {
    const struct recording *recording = trace->recording;
    ARRAY_FOR_EACH (mark, &recording->marks) {
        put_instant(trace, "mark", mark->text, mark->ns, NULL);
    }
    ARRAY_FOR_EACH (message, &recording->messages) {
        size_t index;
        if (recording_find(recording, message->first_frame, &index) &&
            !text_equals_in_any_case(message->kind, "marker")) {
            put_instant(trace, message->kind, message->text, recording->frames.items[index].end_ns,
                        &message->stack);
        }
    }
}

static void put_hitch(struct trace *trace, const struct stutter *stutter) {
    const struct recorded_frame *frame = &trace->recording->frames.items[stutter->frame];
    double *last_ns = open_surface_track(trace, FIRST_HITCHES_TRACK, frame->surface, "hitches");
    if (!last_ns) {
        return;
    }
    double end_ns = (double)frame->end_ns - own_ns_of(trace, stutter->frame);
    double start_ns = MAX_OF(end_ns - stutter->busy_ms * NS_PER_MS, *last_ns);
    *last_ns = MAX_OF(end_ns, start_ns);
    struct json *json =
        begin_span(trace, stutter->explanation.sentence, FIRST_HITCHES_TRACK + frame->surface,
                   start_ns, *last_ns - start_ns);
    json_string(json, "cat", "hitch");
    json_begin_object(json, "args");
    json_integer(json, "frame", (int64_t)frame->number);
    json_string(json, "cause", hitch_cause_names[stutter->hitch.cause]);
    put_stack(json, &stutter->explanation.stack);
    end_event(trace);
}

static void put_hitches(struct trace *trace) {
    struct hitch_reader reader;
    struct stutter stutter;
    hitches_begin(&reader, trace->recording);
    while (hitches_next(&reader, &stutter)) {
        put_hitch(trace, &stutter);
    }
    trace->is_out_of_memory |= !hitches_finish(&reader);
}

/* Perfetto ignores the format's own samples and stack frames, so they become nested spans. */
static void put_flame_chart(struct trace *trace, size_t index, struct sample_buffer *buffer) {
    const struct recorded_frame *frame = &trace->recording->frames.items[index];
    struct stack_samples samples = details_samples(trace->recording, index, buffer);
    double *last_ns = samples.count
                          ? open_surface_track(trace, FIRST_STACKS_TRACK, frame->surface, "stacks")
                          : NULL;
    struct flame_chart chart = {0};
    if (!last_ns) {
        return;
    }
    trace->is_out_of_memory |= !flame_chart_build(&chart, samples, (double)frame->end_ns, last_ns);
    ARRAY_FOR_EACH (span, &chart.spans) {
        struct json *json =
            begin_span(trace, flame_span_name(span).text, FIRST_STACKS_TRACK + frame->surface,
                       span->start_ns, span->end_ns - span->start_ns);
        json_string(json, "cat", span->activity ? "activity" : "function");
        if (!span->activity) {
            json_begin_object(json, "args");
            json_string(json, "file", span->site.symbol.file);
            json_string(json, "module", call_site_module(&span->site));
        }
        end_event(trace);
    }
    ARRAY_FINISH(&chart.spans);
}

static void put_stacks(struct trace *trace) {
    const struct recording *recording = trace->recording;
    struct sample_buffer buffer = {0};
    trace->is_out_of_memory |= !hitches_await_all_names(recording);
    put_hitches(trace);
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        put_flame_chart(trace, frame, &buffer);
    }
    trace->is_out_of_memory |= !sample_buffer_finish(&buffer);
}

static void put_system(struct trace *trace) {
    struct json json = JSON_ON_ONE_LINE;
    json_begin_object(&json, "metadata");
    ARRAY_FOR_EACH (pair, &trace->recording->system) {
        json_string(&json, pair->key, pair->value);
    }
    json_end_object(&json);
    trace->is_out_of_memory |= json.text.failed;
    fputs(text_string(&json.text), trace->out);
    text_finish(&json.text);
}

bool write_perfetto(FILE *out, const struct recording *recording) {
    struct trace trace = {out, recording, .event = JSON_ON_ONE_LINE};
    for (size_t i = 0; i < COUNT_OF(time_names); i++) {
        trace.times[i] = summary_column(recording, time_names[i]);
    }
    text_parse_count(recording_system(recording, "pid"), &trace.pid);
    fputs("{\"traceEvents\": [", out);
    put_name(&trace, "process_name", trace.pid, recording_system(recording, "app"));
    for (size_t frame = 0; frame < recording->frames.count; frame++) {
        put_frame(&trace, frame);
    }
    ARRAY_FOR_EACH (column, &recording->columns) {
        put_counter(&trace, column);
    }
    put_stacks(&trace);
    put_texts(&trace);
    fputs("\n], \"displayTimeUnit\": \"ms\", ", out);
    put_system(&trace);
    fputs("}\n", out);
    text_finish(&trace.event.text);
    id_map_finish(&trace.tracks, free);
    return !trace.is_out_of_memory;
}
