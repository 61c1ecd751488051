/*
 * A graphics API that draws nothing, and an app that uses it. A process has one session, so each
 * test here runs in a process of its own.
 */
#pragma once

#include "inject/control/request.h"
#include "inject/session/session.h"
#include "tests/unit/unit.h"

#include <string.h>

enum {
    FAKE_DRAWS = 3, /* in each frame, of 10 triangles each */
    FAKE_WIDTH = 320,
    FAKE_HEIGHT = 240,
};

extern struct fake_api {
    /* For the test to set */
    const char *refusal;  /* of each capture; NULL to make them */
    const char *left_out; /* of each capture; NULL for nothing */
    uint64_t extra_draws; /* counted beside FAKE_DRAWS */
    enum gpu_timing gpu_timing;
    size_t gpu_latency; /* in frames */
    bool fails_to_present;
    void (*while_frozen)(void); /* each time that the frozen frame is shown */

    /* For the test to read */
    struct text calls; /* their names, each followed by a space */
    struct frame_plan plan;
    unsigned captures_planned;
    unsigned captures_alive;
    unsigned huds_drawn;
    unsigned frames_kept;
    bool vsync_is_off;
} fake;

/* Two pbuffers. */
extern struct surface fake_surfaces[2];

/* Starts the session with those options of the launcher's. */
void fake_start_with(const char *const *options);
#define FAKE_START(...) fake_start_with((const char *const[]){__VA_ARGS__, NULL})

bool fake_present_on(struct surface *surface);

/* On the first surface. */
void fake_present(int frames);

/* Posts a line of commands as a client would. The caller releases the request. */
struct request *fake_post(const char *commands);

/* The line of JSON that answers one of its commands, or NULL while that has yet to run. */
const char *fake_answer(const struct request *request, size_t index);

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        if (!whole || !strstr(whole, part)) {                                                      \
            fail_msg("'%s' lacks '%s'", whole ? whole : "(null)", part);                           \
        }                                                                                          \
    } while (0)
