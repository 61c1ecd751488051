#include "frame_debugger/gl/inspect/step.h"

#include "base/number.h"
#include "frame_debugger/gl/inspect/describe.h"
#include "frame_debugger/gl/inspect/inspectors.h"
#include "frame_debugger/gl/inspect/texels.h"
#include "frame_debugger/gl/probe/mesh.h"
#include "frame_debugger/gl/probe/outline.h"
#include "frame_debugger/picture.h"
#include "gl/feedback.h"

#include <stdlib.h>

enum {
    THUMBNAIL_SIDE = 96,
    UNKNOWN_SIDE = 256,
};

struct stepping {
    struct step *step;
    struct step_request request;
    struct replay_visitor issue;
    struct inspector_rows previous[INSPECTOR_WARNINGS];
};

/* Reads the nearest level and layer that exist. An EGLImage of no known size is UNKNOWN_SIDE. */
static bool read_texture(struct pixels *pixels, struct gl_object texture,
                         struct image_selector *selector, int *last_layer, struct error *error) {
    struct gl_texture_layout layout;
    gl_texture_layout(texture, &layout);
    bool is_cube = texture.target == GL_TEXTURE_CUBE_MAP;
    struct gl_level level = {texture.target, 0, UNKNOWN_SIDE, UNKNOWN_SIDE, 1};
    bool is_found = false;
    ARRAY_FOR_EACH (each, &layout.levels) {
        if (!is_found || abs(each->level - selector->level) < abs(level.level - selector->level)) {
            level = *each;
            is_found = true;
        }
    }
    *last_layer = (is_cube ? 6 : MAX_OF(level.depth, 1)) - 1;
    selector->level = level.level;
    selector->layer = MIN_OF(selector->layer, *last_layer);
    is_found |= layout.is_imported;
    ARRAY_FINISH(&layout.levels);
    return is_found ? texels_read(pixels, texture, &level, selector->layer, error)
                    : FAIL(error, "this texture has no image to show");
}

/* A thumbnail is made only once if the frame never writes to its texture. */
static const struct image *find_thumbnail(struct step *step, const struct frame *frame,
                                          const struct frame_binding *binding,
                                          struct gl_object texture,
                                          const struct texture_description *description) {
    uint64_t key = frame_object_id(binding, texture);
    const struct frame_object *entry = frame_find_object(frame, binding, texture);
    bool is_new;
    struct image *thumbnail = id_map_get_or_add(&step->thumbnails, key, sizeof *thumbnail, &is_new);
    bool is_written = entry && entry->before.has_contents;
    if (!thumbnail || (!is_new && !is_written)) {
        return thumbnail && thumbnail->pixels ? thumbnail : NULL;
    }
    /* A written texture's mipmaps may be stale, and so may those that the filter never reads. */
    struct image_selector selector = {.level = description->base.level};
    int side = MAX_OF(description->base.width, description->base.height);
    while (!is_written && description->min_filter >= GL_NEAREST_MIPMAP_NEAREST &&
           (side /= 2) >= THUMBNAIL_SIDE) {
        selector.level++;
    }
    struct pixels pixels = {0};
    image_finish(thumbnail);
    if (read_texture(&pixels, texture, &selector, &(int){0}, &(struct error){0})) {
        picture_make_thumbnail(thumbnail, &pixels, THUMBNAIL_SIDE);
    }
    pixels_finish(&pixels);
    return thumbnail->pixels ? thumbnail : NULL;
}

static void read_textures(struct step *step, const struct frame *frame,
                          const struct frame_event *event) {
    struct draw_view *view = &step->view;
    const struct frame_binding *binding =
        frame->target_images.items[event->target].images[0].binding;
    struct gl_sampled sampled[MAX_SAMPLED_TEXTURES];
    size_t count = gl_sampled_textures(sampled);
    view->texture_count = MIN_OF(count, DRAW_VIEW_MAX_TEXTURES);
    for (size_t i = 0; i < view->texture_count; i++) {
        struct texture_card *card = &view->textures[i];
        struct texture_description texture = describe_texture(&sampled[i]);
        text_format(card->name, sizeof card->name, "%s", texture.name);
        describe_texture_as_text(&texture, card->lines);
        card->thumbnail = find_thumbnail(step, frame, binding ? binding : frame->last_binding,
                                         sampled[i].texture, &texture);
        if (i + 1 == view->selector.texture) {
            read_texture(&step->pixels, sampled[i].texture, &view->selector, &view->last_layer,
                         &step->problem);
            text_format(view->title, sizeof view->title, "%s", texture.name);
            view->level_count = MAX_OF(texture.levels, 1);
            view->is_cube = sampled[i].texture.target == GL_TEXTURE_CUBE_MAP;
        }
    }
}

static void inspect_before_draw(struct stepping *stepping, const struct frame *frame,
                                const struct frame_event *event) {
    struct draw_view *view = &stepping->step->view;
    inspectors_describe(view->inspectors, frame, event, false);
    for (size_t i = 0; event->draw_number > 1 && i < COUNT_OF(stepping->previous); i++) {
        inspector_rows_mark_changes(&view->inspectors[i], &stepping->previous[i]);
    }
    if (stepping->request.wants_mesh) {
        mesh_draw(&view->mesh, frame, event);
    }
    struct gl_feedback_pause feedback = gl_feedback_pause();
    read_textures(stepping->step, frame, event);
    gl_feedback_resume(feedback);
}

static bool shows_texture(const struct draw_view *view) {
    return view->selector.texture && view->selector.texture <= view->texture_count;
}

static void visit(void *data, const struct frame *frame, const struct frame_event *event) {
    struct stepping *stepping = data;
    struct step *step = stepping->step;
    bool is_selected = event->draw && event->draw_number == stepping->request.draw_number;
    if (event->draw && event->draw_number + 1 == stepping->request.draw_number) {
        inspectors_describe(stepping->previous, frame, event, true);
    } else if (is_selected) {
        inspect_before_draw(stepping, frame, event);
    }
    /* The outline is drawn after the draw, since its shaders may have side effects. But a display
     * list may change the matrices, so its outline comes first. */
    bool is_traced = is_selected && stepping->request.wants_outline && !shows_texture(&step->view);
    int layer = stepping->request.selector.texture ? 0 : stepping->request.selector.layer;
    if (is_traced && event->draw->legacy.is_list) {
        outline_trace(&step->outline, frame, event, layer);
    }
    stepping->issue.visit(stepping->issue.data, frame, event);
    if (is_traced && !event->draw->legacy.is_list) {
        outline_trace(&step->outline, frame, event, layer);
    }
}

static void read_target(struct step *step, const struct frame *frame, size_t draw_number) {
    struct draw_view *view = &step->view;
    struct frame_image image;
    const struct frame_summary *summary = &frame->base.summary;
    bool is_found =
        replay_find_image(frame, draw_number, view->selector.attachment, &image, &step->problem);
    /* A layer that was chosen for a texture says nothing of the target. */
    struct frame_image shown =
        frame_image_at_layer(&image, view->selector.texture ? 0 : view->selector.layer);
    if (is_found) {
        replay_read_image(frame, &shown, &step->pixels, &step->problem);
    }
    struct layer_range layers = frame_image_layers(&image);
    view->selector = (struct image_selector){image.point ? frame_attachment_at(image.point) : 0,
                                             .layer = frame_image_layers(&shown).first};
    view->first_layer = layers.first;
    view->last_layer = layers.first + MAX_OF(layers.count, 1) - 1;
    view->is_cube = image.attachment.face != GL_NONE;
    text_format(view->title, sizeof view->title, "%s",
                draw_number ? frame_summary_target(summary, draw_number)->name : "window");
}

void step_take(struct step *step, const struct frame *frame, struct step_request request,
               struct replay_visitor issue) {
    struct stepping stepping = {step, request, issue};
    step->view.selector = request.selector;
    replay_rewind(frame);
    replay_play(frame, request.draw_number, (struct replay_visitor){visit, &stepping});
    if (!shows_texture(&step->view)) {
        read_target(step, frame, request.draw_number);
    }
    for (size_t i = 0; i < COUNT_OF(stepping.previous); i++) {
        inspector_rows_finish(&stepping.previous[i]);
    }
}
