/* What a captured frame did, in plain data that the HUD can read without any GL header. */
#pragma once

#include "base/choice.h"
#include "frame_debugger/caveats.h"
#include "frame_debugger/origins.h"

#include <stdint.h>

enum frame_event_kind {
    FRAME_EVENT_DRAW,
    FRAME_EVENT_CLEAR,
    FRAME_EVENT_BLIT,
    FRAME_EVENT_DISPATCH,
};

enum {
    FRAME_NAME_SIZE = 64,
};

/* The colours come first, from 0. */
enum {
    FRAME_MAIN_ATTACHMENT = -1, /* the first colour that is drawn to, or else the depth */
    FRAME_DEPTH_ATTACHMENT = 8,
    FRAME_STENCIL_ATTACHMENT,
    FRAME_MAX_ATTACHMENTS,
};

extern const char *const frame_attachment_names[FRAME_MAX_ATTACHMENTS];
extern const struct choices frame_attachment_choices;

struct frame_target {
    char name[FRAME_NAME_SIZE];
    const char *format; /* NULL when unknown */
    uint32_t framebuffer;
    unsigned attachments; /* a bit for each */
    int width;
    int height;
    bool is_cleared; /* all of its colour, at some point of the frame */
};

/* A call that renders. */
struct frame_event {
    enum frame_event_kind kind;
    const char *call;
    const char *label;  /* of its vertex array, or else its program; "" for none */
    const char *group;  /* the innermost debug group; "" outside them */
    const char *groups; /* all of them, joined by " / " */
    size_t draw_number; /* from 1; 0 for all but draws */
    int64_t triangles;  /* negative when unknown */
    size_t target;      /* an index into `targets` */
    size_t call_index;  /* its first call, and one past its last */
    size_t call_end;
    bool clears_color;
    unsigned sparing; /* what the experiments held back from it, as bits for their mask */
    const struct frame_draw *draw; /* NULL for all but draws */
    unsigned context;              /* the app's, by its number */
    const struct origin *origin;   /* NULL where its stack could not be taken */
};

struct frame_summary {
    uint64_t number;
    const char *api; /* "gl" or "gles" */
    ARRAY(struct frame_event) events;
    ARRAY(struct frame_target) targets;
    ARRAY(size_t) draws;    /* indices into `events` */
    struct origins origins; /* of the events, and of the calls that raised an error */

    /* How a whole replay compared with what the app rendered. */
    size_t differing_pixels;
    struct frame_caveats caveats;
};

/* "exact", "differs", or "partial" for a frame that matches but has something left out. */
const char *frame_summary_replay(const struct frame_summary *summary);

/* Its label, or else the function and line that issued it. "" if it has neither. */
struct call_site_text frame_event_name(const struct frame_event *event);

static inline const struct frame_event *frame_summary_draw(const struct frame_summary *summary,
                                                           size_t draw_number) {
    return &summary->events.items[summary->draws.items[draw_number - 1]];
}

static inline const struct frame_target *frame_summary_target(const struct frame_summary *summary,
                                                              size_t draw_number) {
    return &summary->targets.items[frame_summary_draw(summary, draw_number)->target];
}

/* A pass is a run of draws with one target and one debug group. They count from 1. */
bool frame_summary_ends_pass(const struct frame_summary *summary, size_t draw_number);
size_t frame_summary_pass_of(const struct frame_summary *summary, size_t draw_number);
size_t frame_summary_end_of_pass(const struct frame_summary *summary, size_t pass);
