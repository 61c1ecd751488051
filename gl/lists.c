#include "gl/lists.h"

#include "base/array.h"
#include "base/number.h"
#include "gl/legacy_draw.h"

#include <stdlib.h>

enum {
    DEEPEST_NESTING = 64
};

struct gl_list {
    struct gl_list_contents own;
    ARRAY(GLuint) called; /* by name, since they may be replaced later */
};

static struct gl_list *being_compiled(void) {
    return gl_current ? gl_current->compiling.list : NULL;
}

void gl_list_destroy(void *list) {
    if (list) {
        ARRAY_FINISH(&((struct gl_list *)list)->called);
        free(list);
    }
}

void gl_list_begin(GLuint name, GLenum mode) {
    if (!gl_has(GL_FEATURE_FIXED_FUNCTION) || gl_is_compiling() ||
        gl_current->legacy_draw.is_open || !name ||
        (mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE)) {
        return;
    }
    gl_current->compiling.mode = mode;
    gl_current->compiling.name = name;
    gl_current->compiling.list = calloc(1, sizeof(struct gl_list));
    gl_current->legacy_draw.vertices = 0;
}

void gl_list_end(void) {
    if (!gl_is_compiling()) {
        return;
    }
    /* The list has a glBegin without its glEnd. */
    if (gl_current->legacy_draw.is_open) {
        gl_list_add_draw(GL_TRIANGLES_UNKNOWN);
        gl_list_touch(GL_LIST_TOUCHES_ATTRIBUTES | GL_LIST_TOUCHES_PROGRAM);
        gl_current->legacy_draw.is_open = false;
    }
    gl_list_take_loose_vertices();
    struct gl_share_group *group = gl_current->share_group;
    struct gl_list *list = being_compiled();
    pthread_mutex_lock(&group->lock);
    gl_list_destroy(id_map_remove(&group->lists, gl_current->compiling.name));
    if (list && !id_map_put(&group->lists, gl_current->compiling.name, list)) {
        gl_list_destroy(list);
    }
    pthread_mutex_unlock(&group->lock);
    gl_current->compiling.mode = GL_NONE;
    gl_current->compiling.list = NULL;
}

void gl_list_delete(GLuint first, GLsizei count) {
    if (!gl_current) {
        return;
    }
    struct gl_share_group *group = gl_current->share_group;
    pthread_mutex_lock(&group->lock);
    for (GLsizei i = 0; i < count && group->lists.count > 0; i++) {
        gl_list_destroy(id_map_remove(&group->lists, first + (GLuint)i));
    }
    pthread_mutex_unlock(&group->lock);
}

void gl_list_add_draw(int64_t triangles) {
    struct gl_list *list = being_compiled();
    if (list) {
        list->own.draws = true;
        list->own.is_unsized |= triangles < 0;
        list->own.triangles += MAX_OF(triangles, 0);
    }
}

void gl_list_take_loose_vertices(void) {
    struct gl_list *list = being_compiled();
    if (list) {
        list->own.loose_vertices += gl_current->legacy_draw.vertices;
    }
}

void gl_list_leave_unsized(void) {
    struct gl_list *list = being_compiled();
    if (list) {
        list->own.is_unsized = true;
    }
}

void gl_list_touch(unsigned touches) {
    struct gl_list *list = being_compiled();
    if (list) {
        list->own.touches |= touches;
    }
}

static void add_contents(const struct id_map *lists, GLuint name, int depth,
                         struct gl_list_contents *sum) {
    const struct gl_list *list = depth < DEEPEST_NESTING ? id_map_get(lists, name) : NULL;
    if (!list) {
        return;
    }
    sum->draws |= list->own.draws;
    sum->is_unsized |= list->own.is_unsized;
    sum->triangles += list->own.triangles;
    sum->loose_vertices += list->own.loose_vertices;
    sum->touches |= list->own.touches;
    ARRAY_FOR_EACH (called, &list->called) {
        add_contents(lists, *called, depth + 1, sum);
    }
}

void gl_list_call(GLuint name, struct gl_list_contents *sum) {
    struct gl_list *caller = being_compiled();
    GLuint *slot = caller && !gl_current->legacy_draw.is_open ? ARRAY_PUSH(&caller->called) : NULL;
    if (slot) {
        *slot = name;
    }
    struct gl_share_group *group = gl_current->share_group;
    pthread_mutex_lock(&group->lock);
    add_contents(&group->lists, name, 0, sum);
    pthread_mutex_unlock(&group->lock);
}
