#include "inject/session/parts/process.h"

#include "base/fork.h"
#include "base/log.h"
#include "inject/launch/handover.h"
#include "inject/launch/token.h"

#include <pthread.h>

static struct options options;
static atomic_bool has_started;
static _Atomic(enum process_role) role;

static void receive_options(void) {
    handover_receive(&options);
    log_set_level(options.settings.log_level);
}

void process_read_options(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, receive_options);
}

void process_start(void) {
    process_read_options();
    has_started = true;
}

bool process_has_started(void) {
    return has_started;
}

const struct options *process_options(void) {
    return &options;
}

enum process_role process_role(void) {
    return role;
}

bool process_may_become_first(void) {
    return launch_token_is_available(&options);
}

static void reset_in_child(void) {
    role = PROCESS_FORKED;
}

void process_choose_role(void) {
    fork_add_reset(reset_in_child);
    role = launch_token_take(&options) ? PROCESS_FIRST_RENDERER : PROCESS_LATER_RENDERER;
    if (role == PROCESS_LATER_RENDERER) {
        log_debug(LOG_APP, "another process presented first, so this one ignores the script");
    }
}
