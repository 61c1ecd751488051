#include "inject/session/parts/console.h"

#include "base/real_time.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/meter.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/recording.h"
#include "inject/session/parts/remote.h"
#include "profiler/advice/advice.h"
#include "stacks/symbols.h"

#include <stdlib.h>

struct console {
    struct advisor advisor;
    bool is_auditing;
    int64_t next_audit_ns;
};

static struct message_list messages;

struct console *console_create(void) {
    return calloc(1, sizeof(struct console));
}

void console_destroy(struct console *console) {
    free(console);
}

/* The advisor takes a time of 0 for never, which is when the first frame began. */
static int64_t advisors_time_ns(const struct surface *surface) {
    return frame_clock_began_ns(&surface->clock) + 1;
}

/* With no HUD, vhud waits for a threaded driver only if someone gets the count. */
static bool is_count_wanted(void) {
    const struct options *options = process_options();
    return hud_state_view()->mode != MODE_HIDDEN || options->log_path || options->record_path ||
           recording_is_on() || recording_has_viewer() || recording_trigger()[0] ||
           remote_has_had_client() || frame_capture_is_pending();
}

void console_plan(struct surface *surface, struct frame_plan *plan) {
    const struct view *view = hud_state_view();
    if (view->console.clears_each_frame && !view->console.is_stopped) {
        messages_clear();
    }
    messages_set_frame(present_frame_number());
    plan->checks_errors =
        view->mode == MODE_CONSOLE && !view->console.is_stopped && !diagnosing_is_on();
    plan->reads_errors = is_count_wanted() && !diagnosing_is_on();
    if (surface) {
        plan->may_search_for_errors =
            plan->reads_errors && !view->console.is_stopped && sampler_is_idle(&surface->sampler);
        plan->audits = plan->checks_errors && !frame_capture_is_pending() &&
                       frame_clock_began_ns(&surface->clock) >= surface->console->next_audit_ns;
        surface->console->is_auditing = plan->audits;
        plan->stack_needs = advisor_plan(&surface->console->advisor, advisors_time_ns(surface));
    }
}

void console_collect(struct surface *surface) {
    struct console *console = surface->console;
    if (console->is_auditing) {
        console->next_audit_ns = real_time_ns() + NS_PER_SECOND;
    }
    struct advised_frame frame = {present_frame_number(), advisors_time_ns(surface),
                                  &surface->report.tally, &surface->report.findings,
                                  meter_share_of_calls(surface)};
    advisor_judge(&console->advisor, frame);
}

const struct message_list *console_messages(void) {
    uint64_t revision = messages.revision;
    message_list_update(&messages);
    for (size_t i = 0; revision != messages.revision && i < messages.all.count; i++) {
        symbols_request(messages.all.items[i].stack);
    }
    return &messages;
}
