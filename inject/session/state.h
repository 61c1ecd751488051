/* What the files of this folder share. It is one for the process, and guarded by the turn. */
#pragma once

#include "frame_debugger/debugger.h"
#include "frame_debugger/shader_files.h"
#include "hud/hud.h"
#include "inject/control/request.h"
#include "inject/gl/capture_request.h"
#include "inject/launch/options.h"
#include "inject/session/surface.h"
#include "profiler/frame_log.h"
#include "profiler/recording/recorder.h"

struct queued {
    struct command command; /* its path and text are borrowed */
    uint64_t batch;         /* the same for the commands of one key, --at or request */
    uint64_t frame;         /* that an --at gave it for; 0 for any other */
    struct answer *answer;  /* that a request is owed; NULL for any other */
};

/* By a key or the pointer. */
static inline bool queued_is_by_hand(const struct queued *queued) {
    return !queued->frame && !queued->answer;
}

struct recording {
    struct recorder recorder;
    bool has_begun_range; /* that --record gives */
    bool is_in_range;
    char renderer[96];
    char driver[96];
    int width;
    int height;
    struct trigger trigger;
    uint64_t unsaved_frame; /* the first that met it since the last save; 0 for none */
    int64_t next_save_ns;
    unsigned saves;
};

/* A `diagnose` that is under way, or has ended and is yet to be reported. */
struct diagnosing {
    struct diagnosis *diagnosis; /* NULL once it has ended */
    bool has_ended;
    const char *failure; /* NULL for none */
    unsigned surface;    /* its number */
    unsigned user_experiments;
    char label[64];
    struct moment frame_began; /* zero before the first trial */
    int64_t present_began_ns;
    double spent_ms[FRAME_TIME_COUNT];
};

struct session {
    struct options options;
    struct view view;
    uint64_t revision; /* of all that the HUD shows, bar the figures */
    pid_t pid;
    bool is_first_renderer;
    struct frame_log log;
    uint64_t presented;
    unsigned surfaces;
    double last_frame_ms;
    int64_t held_up_ns; /* when vhud last held every surface up */
    struct recording recording;

    /* Commands */
    ARRAY(struct queued) queue;
    size_t queue_head;
    uint64_t batches;
    uint64_t commands_run;
    size_t next_scheduled;
    unsigned keyboard_times_taken;
    bool keyboard_was_held;
    bool has_run_script; /* any of it has been queued */
    bool script_has_failed;
    bool is_quitting;
    struct answer *quit_answer; /* NULL for none */
    bool has_had_client;
    int64_t looked_ns; /* when a presenting thread last looked for requests */
    uint64_t published_revision;
    struct {
        struct error text;
        bool is_failure;
        int64_t until_ns;
    } notice;

    /* The frame that is being presented; the surface is NULL in between */
    struct surface *surface;
    struct captured captured;
    int refusals;
    struct debugger *frozen; /* NULL while the app runs */
    enum mode mode_before_freeze;
    bool must_resume;

    struct hud_task task;
    struct profile *profile;
    size_t profile_cursor;
    struct diagnosing diagnosing;
    struct verdict verdict;
    struct message_list messages;

    shader_watch_list watched_shaders;
    struct error shader_problem; /* "" for none */
};

static inline bool session_is_frozen(const struct session *session) {
    return session->frozen != NULL;
}

static inline struct debugger_display session_display(const struct session *session) {
    return (struct debugger_display){capture_live_experiments,
                                     mode_is_for_frozen_frames(session->view.mode)};
}

static inline bool session_is_recording(const struct session *session) {
    return session->recording.recorder.live != NULL;
}
