/* The commands for recordings. */
#include "base/output.h"
#include "inject/session/call.h"
#include "inject/session/recording.h"
#include "inject/session/reply.h"
#include "profiler/recording/marks.h"

bool run_mark(struct call *call) {
    marks_add(call->command->text);
    recorder_commit(&call->session->recording.recorder, call->session->presented + 1);
    return true;
}

bool run_record(struct call *call) {
    struct session *session = call->session;
    if (switching_apply(call->command->switching, session_is_recording(session))) {
        return recording_start_recording(session, call->path, &call->error);
    }
    if (!session_is_recording(session)) {
        return FAIL(&call->error, "nothing is being recorded");
    }
    struct writer_listener listener =
        reply_when_written(call->queued, session->recording.recorder.live_path);
    call->is_deferred = listener.notify != NULL;
    call->path = NULL;
    recording_stop_recording(session, listener);
    return true;
}

bool run_save_last(struct call *call) {
    const char *recorded = call->session->options.record_path;
    if (recorded && output_is_same_file(recorded, call->path)) {
        return FAIL(&call->error, "'%.400s' is being recorded in this run; give another name",
                    call->path);
    }
    struct writer_listener listener = reply_when_written(call->queued, call->path);
    bool is_saving = recording_save_last(call->session, call->path, listener, &call->error);
    call->is_deferred = is_saving && listener.notify;
    if (!is_saving) {
        reply_cancel_listener(listener);
    }
    return is_saving;
}

bool run_trigger(struct call *call) {
    struct recording *recording = &call->session->recording;
    if (recording->recorder.flight.max_ns == 0) {
        return FAIL(&call->error, "the flight recorder is off, since flight_seconds is 0");
    }
    recording_save_if_triggered(call->session);
    recording->saves = 0;
    return trigger_parse(&recording->trigger, call->command->text, &call->error);
}
