#include "inject/session/idle.h"

#include "base/real_time.h"
#include "inject/input/backend.h"
#include "inject/process/quitting.h"
#include "inject/session/commands/commands.h"
#include "inject/session/ending.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/frame_capture.h"
#include "inject/session/parts/lock.h"
#include "inject/session/parts/queue.h"
#include "inject/session/parts/quit.h"
#include "inject/session/parts/remote.h"

enum {
    IDLE_AFTER_NS = 250 * NS_PER_MS,
    QUIT_AFTER_S = 2,
    TIMEOUT_S = 10,
};

static int64_t last_frame_ns;
static int64_t asked_for_frame_ns;

void idle_note_frame(void) {
    last_frame_ns = real_time_ns();
}

/* Each stays in the queue as a command that does nothing, or that ends a diagnosis under way. */
static void time_out_requests(int64_t made_before_ns) {
    struct error why;
    error_format(&why, "it needs a frame, and the app has presented none for %d s", TIMEOUT_S);
    if (frame_capture_refusal()) {
        text_format_more(why.text, sizeof why.text,
                         ". The last one could not be frozen, because %s", frame_capture_refusal());
    }
    const struct queued *queued;
    for (size_t i = 0; (queued = queue_at(i)); i++) {
        const struct request *request = queued->answer ? queued->answer->request : NULL;
        if (request && request->has_client && request->made_ns < made_before_ns) {
            bool is_under_way = i == 0 && diagnosing_state() != DIAGNOSIS_NONE;
            queue_fail_request(i, why.text, is_under_way ? COMMAND_DIAGNOSE : COMMAND_STATUS);
        }
    }
}

/* Says whether it is time to quit. */
static bool serve(void) {
    int64_t now_ns = real_time_ns();
    int64_t idle_ns = now_ns - last_frame_ns;
    if (idle_ns < IDLE_AFTER_NS) {
        return false;
    }
    remote_queue_commands();
    commands_run();
    const struct queued *next = queue_peek();
    if (next && next->answer && next->command.id == COMMAND_QUIT &&
        idle_ns > QUIT_AFTER_S * NS_PER_SECOND) {
        quit_request(queue_pop().answer);
        return true;
    }
    if (next && now_ns - asked_for_frame_ns > IDLE_AFTER_NS) {
        asked_for_frame_ns = now_ns;
        input_request_x11_frames();
    }
    if (idle_ns > TIMEOUT_S * NS_PER_SECOND) {
        time_out_requests(now_ns - TIMEOUT_S * NS_PER_SECOND);
    }
    return false;
}

void idle_serve_requests(void) {
    if (!session_try_lock()) {
        return;
    }
    bool must_exit = serve();
    int status = must_exit ? ending_quit() : 0;
    session_unlock();
    if (must_exit) {
        quitting_exit_from_new_thread(status);
    }
}
