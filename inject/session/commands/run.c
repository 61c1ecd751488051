#include "inject/session/commands/run.h"

#include "hud/bindings.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/profiles.h"

bool run_fail_without(struct command_run *run, const char *problem, const char *action,
                      const char *commands) {
    return run_is_from_hud(run) ? FAIL(&run->error, "%s; first %s", problem,
                                       binding_advice(action, hud_state_view()->uses_touch).text)
                                : FAIL(&run->error, "%s; use '%s' first", problem, commands);
}

bool run_check_frozen(struct command_run *run) {
    return freeze_is_on() || run_fail_without(run, "no frame is frozen", "freeze", "freeze");
}

bool run_report_cancelled(struct command_run *run) {
    queue_drop_dependents(run->queued->batch);
    run->path = NULL;
    return run_is_from_hud(run) || FAIL(&run->error, "cancelled");
}

size_t run_move(struct command_run *run, size_t from, size_t count, const char *noun) {
    size_t destination = command_destination(run->command, from, count);
    if (count == 0) {
        error_format(&run->error, "the frame has no %ss",
                     debugger_summary(freeze_debugger())->draws.count ? noun : "draw");
    } else if (destination == 0) {
        error_format(&run->error, "there is no %s %llu; the range is 1-%zu", noun,
                     (unsigned long long)run->command->number, count);
    }
    return destination;
}

bool run_select_draw(size_t number) {
    if (number) {
        debugger_select(freeze_debugger(), number);
        profiles_set_cursor(number);
    }
    return number != 0;
}

struct json run_begin_document(const struct command_run *run) {
    return run->path ? (struct json){0} : JSON_ON_ONE_LINE;
}

bool run_deliver(struct command_run *run, struct json *document) {
    if (run->path) {
        return json_save(document, run->path, &run->error);
    }
    bool is_whole = !document->text.failed;
    if (is_whole && run->queued->answer) {
        json_verbatim(&run->queued->answer->details, "result", text_string(&document->text));
    }
    text_finish(&document->text);
    return is_whole || FAIL(&run->error, "out of memory");
}
