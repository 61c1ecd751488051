#include "inject/session/parts/page_facts.h"

#include "inject/api/api.h"
#include "inject/api/experiment_mask.h"
#include "inject/clock/app_clock.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/freeze.h"
#include "inject/session/parts/freeze_condition.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/present.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/profiles.h"
#include "inject/session/parts/recording.h"

#include <string.h>

static void add_frozen_frame(struct page_facts *facts, struct debugger *debugger) {
    const struct frame_summary *summary = debugger_summary(debugger);
    const struct inspector_rows *history =
        &debugger_step(debugger)->view.inspectors[INSPECTOR_PIXEL];
    facts->frozen_frame = summary->number;
    const struct viewer *viewer = debugger_viewer(debugger);
    /* All are 0 when a freeze begins. */
    const int picture[COUNT_OF(facts->picture)] = {viewer->selector.attachment -
                                                       FRAME_MAIN_ATTACHMENT,
                                                   (int)viewer->selector.texture,
                                                   viewer->selector.level,
                                                   viewer->selector.layer,
                                                   (int)viewer->channel,
                                                   viewer->zoom - 1,
                                                   viewer->has_cursor + viewer->cursor[0],
                                                   viewer->cursor[1]};
    memcpy(facts->picture, picture, sizeof picture);
    facts->inspector = (int)viewer->inspector;
    facts->inspector_row = viewer->rows[viewer->inspector];
    facts->has_other_notes |= caveats_is_partial(&summary->caveats) ||
                              summary->caveats.refused_frame || freeze_condition_describe().met;
    if (history->rows.count > 0) {
        text_format(facts->traced_pixel, sizeof facts->traced_pixel, "%s",
                    history->rows.items[0].value);
    }
}

static void add_profile(struct page_facts *facts, const struct profile *profile, size_t cursor) {
    facts->profiled_frame = profile->frame;
    facts->what_if_ms =
        number_known(profile->what_if.ms[WHAT_IF_AS_IS]) ? profile->what_if.ms[WHAT_IF_AS_IS] : 0;
    facts->has_what_if =
        cursor && profile->what_if.bucket == profile_entry(profile, cursor)->bucket;
}

void page_facts_update(void) {
    const struct verdict *verdict = diagnosing_verdict();
    struct page_facts facts = {
        .experiments = experiment_mask_of_user(),
        .has_condition = freeze_condition_text() != NULL,
        .has_other_notes =
            app_clock_speed() != 1 || recording_is_on() || present_api()->count_shader_edits() > 0,
        .diagnosed_frame = verdict ? verdict->frame : 0,
    };
    for (size_t i = 0; i < STYLE_MAX_GRAPHS; i++) {
        facts.graphs |= process_settings()->style.graphs[i].count > 0 ? 1U << i : 0;
    }
    if (freeze_is_on()) {
        add_frozen_frame(&facts, freeze_debugger());
    }
    if (profiles_latest()) {
        add_profile(&facts, profiles_latest(), profiles_cursor());
    }
    pages_follow(hud_state_view(), &facts);
}
