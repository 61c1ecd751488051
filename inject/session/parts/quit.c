#include "inject/session/parts/quit.h"

#include "base/log.h"

static atomic_bool is_requested;
static struct answer *owed_answer;

void quit_request(struct answer *answer) {
    is_requested = true;
    owed_answer = answer;
}

bool quit_is_requested(void) {
    return is_requested;
}

void quit_reply(const char *failure) {
    if (owed_answer) {
        answer_give(owed_answer, failure);
    } else if (failure) {
        log_message("quit: %s", failure);
    }
}

void quit_forget(void) {
    is_requested = false;
    owed_answer = NULL;
}
