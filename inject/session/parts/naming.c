#include "inject/session/parts/naming.h"

#include "base/log.h"
#include "base/real_time.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_loop.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/profiles.h"

enum {
    SLICE_MS = 20,
    TIMING_TIMEOUT_MS = 5000,
    FILE_TIMEOUT_MS = 60000,
};

/* Since the names were last complete, so that a look-up that hangs is waited out only once. */
static double waited_ms;

void naming_follow(void) {
    if (debugger_update_names(freeze_debugger())) {
        hud_state_invalidate();
    }
    const struct frame_summary *summary = debugger_summary(freeze_debugger());
    struct profile *profile = profiles_latest();
    if (profile && profile->names_hash != summary->origins.names_hash &&
        !(profile_label_functions(profile, summary) && profile_rank(profile, profile->criteria))) {
        profiles_keep(NULL);
    }
}

bool naming_has_all(void) {
    naming_follow();
    bool has_all = symbols_wait(0);
    naming_follow();
    return has_all;
}

static double take_waiting_step(void *timeout_ms) {
    int64_t began_ns = real_time_ns();
    bool is_complete = symbols_wait(SLICE_MS);
    waited_ms = is_complete ? 0 : waited_ms + ns_to_ms(real_time_ns() - began_ns);
    return is_complete ? 1 : waited_ms / *(const int *)timeout_ms;
}

static bool wait_up_to(int timeout_ms) {
    naming_follow();
    bool is_over = take_waiting_step(&timeout_ms) >= 1 ||
                   freeze_loop_work("reading the app's symbols", take_waiting_step, &timeout_ms);
    naming_follow();
    return is_over;
}

bool naming_wait_before_timing(void) {
    return wait_up_to(TIMING_TIMEOUT_MS);
}

bool naming_wait_for_file(void) {
    bool had_time = waited_ms < FILE_TIMEOUT_MS;
    bool is_over = wait_up_to(FILE_TIMEOUT_MS);
    if (had_time && waited_ms >= FILE_TIMEOUT_MS) {
        log_message("the app's symbols are still being read after %d s, so stacks may lack names",
                    FILE_TIMEOUT_MS / 1000);
    }
    return is_over;
}

static void print_problem(void *unused, const char *problem) {
    (void)unused;
    log_message("%s", problem);
}

void naming_explain(const struct origin *origin) {
    static struct id_map printed;
    origin_list_problems(origin, &printed, print_problem, NULL);
}

bool naming_wait_and_explain(const struct queued *command) {
    bool is_over = naming_wait_for_file();
    if (command->origin == FROM_SCRIPT) {
        ARRAY_FOR_EACH (origin, &debugger_summary(freeze_debugger())->origins.all) {
            naming_explain(*origin);
        }
    }
    return is_over;
}
