/* A frozen frame as the viewer's page, which a colleague can step through offline. */
#pragma once

#include "frame_debugger/debugger.h"
#include "profiler/replay/profile.h"

enum {
    SNAPSHOT_MAX_MIB = 32,
    SNAPSHOT_MAX_SECONDS = 20, /* for the replays of its draws */
};

struct snapshot_subject {
    struct debugger *debugger;
    unsigned experiments;
    const char *conditions; /* the JSON that says what alters the pictures */
    const char *app;
    const char *renderer;
    const struct profile *profile;
    const char *why_no_profile; /* where that is NULL */
};

struct snapshot_job;

/* NULL with the reason. The debugger's selection is the job's until it is destroyed. */
struct snapshot_job *snapshot_job_create(const struct snapshot_subject *subject,
                                         struct error *error);
void snapshot_job_destroy(struct snapshot_job *job);

/* Takes at most one replay, and returns the progress. At 1, the page can be made. */
double snapshot_job_run_next(struct snapshot_job *job);
void snapshot_job_make_page(struct snapshot_job *job, struct text *page);
