/* Display lists, attribute stacks and histograms, of which vhud keeps no copy. */
#include "frame_debugger/gl/capture/state.h"
#include "gl/legacy_draw.h"
#include "gl/lists.h"

static const char counts_pixels[] = "its histogram or minmax table would count the replays too";

static void note_call(GLuint list, unsigned touches) {
    if (current_capture && !id_map_put(&current_capture->called_lists, list, current_capture)) {
        capture_out_of_memory();
    }
    if (touches & GL_LIST_TOUCHES_UNSAVED) {
        capture_abandon("it calls a display list that copies to a texture or uses glAccum");
    }
    /* A list that draws no vertices may still clear, or draw bitmaps. */
    if (current_capture && !gl_current->legacy_draw.is_open) {
        capture_save_target();
    }
}

void capture_call_list(GLuint list) {
    struct gl_list_contents contents = {0};
    gl_list_call(list, &contents);
    note_call(list, contents.touches);
}

void capture_call_lists(GLsizei count, GLenum type, const void *lists) {
    note_call(0, gl_legacy_draw_call_lists(count, type, lists).touches);
}

static bool has_been_called(GLuint list) {
    return id_map_get(&current_capture->called_lists, list) ||
           (id_map_get(&current_capture->called_lists, 0) && gl_IsList(list));
}

void capture_new_list(GLuint list, GLenum mode) {
    /* vhud's own calls, to save what the list changes, would be compiled too. */
    if (mode == GL_COMPILE_AND_EXECUTE) {
        capture_abandon("it calls glNewList with GL_COMPILE_AND_EXECUTE");
    } else if (current_capture && id_map_get(&current_capture->called_lists, list)) {
        capture_abandon("it calls glNewList on list %u, which it has already called", list);
    }
}

void capture_delete_lists(GLuint first, GLsizei count) {
    for (GLuint list = first; current_capture && list - first < (GLuint)count && count > 0;
         list++) {
        if (has_been_called(list)) {
            capture_abandon("it calls glDeleteLists on list %u, which it has called", list);
        }
    }
}

void capture_enable(GLenum capability) {
    if (capability == GL_HISTOGRAM || capability == GL_MINMAX) {
        capture_abandon_unless_rejected("%s", counts_pixels);
    }
}

void capture_check_imaging(void) {
    if (gl_has(GL_FEATURE_FIXED_FUNCTION) &&
        (gl_IsEnabled(GL_HISTOGRAM) || gl_IsEnabled(GL_MINMAX))) {
        capture_abandon("%s", counts_pixels);
    }
}

void capture_pop_attributes(GLenum depth_query) {
    if (!current_capture) {
        return;
    }
    const struct frame_binding *binding = current_capture->binding->first_of_context;
    bool is_client = depth_query == GL_CLIENT_ATTRIB_STACK_DEPTH;
    GLint floor = is_client ? binding->client_attribute_depth : binding->attribute_depth;
    if (floor > 0 && gl_get_integer(depth_query) <= floor) {
        capture_abandon("it pops attributes that an earlier frame pushed");
    } else if (is_client) {
        capture_change_bound(GL_OBJECT_VERTEX_ARRAY, GL_NONE);
    }
}
