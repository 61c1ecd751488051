/* Giving buffers their substitutes, and making the frame's first state name those. */
#include "base/log.h"
#include "frame_debugger/gl/capture/state.h"
#include "gl/app_features.h"
#include "gl/copy/buffer.h"

/* Its context would go on reading the storage that a replay has replaced. */
static bool is_shared_with_worker(const struct frame_object *entry) {
    ARRAY_FOR_EACH (binding, &current_capture->frame->bindings) {
        if (frame_has_stand_in(*binding) &&
            (*binding)->share_group == entry->binding->share_group) {
            return true;
        }
    }
    return false;
}

static bool needs_substitute(const struct frame_object *entry) {
    if (entry->object.kind != GL_OBJECT_BUFFER) {
        return false;
    }
    if (entry->is_read_mapped || !entry->before.has_contents) {
        return entry->is_read_mapped;
    }
    struct buffer_status status = buffer_status(entry->object.name);
    return status.is_mapped || status.is_mapped_persistently ||
           gl_app_uses(GL_APP_USES_EXTERNAL_BUFFERS) ||
           ((entry->is_resized || status.size != entry->before.size) &&
            is_shared_with_worker(entry));
}

static void make_substitute(struct frame_object *entry) {
    GLuint buffer = entry->object.name;
    if (entry->has_untracked_binding) {
        capture_abandon("it binds the mapped buffer %u where vhud cannot replace it", buffer);
    }
    if (!capture_charge_budget(buffer_status(buffer).size)) {
        return;
    }
    entry->substitute = buffer_clone(buffer);
    const struct frame_object **slot =
        entry->substitute ? ARRAY_PUSH(&current_capture->frame->substituted) : NULL;
    if (slot) {
        *slot = entry;
        log_debug(LOG_APP, "buffer %u is mapped or shared, so replays use a copy of it", buffer);
    } else {
        capture_abandon("the driver would not copy the mapped buffer %u", buffer);
    }
}

static bool rename_buffers(state_set *state, const struct frame_binding *binding) {
    bool is_renamed = false;
    ARRAY_FOR_EACH (buffer, &current_capture->frame->substituted) {
        if ((*buffer)->binding->share_group == binding->share_group) {
            is_renamed |= state_rename(state, (*buffer)->object, (*buffer)->substitute);
        }
    }
    return is_renamed;
}

static bool holds_buffers(const struct frame_object *entry) {
    return entry->object.kind == GL_OBJECT_VERTEX_ARRAY || entry->has_captured ||
           (entry->object.kind == GL_OBJECT_TEXTURE && entry->object.target == GL_TEXTURE_BUFFER);
}

/* An object that the frame only uses still has the state that it started with. */
static void rename_in_object(struct frame_object *entry) {
    if (entry->before.has_state) {
        rename_buffers(&entry->before.state, entry->binding);
        return;
    }
    if (!holds_buffers(entry)) {
        return;
    }
    struct error error;
    if (!snapshot_save_state(&entry->before, entry->object, &error)) {
        capture_abandon("%s", error.text);
    } else if (!rename_buffers(&entry->before.state, entry->binding)) {
        ARRAY_FINISH(&entry->before.state);
        entry->before.has_state = false;
    }
}

static void substitute_if_needed(struct frame_object *entry) {
    if (needs_substitute(entry)) {
        make_substitute(entry);
    }
}

void capture_make_substitutes(void) {
    capture_visit_objects(substitute_if_needed);
    if (!current_capture || current_capture->frame->substituted.count == 0) {
        return;
    }
    ARRAY_FOR_EACH (binding, &current_capture->frame->bindings) {
        rename_buffers(&(*binding)->state_before, *binding);
    }
    capture_visit_objects(rename_in_object);
    capture_check_mapped_reads();
}
