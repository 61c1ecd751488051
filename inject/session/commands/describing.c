/* The commands that give a frozen frame to the viewer's page, live or as a file. */
#include "base/output.h"
#include "frame_debugger/description.h"
#include "inject/api/api.h"
#include "inject/api/experiment_mask.h"
#include "inject/session/commands/handlers.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_loop.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/naming.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/profiles.h"
#include "inject/session/parts/shader_edits.h"
#include "profiler/experiments.h"
#include "viewer/color_key.h"
#include "viewer/snapshot.h"

#include <errno.h>

/* What makes the pictures differ from the app's own. */
static void write_conditions(struct json *json, const char *key) {
    json_begin_object(json, key);
    json_begin_array(json, "experiments");
    for (size_t i = 0; i < EXPERIMENT_COUNT; i++) {
        if (experiments_alter_draws(experiment_mask_effective() & EXPERIMENT_BIT(i))) {
            json_string(json, NULL, experiments[i].label);
        }
    }
    json_end_array(json);
    json_integer(json, "shader_edits", (int64_t)present_api()->count_shader_edits());
    json_end_object(json);
}

static bool describe_draw(struct command_run *run, struct json *json, bool has_all_names) {
    struct debugger *debugger = freeze_debugger();
    struct parts parts = parts_begin(debugger_picture_bases(debugger));
    bool is_valid = parts_note_held(&parts, run->command->text, &run->error);
    if (is_valid) {
        json_begin_object(json, NULL);
        parts_write_id(json, "names", debugger_summary(debugger)->origins.names_hash);
        json_bool(json, "has_all_names", has_all_names);
        write_conditions(json, "conditions");
        json_begin_object(json, "draw");
        description_write_draw(json, debugger, experiment_mask_effective(), &parts);
        color_key_write(json, &debugger_step(debugger)->legend, experiment_mask_effective());
        json_end_object(json);
        parts_write(&parts, json);
        json_end_object(json);
    }
    parts_finish(&parts);
    return is_valid;
}

bool handle_describe(struct command_run *run) {
    if (!run->queued->answer || !run->queued->answer->request->has_client) {
        return FAIL(&run->error, "only the viewer and vhud ctl can take its reply");
    }
    if (!run_check_frozen(run)) {
        return false;
    }
    bool has_all_names = naming_has_all();
    struct json json = JSON_ON_ONE_LINE;
    switch (run->command->choice) {
    case DESCRIBE_FRAME:
        description_write_frame(&json, NULL, freeze_debugger());
        return run_deliver(run, &json);
    case DESCRIBE_DRAW:
        return describe_draw(run, &json, has_all_names) && run_deliver(run, &json);
    case DESCRIBE_SHADERS:
        return shader_edits_describe(&json, &run->error) && run_deliver(run, &json);
    default:
        if (profiles_latest()) {
            profile_write(profiles_latest(), &json);
        } else {
            json_string(&json, NULL, NULL);
        }
        return run_deliver(run, &json);
    }
}

static double take_snapshot_step(void *job) {
    return snapshot_job_run_next(job);
}

/* A frame that cannot be profiled still has much to show. */
static enum outcome make_page(struct command_run *run, struct text *page) {
    struct view view = *hud_state_view();
    enum outcome profiling = ensure_profile(run);
    *hud_state_view() = view;
    if (profiling == OUTCOME_CANCELLED) {
        return OUTCOME_CANCELLED;
    }
    struct json conditions = JSON_FOR_PAGE;
    write_conditions(&conditions, NULL);
    struct snapshot_subject subject = {
        .debugger = freeze_debugger(),
        .experiments = experiment_mask_effective(),
        .conditions = text_string(&conditions.text),
        .app = program_invocation_short_name,
        .renderer = present_surface()->device.renderer,
        .profile = profiles_latest(),
        .why_no_profile = profiling == OUTCOME_FAILED ? run->error.text : "out of memory",
    };
    struct snapshot_job *job = snapshot_job_create(&subject, &run->error);
    page->failed = conditions.text.failed;
    text_finish(&conditions.text);
    if (!job) {
        return OUTCOME_FAILED;
    }
    bool is_done = freeze_loop_work("saving every draw", take_snapshot_step, job);
    if (is_done) {
        snapshot_job_make_page(job, page);
    }
    snapshot_job_destroy(job);
    return is_done ? OUTCOME_DONE : OUTCOME_CANCELLED;
}

static bool deliver_page(struct command_run *run, const struct text *page) {
    if (run->path) {
        return output_save(run->path, OUTPUT_REPORT, page, &run->error);
    }
    json_string(&run->queued->answer->details, "result", text_string(page));
    return !page->failed || FAIL(&run->error, "out of memory");
}

bool handle_snapshot(struct command_run *run) {
    if (!run->path && !(run->queued->answer && run->queued->answer->request->has_client)) {
        return FAIL(&run->error, "the file name is missing");
    }
    /* The work is long, so a file that cannot be written is found out first. */
    if (run->path && !output_check(run->path, OUTPUT_REPORT, &run->error)) {
        return false;
    }
    struct text page = {0};
    enum outcome outcome = make_page(run, &page);
    bool is_done = outcome == OUTCOME_CANCELLED
                       ? run_report_cancelled(run)
                       : outcome == OUTCOME_DONE && deliver_page(run, &page);
    text_finish(&page);
    return is_done;
}
