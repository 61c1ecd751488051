/* A draw's shaders as files that a person edits. */
#pragma once

#include "frame_debugger/frame_ops.h"

/* The files that have been saved or loaded, by the hash of the app's sources. It starts zeroed. */
typedef ARRAY(struct watched_shaders {
    char *folder;
    uint64_t hash;
    uint64_t stamp; /* of their sizes and times */
}) shader_watch_list;

struct shader_job {
    shader_watch_list *watched;
    struct captured_frame *frame; /* open */
    size_t draw_number;
    const char *folder;
    struct error message; /* for the user, on success too */
};

/* Makes the folder if need be. A file that is there already is kept, since it may hold an edit. */
bool shader_files_save(struct shader_job *job);

/* On a failure, the last good shaders stay. */
bool shader_files_load(struct shader_job *job);

/* The next whose files have changed since it was last given, or NULL. */
const struct watched_shaders *shader_files_find_changed(shader_watch_list *watched);

/* Loads them for the first draw that uses them; `draw_number` and `folder` are not needed. */
bool shader_files_reload(struct shader_job *job, const struct watched_shaders *changed);
