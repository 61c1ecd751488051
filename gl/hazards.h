/*
 * What would make it harmful for vhud to alter the next draw, to issue a draw of its own, or to
 * replay a frame. Everything that touches the app's context asks here, and names the hazards that
 * bear on it. What vhud cannot find out counts as a hazard.
 */
#pragma once

#include "gl/driver.h"

/* In the order in which they are given as a reason. */
enum gl_hazard {
    GL_HAZARD_OLD_CONTEXT = 1 << 0, /* or none that vhud saw made */
    GL_HAZARD_NO_ERROR = 1 << 1,
    GL_HAZARD_INSIDE_BEGIN_END = 1 << 2, /* where GL cannot be asked */
    GL_HAZARD_OPEN_LIST = 1 << 3,
    GL_HAZARD_FEEDBACK = 1 << 4, /* transform feedback */
    GL_HAZARD_PAUSED_FEEDBACK = 1 << 5,
    GL_HAZARD_RENDER_MODE = 1 << 6, /* GL_FEEDBACK or GL_SELECT */
    GL_HAZARD_SUBROUTINES = 1 << 7,
    GL_HAZARD_DELETED_PROGRAM = 1 << 8,
    GL_HAZARD_UNLINKED_PROGRAM = 1 << 9, /* its old executable runs until it is unbound */
    GL_HAZARD_COUNTING_QUERY = 1 << 10,
    GL_HAZARD_TIMING_QUERY = 1 << 11,
    GL_HAZARD_CONDITIONAL_RENDER = 1 << 12,
    GL_HAZARD_SHADER_STORES = 1 << 13, /* to storage buffers, images or atomic counters */
    GL_HAZARD_IMPLICIT_RESOLVE = 1 << 14,
    GL_HAZARD_PIXEL_LOCAL_STORAGE = 1 << 15,
    GL_HAZARD_UNKNOWN_COMMAND = 1 << 16, /* one that may draw, copy or count unseen */
    GL_HAZARD_UNSAVED_STATE = 1 << 17,   /* set by index, or by an extension */
    GL_HAZARD_BINDLESS_STORES = 1 << 18,
    GL_HAZARD_SHARED_DRAWING = 1 << 19, /* another thread would see a change to a texture */
    GL_HAZARD_UNFILLED_POLYGONS = 1 << 20,
    GL_HAZARD_UNPACK_BUFFER = 1 << 21,
    GL_HAZARD_QUERY_BUFFER = 1 << 22, /* a result's address would be taken as an offset into it */
    GL_HAZARD_MULTIVIEW = 1 << 23,    /* its program would not draw to an image of one layer */
};

enum {
    /* A call of vhud's would raise an error, or be stored in the app's display list. */
    GL_HAZARDS_OF_ANY_CALL = GL_HAZARD_INSIDE_BEGIN_END | GL_HAZARD_OPEN_LIST,
    /* Or one that fails would do damage. */
    GL_HAZARDS_OF_CALLS = GL_HAZARDS_OF_ANY_CALL | GL_HAZARD_OLD_CONTEXT | GL_HAZARD_NO_ERROR,
    /* The app's program could not be left and then used again as it was. */
    GL_HAZARDS_OF_REBINDING = GL_HAZARDS_OF_CALLS | GL_HAZARD_FEEDBACK | GL_HAZARD_SUBROUTINES |
                              GL_HAZARD_DELETED_PROGRAM | GL_HAZARD_UNLINKED_PROGRAM,
    /* The app's draw writes to more than its framebuffer. */
    GL_HAZARDS_OF_ALTERING = GL_HAZARD_FEEDBACK | GL_HAZARD_RENDER_MODE | GL_HAZARD_SHADER_STORES |
                             GL_HAZARD_UNKNOWN_COMMAND,
    /* On a tiled GPU, these live only until the tiles are written out. */
    GL_HAZARDS_OF_WAITING = GL_HAZARD_IMPLICIT_RESOLVE | GL_HAZARD_PIXEL_LOCAL_STORAGE,
    /* A draw with a program of vhud's would show in more than its pixels, or would not run. */
    GL_HAZARDS_OF_DRAWING = GL_HAZARDS_OF_REBINDING | GL_HAZARD_PAUSED_FEEDBACK |
                            GL_HAZARD_RENDER_MODE | GL_HAZARD_COUNTING_QUERY |
                            GL_HAZARD_CONDITIONAL_RENDER | GL_HAZARD_PIXEL_LOCAL_STORAGE |
                            GL_HAZARD_UNKNOWN_COMMAND,
    /* The app's draw could not be issued once more, to another target, unnoticed. */
    GL_HAZARDS_OF_REPEATING = GL_HAZARDS_OF_DRAWING | GL_HAZARDS_OF_ALTERING |
                              GL_HAZARDS_OF_WAITING | GL_HAZARD_TIMING_QUERY | GL_HAZARD_MULTIVIEW,
    /* The composite could not upload and draw with the little state that it saves. */
    GL_HAZARDS_OF_COMPOSITING = GL_HAZARDS_OF_DRAWING | GL_HAZARD_UNSAVED_STATE |
                                GL_HAZARD_UNFILLED_POLYGONS | GL_HAZARD_UNPACK_BUFFER,
};

/*
 * Which of `wanted` the current context and its next draw have. Only those are looked for. Needs no
 * guard, and raises no error.
 */
unsigned gl_hazards(unsigned wanted);

/* The reason for the first of them, worded to follow "because". NULL for none. */
const char *gl_hazard_reason(unsigned hazards);

/* The app calls a command that gl/policy.txt has no class for. */
void gl_hazards_note_unsupported(enum gl_id id);

/* The app calls one that is newer than gl.xml. */
void gl_hazards_note_unknown(const char *name);

/* The current context is about to draw. Not needed for each draw. */
void gl_hazards_note_drawing(void);

/* Called from inject/gl/notes.txt. */
void gl_hazards_note_conditional_render(bool has_begun);
