/* A captured frame while it stands in for the app's: what is selected, and how that looks. */
#pragma once

#include "frame_debugger/frame_ops.h"
#include "frame_debugger/parts.h"
#include "frame_debugger/viewer.h"

struct debugger;

/* What a step depends on besides the debugger's own state. */
struct debugger_display {
    unsigned experiments;
    bool shows_outline; /* if the viewer highlights too */
};

/*
 * Checks whether the frame replays exactly, and selects its last draw. The frame is borrowed. A
 * process has one frozen frame at a time, so this allocates nothing and cannot fail.
 */
struct debugger *debugger_open(struct captured_frame *frame);

/* Leaves the API's state as the app left it. */
void debugger_close(struct debugger *debugger);
const struct frame_summary *debugger_summary(const struct debugger *debugger);

/* A draw's number; 0 only in a frame without draws. The next update follows a new selection. */
size_t debugger_selected(const struct debugger *debugger);
void debugger_select(struct debugger *debugger, size_t draw_number);

/* The settings, for the caller to change. The next update follows them. */
struct viewer *debugger_viewer(struct debugger *debugger);

/* These are as the last update left them. The image is the step's, as the viewer shows it. */
const struct step *debugger_step(const struct debugger *debugger);
const struct image *debugger_image(const struct debugger *debugger);

/* Changes whenever the image does, and never repeats, even for another frame. */
uint64_t debugger_image_revision(const struct debugger *debugger);

/* They last as long as the freeze. */
struct picture_bases *debugger_picture_bases(struct debugger *debugger);

/* Replays, unless the step already is what the viewer asks for. */
void debugger_update_step(struct debugger *debugger, struct debugger_display display);

/* Also updates the step. False if there is no image. A width of 0 gives the thinnest outline. */
bool debugger_update_image(struct debugger *debugger, struct debugger_display display,
                           int surface_width);

/* This takes a replay the first time, so it is left until the warnings are wanted. */
void debugger_find_warnings(struct debugger *debugger);
bool debugger_has_found_warnings(const struct debugger *debugger);

/* There are none until they have been found. */
const struct warnings *debugger_warnings(const struct debugger *debugger);
size_t debugger_warning_count(const struct debugger *debugger);

/*
 * Has the names of the frame's stacks looked up, and takes those that have arrived. It never waits.
 * False if nothing has changed. A freeze that never calls this costs no look-up.
 */
bool debugger_update_names(struct debugger *debugger);

/* After shaders have been edited or reset: drops the step and the pixel history. */
void debugger_note_shader_edit(struct debugger *debugger);

/* The selected draw's main attachment, with no outline. It has the viewer's layer. */
bool debugger_read_target(const struct debugger *debugger, unsigned experiments,
                          struct image *image, struct error *error);

/* Writes the `inspect` file for the selected draw. */
bool debugger_save_inspection(struct debugger *debugger, unsigned experiments, const char *path,
                              struct error *error);

/*
 * Opens the history of the pixel at the cursor in its inspector, and writes it to `json`, which a
 * failure leaves untouched. The step must be up to date, and show a target.
 */
bool debugger_trace_pixel(struct debugger *debugger, struct json *json, struct error *error);

/* Those of the selected draw's target, with a bit for each. */
unsigned debugger_attachments(const struct debugger *debugger);

/* The rows of the inspector that is open. */
const struct inspector_rows *debugger_rows(const struct debugger *debugger);

/*
 * These move among the rows of the open inspector that lead to a draw, and return the row that they
 * reach. The first step goes to row `from` itself, unless its draw is selected already.
 */
size_t debugger_next_entry(const struct debugger *debugger, size_t from, size_t steps,
                           bool is_forward);
size_t debugger_end_entry(const struct debugger *debugger, size_t from, bool is_last);
