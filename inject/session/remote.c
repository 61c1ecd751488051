#include "inject/session/remote.h"

#include "base/log.h"
#include "base/real_time.h"
#include "base/run_clock.h"
#include "inject/control/status.h"
#include "inject/session/call.h"
#include "inject/session/commands.h"
#include "inject/session/diagnosing.h"
#include "inject/session/queue.h"

enum {
    IDLE_AFTER_NS = 250 * NS_PER_MS,
    QUIT_AFTER_S = 2,
    GIVE_UP_AFTER_S = 10,
};

void remote_take_requests(struct session *session) {
    for (struct request *request; (request = request_take());) {
        session->has_had_client |= request->has_client;
        queue_add_request(session, request);
    }
}

void remote_publish_frame(const struct surface *surface, uint64_t frame, bool is_presented) {
    const struct sample *sample = history_sample(&surface->history, 0);
    struct frame_status status = {
        .frame = frame,
        .time_s = ns_to_ms(surface->presented_run_ns) / 1000,
        .surface = surface->number,
        .fps = 1000 / history_frame_ms(&surface->history),
    };
    status_set_frame(&status, sample, is_presented);
}

void remote_publish_standing(struct session *session) {
    if (session->published_revision == session->revision) {
        return;
    }
    session->published_revision = session->revision;
    const struct recording *recording = &session->recording;
    struct session_status session_status = {
        choices_name(&mode_choices, session->view.mode),
        diagnosing_is_on(session) ? session->diagnosing.user_experiments : capture_live_experiments,
        session_is_frozen(session),
        session_is_frozen(session) ? debugger_selected(session->frozen) : 0};
    text_format(session_status.recording, sizeof session_status.recording, "%s",
                session_is_recording(session) ? recording->recorder.live_path : "");
    text_format(session_status.trigger, sizeof session_status.trigger, "%s",
                recording->trigger.count ? recording->trigger.text : "");
    status_set_session(&session_status);
}

/* Each keeps its place as a command that does nothing, or that ends a diagnosis under way. */
static void give_up_on_overdue(struct session *session, int64_t made_before_ns) {
    struct error why;
    error_format(&why, "it needs a frame, and the app has presented none for %d s",
                 GIVE_UP_AFTER_S);
    for (size_t i = session->queue_head; i < session->queue.count; i++) {
        struct queued *queued = &session->queue.items[i];
        struct answer *answer = queued->answer;
        if (answer && answer->request->has_client && answer->request->made_ns < made_before_ns) {
            bool is_under_way = i == session->queue_head &&
                                (diagnosing_is_on(session) || session->diagnosing.has_ended);
            *queued =
                (struct queued){{is_under_way ? COMMAND_DIAGNOSE : COMMAND_STATUS}, queued->batch};
            answer_give(answer, why.text);
        }
    }
}

bool remote_attend(struct session *session) {
    static int64_t attended_ns;
    int64_t now_ns = real_time_ns();
    int64_t idle_ns = now_ns - session->looked_ns;
    if (idle_ns < IDLE_AFTER_NS) {
        return false;
    }
    remote_take_requests(session);
    commands_run(session);
    const struct queued *next = queue_peek(session);
    if (next && next->answer && next->command.id == COMMAND_QUIT &&
        idle_ns > QUIT_AFTER_S * NS_PER_SECOND) {
        session->is_quitting = true;
        session->quit_answer = queue_pop(session).answer;
        return true;
    }
    if (next && now_ns - attended_ns > IDLE_AFTER_NS) {
        attended_ns = now_ns;
        input_request_x11_frames();
    }
    if (idle_ns > GIVE_UP_AFTER_S * NS_PER_SECOND) {
        give_up_on_overdue(session, now_ns - GIVE_UP_AFTER_S * NS_PER_SECOND);
    }
    return false;
}

static bool has_client(const struct call *call) {
    return call->queued->answer && call->queued->answer->request->has_client;
}

bool run_status(struct call *call) {
    remote_publish_standing(call->session);
    if (has_client(call)) {
        status_write(&call->queued->answer->details);
    } else if (!queued_is_by_hand(call->queued)) {
        struct json json = JSON_ON_ONE_LINE;
        text_append(&json.text, "vhud: ");
        json_begin_object(&json, NULL);
        status_write(&json);
        json_end_object(&json);
        text_append(&json.text, "\n");
        log_write(json.text.data, json.text.length);
        text_finish(&json.text);
    }
    return true;
}

/* The client's own thread does the watching, once this has had its turn. */
bool run_watch(struct call *call) {
    return has_client(call) || FAIL(&call->error, "it is for vhud ctl; --log writes a row a frame");
}
