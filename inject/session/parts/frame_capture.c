#include "inject/session/parts/frame_capture.h"

#include "base/log.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/queue.h"
#include "inject/session/parts/script.h"

enum {
    MAX_REFUSALS = 5
};

static bool is_pending;
static struct captured_frame *frame;
static int refusals;
static struct error last_refusal;

void frame_capture_plan(struct frame_plan *plan) {
    if (!queue_needs_capture()) {
        return;
    }
    double budget_bytes = process_settings()->freeze_budget_mib * (1 << 20);
    plan->captures = true;
    plan->capture_needs_surface = process_options()->frame_end == FRAME_END_SWAP;
    plan->capture_budget_bytes = (size_t)MIN_OF(budget_bytes, (double)(SIZE_MAX / 2));
    is_pending = true;
}

bool frame_capture_is_pending(void) {
    return is_pending;
}

static void take_frame(struct captured_frame *captured) {
    const struct queued *waiting = queue_peek();
    if (refusals > 0 && waiting && waiting->origin == FROM_SCRIPT) {
        log_message("using frame %llu: frame %llu could not be frozen, because %s",
                    (unsigned long long)present_frame_number(),
                    (unsigned long long)present_frame_count(), last_refusal.text);
    }
    refusals = 0;
    frame = captured;
    frame->summary.number = present_frame_number();
}

void frame_capture_collect(const struct capture_report *report) {
    if (report->outcome == CAPTURE_DONE) {
        take_frame(report->frame);
    } else if (report->outcome == CAPTURE_REFUSED) {
        log_debug(LOG_APP, "frame %llu cannot be captured, because %s",
                  (unsigned long long)present_frame_number(), report->refusal.text);
        refusals++;
        last_refusal = report->refusal;
    }
    is_pending &= report->outcome == CAPTURE_PENDING;
}

struct captured_frame *frame_capture_frame(void) {
    return frame;
}

void frame_capture_release(const struct api_ops *api) {
    if (frame) {
        api->release_capture(frame);
        frame = NULL;
    }
}

const char *frame_capture_failure(void) {
    bool is_last_frame = script_last_frame() && present_frame_number() >= script_last_frame();
    return refusals >= MAX_REFUSALS || (refusals > 0 && is_last_frame) ? last_refusal.text : NULL;
}

void frame_capture_forget_failure(void) {
    refusals = 0;
}
