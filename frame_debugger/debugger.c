#include "frame_debugger/debugger.h"

#include "base/log.h"
#include "frame_debugger/inspect_file.h"
#include "frame_debugger/picture.h"
#include "frame_debugger/stack_rows.h"

#include <assert.h>

struct debugger {
    struct captured_frame *frame; /* NULL once it is closed */
    size_t selected;
    struct viewer viewer;

    struct step step;
    struct warnings warnings;
    bool has_warnings;
    struct image image;
    uint64_t image_revision;
    struct picture_bases bases;

    /* What the step and the image were made for */
    struct {
        bool has_step;
        struct step_request request;
        size_t draw_rows; /* those of the draw's inspector that came from the replay */
        enum channel channel;
        int outline_thickness; /* 0 for none */
    } cached;
};

struct debugger *debugger_open(struct captured_frame *frame) {
    static struct debugger instance;
    struct debugger *debugger = &instance;
    *debugger = (struct debugger){
        .selected = frame->summary.draws.count,
        .viewer = {.selector = {FRAME_MAIN_ATTACHMENT}, .highlights = true, .zoom = 1},
        .frame = frame,
        .image_revision = debugger->image_revision,
    };
    frame->ops->open(frame);
    origins_update_names(&frame->summary.origins);
    log_debug(LOG_VHUD, "frame %llu has %zu draws, and its replay differs in %zu pixels",
              (unsigned long long)frame->summary.number, frame->summary.draws.count,
              frame->summary.differing_pixels);
    return debugger;
}

void debugger_close(struct debugger *debugger) {
    assert(debugger->frame);
    debugger->frame->ops->close(debugger->frame);
    step_finish(&debugger->step);
    warnings_finish(&debugger->warnings);
    image_finish(&debugger->image);
    picture_bases_finish(&debugger->bases);
    debugger->frame = NULL;
}

const struct frame_summary *debugger_summary(const struct debugger *debugger) {
    return &debugger->frame->summary;
}

size_t debugger_selected(const struct debugger *debugger) {
    return debugger->selected;
}

void debugger_select(struct debugger *debugger, size_t draw_number) {
    assert(draw_number >= 1 && draw_number <= debugger->frame->summary.draws.count);
    debugger->selected = draw_number;
}

struct viewer *debugger_viewer(struct debugger *debugger) {
    return &debugger->viewer;
}

const struct step *debugger_step(const struct debugger *debugger) {
    return &debugger->step;
}

const struct image *debugger_image(const struct debugger *debugger) {
    return &debugger->image;
}

uint64_t debugger_image_revision(const struct debugger *debugger) {
    return debugger->image_revision;
}

struct picture_bases *debugger_picture_bases(struct debugger *debugger) {
    return &debugger->bases;
}

static bool satisfies(const struct step_request *had, const struct step_request *wanted) {
    return had->draw_number == wanted->draw_number && had->experiments == wanted->experiments &&
           had->wants_mesh >= wanted->wants_mesh && had->wants_outline >= wanted->wants_outline &&
           had->selector.attachment == wanted->selector.attachment &&
           had->selector.texture == wanted->selector.texture &&
           had->selector.level == wanted->selector.level &&
           had->selector.layer == wanted->selector.layer;
}

static bool has_outline(const struct debugger *debugger, struct debugger_display display) {
    return debugger->viewer.highlights && display.shows_outline;
}

/* The warnings and the names come later than the step, and must not cost another replay. */
static void renew_late_rows(struct debugger *debugger) {
    size_t draw_number = debugger->cached.request.draw_number;
    struct inspector_rows *inspectors = debugger->step.view.inspectors;
    if (!debugger->cached.has_step || !draw_number) {
        return;
    }
    const struct origin *origin =
        frame_summary_draw(debugger_summary(debugger), draw_number)->origin;
    inspectors[INSPECTOR_DRAW].rows.count = debugger->cached.draw_rows;
    warnings_describe(&debugger->warnings, draw_number, &inspectors[INSPECTOR_DRAW]);
    stack_rows_add_summary(&inspectors[INSPECTOR_DRAW], origin);
    inspector_rows_finish(&inspectors[INSPECTOR_STACK]);
    stack_rows_add_all(&inspectors[INSPECTOR_STACK], origin);
}

void debugger_update_step(struct debugger *debugger, struct debugger_display display) {
    assert(debugger->frame);
    struct step_request wanted = {
        .draw_number = debugger->selected,
        .selector = debugger->viewer.selector,
        .experiments = display.experiments,
        .wants_outline = has_outline(debugger, display),
        .wants_mesh = debugger->viewer.inspector == INSPECTOR_ASSEMBLY,
    };
    if (debugger->cached.has_step && satisfies(&debugger->cached.request, &wanted)) {
        return;
    }
    debugger->cached.request = wanted;
    debugger->cached.has_step = true;
    step_clear(&debugger->step);
    debugger->frame->ops->step(debugger->frame, wanted, &debugger->step);
    debugger->cached.draw_rows = debugger->step.view.inspectors[INSPECTOR_DRAW].rows.count;
    renew_late_rows(debugger);
    image_finish(&debugger->image);
    debugger->image_revision++;
}

/* Thin lines would be lost where the picture is shown at a fraction of its size. */
static int outline_thickness(const struct debugger *debugger, int surface_width) {
    int shown_width = surface_width * debugger->viewer.zoom;
    return 1 + (shown_width ? debugger->step.pixels.width * 3 / 2 / shown_width : 0);
}

bool debugger_update_image(struct debugger *debugger, struct debugger_display display,
                           int surface_width) {
    debugger_update_step(debugger, display);
    const struct pixels *pixels = &debugger->step.pixels;
    enum channel channel = debugger->viewer.channel;
    int thickness = has_outline(debugger, display) ? outline_thickness(debugger, surface_width) : 0;
    bool is_made = debugger->image.pixels && debugger->cached.channel == channel &&
                   debugger->cached.outline_thickness == thickness;
    if (!is_made && pixels->data && picture_make(&debugger->image, pixels, channel)) {
        picture_paint_outline(&debugger->image, &debugger->step.outline, thickness);
        debugger->cached.channel = channel;
        debugger->cached.outline_thickness = thickness;
        debugger->image_revision++;
    }
    return debugger->image.pixels != NULL;
}

void debugger_find_warnings(struct debugger *debugger) {
    assert(debugger->frame);
    if (!debugger->has_warnings) {
        debugger->has_warnings = true;
        debugger->frame->ops->find_warnings(debugger->frame, &debugger->warnings);
        warnings_describe(&debugger->warnings, 0,
                          &debugger->step.view.inspectors[INSPECTOR_WARNINGS]);
        renew_late_rows(debugger);
    }
}

bool debugger_has_found_warnings(const struct debugger *debugger) {
    return debugger->has_warnings;
}

const struct warnings *debugger_warnings(const struct debugger *debugger) {
    return &debugger->warnings;
}

size_t debugger_warning_count(const struct debugger *debugger) {
    return debugger->warnings.list.count;
}

bool debugger_update_names(struct debugger *debugger) {
    struct origins *origins = &debugger->frame->summary.origins;
    origins_request_names(origins);
    bool has_changed = origins_update_names(origins);
    if (has_changed) {
        renew_late_rows(debugger);
    }
    return has_changed;
}

void debugger_note_shader_edit(struct debugger *debugger) {
    debugger->cached.has_step = false;
    inspector_rows_finish(&debugger->step.view.inspectors[INSPECTOR_PIXEL]);
}

bool debugger_read_target(const struct debugger *debugger, unsigned experiments,
                          struct image *image, struct error *error) {
    struct captured_frame *frame = debugger->frame;
    assert(frame);
    const struct image_selector *selector = &debugger->viewer.selector;
    int layer = selector->texture ? 0 : selector->layer;
    struct pixels pixels = {0};
    bool is_read =
        frame->ops->read_target(frame, debugger->selected, layer, experiments, &pixels, error) &&
        (picture_make(image, &pixels, CHANNEL_RGB) || FAIL(error, "out of memory"));
    pixels_finish(&pixels);
    return is_read;
}

bool debugger_save_inspection(struct debugger *debugger, unsigned experiments, const char *path,
                              struct error *error) {
    debugger_update_step(debugger, (struct debugger_display){experiments});
    debugger_find_warnings(debugger);
    return inspect_file_save(debugger->frame, debugger->selected, &debugger->step.view,
                             &debugger->warnings, path, error);
}

bool debugger_trace_pixel(struct debugger *debugger, struct json *json, struct error *error) {
    struct viewer *viewer = &debugger->viewer;
    struct draw_view *view = &debugger->step.view;
    assert(debugger->step.pixels.data && !view->selector.texture && viewer->has_cursor);
    struct pixel_history history = {
        .draw_number = debugger->selected,
        .attachment = view->selector.attachment,
        .target = view->title,
        .layer = view->selector.layer,
        .has_layers = view->last_layer > 0,
        .x = viewer->cursor[0],
        .y = viewer->cursor[1],
    };
    inspector_rows_finish(&view->inspectors[INSPECTOR_PIXEL]);
    bool is_traced = debugger->frame->ops->trace_pixel(debugger->frame, &history, error);
    if (is_traced) {
        pixel_history_describe(&history, &view->inspectors[INSPECTOR_PIXEL]);
        pixel_history_write(&history, &debugger->frame->summary, json);
        viewer->inspector = INSPECTOR_PIXEL;
        viewer->rows[INSPECTOR_PIXEL] = 0;
    }
    ARRAY_FINISH(&history.touches);
    return is_traced;
}

unsigned debugger_attachments(const struct debugger *debugger) {
    return debugger->selected
               ? frame_summary_target(debugger_summary(debugger), debugger->selected)->attachments
               : 1;
}

const struct inspector_rows *debugger_rows(const struct debugger *debugger) {
    return &debugger->step.view.inspectors[debugger->viewer.inspector];
}

/* The last of the first `steps` entries from row `start` on, or `fallback` if there is none. */
static size_t scan_entries(const struct inspector_rows *table, size_t start, size_t steps,
                           bool is_forward, size_t fallback) {
    size_t found = fallback;
    for (size_t at = start; steps > 0 && at < table->rows.count; at += is_forward ? 1 : SIZE_MAX) {
        if (table->rows.items[at].draw_number) {
            found = at;
            steps--;
        }
    }
    return found;
}

size_t debugger_next_entry(const struct debugger *debugger, size_t from, size_t steps,
                           bool is_forward) {
    const struct inspector_rows *table = debugger_rows(debugger);
    assert(from < table->rows.count);
    size_t start = from;
    if (table->rows.items[from].draw_number == debugger->selected) {
        start = is_forward ? from + 1 : from - 1;
    }
    return scan_entries(table, start, steps, is_forward, from);
}

size_t debugger_end_entry(const struct debugger *debugger, size_t from, bool is_last) {
    const struct inspector_rows *table = debugger_rows(debugger);
    return scan_entries(table, is_last ? table->rows.count - 1 : 0, 1, !is_last, from);
}
