#include "frame_debugger/step.h"

#include <stdlib.h>

void step_clear(struct step *step) {
    struct draw_view *view = &step->view;
    for (size_t i = 0; i < INSPECTOR_WARNINGS; i++) {
        inspector_rows_finish(&view->inspectors[i]);
    }
    image_finish(&view->mesh);
    image_finish(&step->outline);
    pixels_finish(&step->pixels);
    view->texture_count = 0;
    view->title[0] = '\0';
    view->level_count = 1;
    view->first_layer = 0;
    view->last_layer = 0;
    view->is_cube = false;
}

static void release_thumbnail(void *thumbnail) {
    image_finish(thumbnail);
    free(thumbnail);
}

void step_finish(struct step *step) {
    step_clear(step);
    for (size_t i = INSPECTOR_WARNINGS; i < INSPECTOR_COUNT; i++) {
        inspector_rows_finish(&step->view.inspectors[i]);
    }
    id_map_finish(&step->thumbnails, release_thumbnail);
}
