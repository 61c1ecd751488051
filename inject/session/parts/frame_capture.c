#include "inject/session/parts/frame_capture.h"

#include "base/log.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/queue.h"
#include "inject/session/parts/script.h"

enum {
    MAX_REFUSALS = 5
};

static bool is_pending;
static bool is_planned;     /* by the latest plan */
static bool is_for_command; /* and not only for `freeze when` */
static struct captured_frame *frame;
static int refusals;
static struct error last_refusal;
static struct frame_caveats asked_for; /* the first of the refused frames */

static bool needs_capture(const struct command *command) {
    return command_needs(command) == NEEDS_CAPTURED_FRAME ||
           (command_is_freeze_when(command) && command->switching != SWITCH_OFF);
}

/* A diagnosis takes any frame that it can get. */
static bool names_its_frame(const struct queued *waiting) {
    return waiting && waiting->origin == FROM_SCRIPT && waiting->command.id != COMMAND_DIAGNOSE;
}

void frame_capture_plan(struct frame_plan *plan) {
    double budget_bytes = process_settings()->freeze_budget_mib * (1 << 20);
    plan->captures_next = script_has_command(present_frame_number() + 1, needs_capture);
    plan->capture_needs_surface = process_options()->frame_end == FRAME_END_SWAP;
    plan->capture_budget_bytes = (size_t)MIN_OF(budget_bytes, (double)(SIZE_MAX / 2));
    is_for_command = queue_needs_capture();
    if (is_for_command) {
        plan->captures = true;
        plan->capture_may_wait = !names_its_frame(queue_peek());
    } else {
        refusals = 0;
    }
    freeze_condition_plan(plan);
    is_pending |= plan->captures;
    is_planned = plan->captures;
}

void frame_capture_plan_again(void) {
    bool was_planned = is_planned;
    struct frame_plan plan = {0};
    frame_capture_plan(&plan);
    if (plan.captures != was_planned) {
        is_pending = present_api()->change_capture(&plan);
    }
}

bool frame_capture_is_pending(void) {
    return is_pending;
}

/* A frame that drew nothing has nothing to be mistaken for. */
static bool is_like_refused(uint64_t draws) {
    uint64_t fewer = MIN_OF(draws, asked_for.refused_draws);
    uint64_t more = MAX_OF(draws, asked_for.refused_draws);
    return asked_for.refused_draws == 0 || more <= MAX_OF(2 * fewer, fewer + 1);
}

/* Keys and requests get them on the HUD and in their replies. */
static void log_caveats(const struct frame_summary *summary) {
    if (!names_its_frame(queue_peek())) {
        return;
    }
    struct error words;
    if (caveats_describe_refusal(&summary->caveats, summary->number, &words)) {
        log_message("%s", words.text);
    }
    if (caveats_describe_left_out(&summary->caveats, summary->number, &words)) {
        log_message("%s", words.text);
    }
}

static void take_frame(struct captured_frame *captured, uint64_t draws) {
    frame = captured;
    frame->summary.number = present_frame_number();
    if (refusals > 0 && !is_like_refused(draws)) {
        error_format(&last_refusal,
                     "%s. That was frame %llu, of %llu draws; frame %llu has %llu, so it cannot "
                     "take its place",
                     asked_for.refusal, (unsigned long long)asked_for.refused_frame,
                     (unsigned long long)asked_for.refused_draws,
                     (unsigned long long)frame->summary.number, (unsigned long long)draws);
        refusals = MAX_REFUSALS;
        frame_capture_release(present_api());
        return;
    }
    if (refusals > 0) {
        struct frame_caveats *caveats = &frame->summary.caveats;
        caveats->refused_frame = asked_for.refused_frame;
        caveats->refused_draws = asked_for.refused_draws;
        text_format(caveats->refusal, sizeof caveats->refusal, "%s", asked_for.refusal);
    }
    refusals = 0;
    if (is_for_command) {
        log_caveats(&frame->summary);
    }
}

static void note_refusal(const struct error *refusal, uint64_t draws) {
    log_debug(LOG_APP, "frame %llu cannot be captured, because %s",
              (unsigned long long)present_frame_number(), refusal->text);
    if (refusals++ == 0) {
        asked_for.refused_frame = present_frame_number();
        asked_for.refused_draws = draws;
        text_format(asked_for.refusal, sizeof asked_for.refusal, "%s", refusal->text);
    }
    last_refusal = *refusal;
}

void frame_capture_collect(const struct frame_report *report) {
    const struct capture_report *capture = &report->capture;
    if (capture->outcome == CAPTURE_DONE) {
        take_frame(capture->frame, report->tally.counts[TALLY_DRAWS]);
    } else if (capture->outcome == CAPTURE_REFUSED && is_for_command) {
        note_refusal(&capture->refusal, report->tally.counts[TALLY_DRAWS]);
    }
    is_pending &= capture->outcome == CAPTURE_PENDING;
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

const char *frame_capture_refusal(void) {
    return refusals > 0 ? last_refusal.text : NULL;
}

void frame_capture_forget_failure(void) {
    refusals = 0;
}
