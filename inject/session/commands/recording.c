/* The commands for recordings. */
#include "inject/session/parts/recording.h"
#include "base/output.h"
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/reply.h"

bool handle_mark(struct command_run *run) {
    recording_add_mark(run->command->text);
    return true;
}

bool handle_record(struct command_run *run) {
    if (switching_apply(run->command->switching, recording_is_on())) {
        return recording_start(run->path, &run->error);
    }
    if (!recording_is_on()) {
        return FAIL(&run->error, "nothing is being recorded");
    }
    struct writer_listener listener = reply_when_written(run->queued, recording_path());
    run->is_deferred = listener.notify != NULL;
    run->path = NULL;
    recording_stop(listener);
    return true;
}

bool handle_save_last(struct command_run *run) {
    const char *recorded = process_options()->record_path;
    if (recorded && output_is_same_file(recorded, run->path)) {
        return FAIL(&run->error, "'%.400s' is being recorded in this run; give another name",
                    run->path);
    }
    struct writer_listener listener = reply_when_written(run->queued, run->path);
    bool is_saving = recording_save_last(run->path, listener, &run->error);
    run->is_deferred = is_saving && listener.notify;
    if (!is_saving) {
        reply_cancel_listener(listener);
    }
    return is_saving;
}

bool handle_trigger(struct command_run *run) {
    return recording_set_trigger(run->command->text, &run->error);
}
