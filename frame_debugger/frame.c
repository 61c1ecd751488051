#include "frame_debugger/frame.h"

#include "gl/context.h"

#include <stdlib.h>

struct frame_object *frame_find_object(const struct frame *frame, struct gl_object object) {
    return id_map_get(&frame->objects_by_id, gl_object_id(object));
}

/* Deleting detaches from whatever is bound, and the app's delete has already had that effect. */
static void carry_out_delete(struct gl_object deleted) {
    struct version_binding framebuffer = version_bind((struct gl_object){GL_OBJECT_FRAMEBUFFER});
    struct version_binding arrays = version_bind((struct gl_object){GL_OBJECT_VERTEX_ARRAY});
    gl_object_delete(deleted);
    version_unbind(&arrays);
    version_unbind(&framebuffer);
}

void frame_release_objects(struct frame *frame) {
    ARRAY_FOR_EACH (each, &frame->objects) {
        struct frame_object *object = *each;
        version_finish(&object->before);
        version_finish(&object->after);
        if (object->is_deleted && gl_current) {
            carry_out_delete(object->object);
        }
    }
    ARRAY_FINISH(&frame->objects);
    id_map_finish(&frame->objects_by_id, NULL);
    window_version_finish(&frame->window_before);
    window_version_finish(&frame->window_after);
}

void frame_destroy(struct frame *frame) {
    frame_release_objects(frame);
    ARRAY_FINISH(&frame->summary.events);
    ARRAY_FINISH(&frame->summary.targets);
    ARRAY_FINISH(&frame->summary.draws);
    ARRAY_FINISH(&frame->calls);
    ARRAY_FINISH(&frame->target_images);
    ARRAY_FINISH(&frame->color_images);
    ARRAY_FINISH(&frame->context_before);
    ARRAY_FINISH(&frame->context_after);
    arena_finish(&frame->arena);
    free(frame);
}
