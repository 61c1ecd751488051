/* Display lists and attribute stacks, of which vhud keeps no copy. */
#include "frame_debugger/record/recording.h"

void record_call_list(GLuint list) {
    if (recording && !id_map_put(&recording->called_lists, list, recording)) {
        recording_out_of_memory();
    }
}

static bool has_been_called(GLuint list) {
    return id_map_get(&recording->called_lists, list) ||
           (id_map_get(&recording->called_lists, 0) && gl_IsList(list));
}

void record_new_list(GLuint list, GLenum mode) {
    /* vhud's own calls, to save what the list changes, would be compiled too. */
    if (mode == GL_COMPILE_AND_EXECUTE) {
        recorder_abandon("it calls glNewList with GL_COMPILE_AND_EXECUTE");
    } else if (recording && id_map_get(&recording->called_lists, list)) {
        recorder_abandon("it calls glNewList on list %u, which it has already called", list);
    }
}

void record_delete_lists(GLuint first, GLsizei count) {
    for (GLuint list = first; recording && list - first < (GLuint)count && count > 0; list++) {
        if (has_been_called(list)) {
            recorder_abandon("it calls glDeleteLists on list %u, which it has called", list);
        }
    }
}

void record_pop_attributes(GLenum depth_query) {
    if (!recording) {
        return;
    }
    const struct frame_place *place = recording->place->of_context;
    bool is_client = depth_query == GL_CLIENT_ATTRIB_STACK_DEPTH;
    GLint floor = is_client ? place->client_attribute_depth : place->attribute_depth;
    if (floor > 0 && gl_get_integer(depth_query) <= floor) {
        recorder_abandon("it pops attributes that an earlier frame pushed");
    } else if (is_client) {
        record_change_bound(GL_OBJECT_VERTEX_ARRAY, GL_NONE);
    }
}
