/* A captured frame, and the table through which the debugger reaches the API that it came from. */
#pragma once

#include "base/shader_sources.h"
#include "frame_debugger/pixel_history.h"
#include "frame_debugger/step.h"
#include "frame_debugger/summary.h"
#include "frame_debugger/warnings.h"

/* The first member of each API's own frame. */
struct captured_frame {
    const struct frame_ops *ops;
    struct frame_summary summary;
    unsigned experiments; /* the mask under which a replay renders what the app did */
};

struct draw_shaders {
    size_t draw_number;
    uint64_t hash;                  /* of `original` */
    struct shader_sources original; /* the app's */
    struct shader_sources edited;
    bool is_edited;
};

static inline struct shader_sources *draw_shaders_in_use(struct draw_shaders *shaders) {
    return shaders->is_edited ? &shaders->edited : &shaders->original;
}

static inline void draw_shaders_finish(struct draw_shaders *shaders) {
    shader_sources_finish(&shaders->original);
    shader_sources_finish(&shaders->edited);
}

/*
 * Every member is called on the thread that presented the frame. All but `open` and `destroy` need
 * an open frame, and may replay it. Draws count from 1, and 0 stands for a frame that has none.
 */
struct frame_ops {
    /* Makes the frame ready for replays, replays it once, and sets summary.differing_pixels. */
    void (*open)(struct captured_frame *frame);

    /* Leaves everything as the app left it, however the replays went. */
    void (*close)(struct captured_frame *frame);

    /* Frees a frame that is not open, and carries out the deletes that its capture put off. */
    void (*destroy)(struct captured_frame *frame);

    /* Fills in a step that has been cleared. Shader edits apply. */
    void (*step)(struct captured_frame *frame, struct step_request request, struct step *step);

    /* Reads the nearest layer of a draw's main attachment, as it is just after that draw. */
    bool (*read_target)(struct captured_frame *frame, size_t draw_number, int layer,
                        unsigned experiments, struct pixels *pixels, struct error *error);

    /* Adds those of the whole frame to an empty list. */
    void (*find_warnings)(struct captured_frame *frame, struct warnings *warnings);

    /* Fills in the touches of the pixel that `history` names, with no experiment on. */
    bool (*trace_pixel)(struct captured_frame *frame, struct pixel_history *history,
                        struct error *error);

    /* Adds the draw's arguments, state and calls to the `inspect` file's open "draw" object. */
    void (*write_draw)(struct captured_frame *frame, size_t draw_number,
                       const struct draw_view *view, struct json *json);

    /*
     * Fills in `shaders` for its draw_number, or if that is 0 for the first draw with its hash. The
     * caller frees the sources, after a failure too.
     */
    bool (*read_shaders)(struct captured_frame *frame, struct draw_shaders *shaders,
                         struct error *error);

    /*
     * Replaces this draw's shaders wherever they are used, in replays and in the running app. If
     * the sources do not build, the last good ones stay.
     */
    bool (*edit_shaders)(struct captured_frame *frame, size_t draw_number,
                         const struct shader_sources *sources, struct error *error);
};
