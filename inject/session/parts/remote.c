#include "inject/session/parts/remote.h"

#include "inject/api/experiment_mask.h"
#include "inject/control/status.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/queue.h"
#include "inject/session/parts/recording.h"

static bool has_had_client;
static uint64_t published_revision;

void remote_queue_commands(void) {
    recording_serve_viewers();
    for (struct request *request; (request = request_take());) {
        has_had_client |= request->has_client;
        queue_add_request(request);
    }
}

bool remote_has_had_client(void) {
    return has_had_client;
}

void remote_publish_status(void) {
    if (published_revision == hud_state_revision()) {
        return;
    }
    published_revision = hud_state_revision();
    struct session_status status = {
        .mode = choices_name(&mode_choices, hud_state_view()->mode),
        .experiments = experiment_mask_of_user(),
        .is_frozen = freeze_is_on(),
        .draw = freeze_is_on() ? debugger_selected(freeze_debugger()) : 0,
    };
    if (freeze_is_on()) {
        status.caveats = debugger_summary(freeze_debugger())->caveats;
    }
    text_format(status.recording, sizeof status.recording, "%s", recording_path());
    text_format(status.trigger, sizeof status.trigger, "%s", recording_trigger());
    struct hud_condition condition = freeze_condition_describe();
    text_format(status.condition, sizeof status.condition, "%s",
                condition.text ? condition.text : "");
    status.condition_cost_ms = condition.cost_ms;
    error_format(&status.last_miss, "%s", condition.last_miss ? condition.last_miss : "");
    error_format(&status.met, "%s", condition.met ? condition.met : "");
    status_set_session(&status);
}
