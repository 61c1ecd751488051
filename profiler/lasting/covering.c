/* The draw is issued over black and over white. Any pixel that it leaves tells the two apart. */
#include "profiler/lasting/covering.h"

#include "gl/hazards.h"
#include "profiler/live/probe.h"
#include "profiler/usage/usage.h"

struct trial {
    const struct gl_draw *draw;
    bool covers;
};

static void draw_over_both(void *data, const struct probe_scratch *scratch) {
    struct trial *trial = data;
    struct pixels pictures[2] = {0};
    GLfloat app_color[4] = {0};
    gl_GetFloatv(GL_COLOR_CLEAR_VALUE, app_color);
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        GLfloat grey = (GLfloat)i;
        gl_ClearColor(grey, grey, grey, grey);
        gl_Clear(GL_COLOR_BUFFER_BIT);
        gl_draw_issue(trial->draw);
        probe_read(scratch, &pictures[i]);
    }
    gl_ClearColor(app_color[0], app_color[1], app_color[2], app_color[3]);
    trial->covers = pictures[0].data && pictures[1].data &&
                    pixels_count_differing(&pictures[0], &pictures[1]) == 0;
    pixels_finish(&pictures[0]);
    pixels_finish(&pictures[1]);
}

bool covering_try(const struct gl_draw *draw) {
    /* Blending may add to a target that has more range than the scratch one. */
    if (gl_IsEnabled(GL_BLEND)) {
        return false;
    }
    struct usage *usage = usage_current();
    if (usage) {
        statistics_drop(&usage->statistics);
    }
    /* An experiment changes what the app's timers read in any case. */
    unsigned hazards = GL_HAZARDS_OF_REPEATING & ~GL_HAZARD_TIMING_QUERY;
    struct trial trial = {draw};
    return !probe_aside(hazards, draw_over_both, &trial) && trial.covers;
}
