#include "profiler/gl/replay/coverage.h"

#include "base/number.h"
#include "base/real_time.h"
#include "profiler/gl/experiments/override.h"
#include "profiler/gl/replay/blend_counter.h"
#include "profiler/gl/replay/query_counter.h"
#include "profiler/gl/replay/storage_counter.h"

#include <assert.h>
#include <stdlib.h>

struct context_counters {
    bool is_used;
    struct query_counter queries;
    struct storage_counter storage;
};

struct counting {
    const struct pixel_request *request;
    size_t last;         /* the number of the last draw to count; running out of time lowers it */
    bool blends;         /* which takes a read of the whole target for every four draws */
    int64_t deadline_ns; /* 0 until the first draw that is to be counted */
    struct context_counters *by_binding;
    struct blend_counter *by_target;
};

static bool is_wanted(const struct counting *counting, size_t draw_number) {
    const struct pixel_request *request = counting->request;
    return draw_number > request->counted && draw_number <= counting->last &&
           request->draws[draw_number - 1].is_wanted &&
           !number_known(request->draws[draw_number - 1].pixels);
}

static struct counted_draw take_draw(struct counting *counting, size_t draw_number) {
    if (!counting->deadline_ns) {
        counting->deadline_ns =
            real_time_ns() + (int64_t)(counting->request->timeout_ms * NS_PER_MS);
    }
    counting->last = real_time_ns() > counting->deadline_ns ? draw_number : counting->last;
    struct pixel_count *draw = &counting->request->draws[draw_number - 1];
    return (struct counted_draw){&draw->pixels, draw->may_discard};
}

static struct context_counters *current_counters(const struct counting *counting,
                                                 const struct frame *frame) {
    size_t i = 0;
    while (i + 1 < frame->bindings.count && frame->bindings.items[i]->context != gl_current) {
        i++;
    }
    counting->by_binding[i].is_used = true;
    return &counting->by_binding[i];
}

static bool can_be_counted(const struct frame *frame, const struct frame_event *event) {
    const struct frame_attachments *all = &frame->target_images.items[event->target];
    const struct attachment *image = &all->images[all->main_image].attachment;
    /* A query may count one view or all of them. */
    if (image->views && gl_has(GL_FEATURE_DESKTOP)) {
        return false;
    }
    /* Mesa 22 overlooks implicit samples in its own state, and miscounts the pixels on edges. */
    return !image->samples || gl_get_integer(GL_SAMPLES) > 0;
}

static bool can_count_in_storage(void) {
    return gl_has(GL_FEATURE_ES31) && !gl_current->quirks.loses_storage_writes;
}

static void replay_event(const struct counting *counting, const struct frame *frame,
                         const struct frame_event *event, struct counted_draw draw) {
    if (draw.pixels && !can_be_counted(frame, event)) {
        draw.pixels = NULL;
    }
    if (counting->blends) {
        blend_counter_replay(&counting->by_target[event->target], frame, event, draw);
    } else if (draw.pixels && gl_has(GL_FEATURE_DESKTOP)) {
        query_counter_replay(&current_counters(counting, frame)->queries, frame, event, draw);
    } else if (draw.pixels && can_count_in_storage()) {
        storage_counter_replay(&current_counters(counting, frame)->storage, frame, event, draw);
    } else {
        override_replay(0, frame, event);
    }
}

static void replay_untested(const struct counting *counting, const struct frame *frame,
                            const struct frame_event *event, struct counted_draw draw) {
    bool tests_depth = gl_IsEnabled(GL_DEPTH_TEST);
    bool tests_stencil = gl_IsEnabled(GL_STENCIL_TEST);
    gl_Disable(GL_DEPTH_TEST);
    gl_Disable(GL_STENCIL_TEST);
    replay_event(counting, frame, event, draw);
    /* A display list may have turned them on. */
    gl_set_enabled(GL_DEPTH_TEST, tests_depth || gl_IsEnabled(GL_DEPTH_TEST));
    gl_set_enabled(GL_STENCIL_TEST, tests_stencil || gl_IsEnabled(GL_STENCIL_TEST));
}

static void count_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct counting *counting = data;
    if (event->call_index > frame_summary_draw(&frame->base.summary, counting->last)->call_index) {
        return;
    }
    struct counted_draw draw = is_wanted(counting, event->draw_number)
                                   ? take_draw(counting, event->draw_number)
                                   : (struct counted_draw){0};
    if (!counting->request->ignores_tests) {
        replay_event(counting, frame, event, draw);
    } else if (draw.pixels) {
        replay_untested(counting, frame, event, draw);
    } else {
        override_replay(EXPERIMENT_BIT(EXPERIMENT_NO_DRAWS), frame, event);
    }
}

static void count_wanted(struct counting *counting, const struct frame *frame) {
    size_t draw_number = counting->request->counted + 1;
    while (draw_number <= counting->last && !is_wanted(counting, draw_number)) {
        draw_number++;
    }
    if (draw_number <= counting->last) {
        counting->deadline_ns = 0;
        replay_rewind_for_timing(frame);
        replay_play(frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){count_event, counting});
    }
}

static void count_in_contexts(struct counting *counting, const struct frame *frame) {
    count_wanted(counting, frame);
    for (size_t i = 0; i < frame->bindings.count; i++) {
        if (counting->by_binding[i].is_used && frame_make_current(frame->bindings.items[i])) {
            query_counter_finish(&counting->by_binding[i].queries);
            storage_counter_finish(&counting->by_binding[i].storage);
        }
    }
}

static void count_by_blending(struct counting *counting, const struct frame *frame) {
    counting->blends = true;
    count_wanted(counting, frame);
    for (size_t i = 0; i < frame->base.summary.targets.count; i++) {
        blend_counter_finish(&counting->by_target[i]);
    }
}

size_t coverage_count(const struct captured_frame *captured, const struct pixel_request *request) {
    assert(gl_guard_is_active());
    const struct frame *frame = gl_frame_of(captured);
    struct counting counting = {
        request,
        captured->summary.draws.count,
        .by_binding = calloc(frame->bindings.count + 1, sizeof *counting.by_binding),
        .by_target = calloc(captured->summary.targets.count + 1, sizeof *counting.by_target),
    };
    if (counting.by_binding && counting.by_target) {
        if (gl_has(GL_FEATURE_DESKTOP) || can_count_in_storage()) {
            count_in_contexts(&counting, frame);
        }
        count_by_blending(&counting, frame);
        frame_make_current(frame->last_binding);
    }
    free(counting.by_binding);
    free(counting.by_target);
    return counting.last;
}
