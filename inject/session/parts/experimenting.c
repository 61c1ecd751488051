#include "inject/session/parts/experimenting.h"

#include "inject/api/experiment_mask.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/queue.h"
#include "inject/session/parts/script.h"
#include "profiler/persistence.h"

static bool alters_draws(const struct command *command) {
    return command->id == COMMAND_EXPERIMENT && command->choice != EXPERIMENT_NO_VSYNC &&
           command->switching != SWITCH_OFF;
}

/* Tracking starts early, so that a script's experiment takes effect in the frame that it names. */
static bool one_is_due(void) {
    const struct queued *queued;
    for (size_t i = 0; (queued = queue_at(i)); i++) {
        if (alters_draws(&queued->command)) {
            return true;
        }
    }
    return script_has_command(present_frame_number() + PERSISTENCE_WARM_UP_FRAMES, alters_draws);
}

void experimenting_plan(struct frame_plan *plan) {
    plan->expected_experiments = experiment_mask_effective() | diagnosing_expected_experiments();
    plan->tracks_persistence = experiments_alter_draws(plan->expected_experiments) || one_is_due();
}
