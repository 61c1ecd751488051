#include "gl/edits.h"

#include "gl/context.h"
#include "gl/guard.h"
#include "gl/hazards.h"
#include "gl/track.h"

#include <assert.h>
#include <stdlib.h>

/* What a context has built for one set of the app's programs. */
struct built {
    struct gl_program_variant variant;
    unsigned revision;
    unsigned program_changes;
    uint64_t hash;
};

atomic_bool gl_edits_are_on;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct id_map edits; /* struct shader_sources, by the hash of those that they replace */
static atomic_uint revision;

size_t gl_edits_count(void) {
    pthread_mutex_lock(&lock);
    size_t count = edits.count;
    pthread_mutex_unlock(&lock);
    return count;
}

static uint64_t hash_current_sources(void) {
    struct shader_sources sources;
    gl_sources_read(&sources);
    uint64_t hash = shader_sources_hash(&sources);
    shader_sources_finish(&sources);
    return hash;
}

static void release_sources(void *sources) {
    if (sources) {
        shader_sources_finish(sources);
        free(sources);
    }
}

bool gl_edits_set(const struct shader_sources *sources, struct error *error) {
    assert(gl_guard_is_active());
    struct gl_program_variant trial;
    if (!gl_program_variant_build(&trial, sources, error)) {
        return false;
    }
    gl_program_variant_finish(&trial, false);
    uint64_t hash = hash_current_sources();
    struct shader_sources *copy = calloc(1, sizeof *copy);
    pthread_mutex_lock(&lock);
    struct shader_sources *replaced = id_map_get(&edits, hash);
    bool is_set = copy && shader_sources_copy(copy, sources) && id_map_put(&edits, hash, copy);
    release_sources(is_set ? replaced : copy);
    revision++;
    gl_edits_are_on = edits.count > 0;
    pthread_mutex_unlock(&lock);
    return is_set || FAIL(error, "out of memory");
}

bool gl_edits_get(uint64_t hash, struct shader_sources *sources) {
    *sources = (struct shader_sources){0};
    pthread_mutex_lock(&lock);
    const struct shader_sources *edit = id_map_get(&edits, hash);
    bool is_copied = edit && shader_sources_copy(sources, edit);
    pthread_mutex_unlock(&lock);
    if (!is_copied) {
        shader_sources_finish(sources);
    }
    return is_copied;
}

void gl_edits_reset(void) {
    pthread_mutex_lock(&lock);
    id_map_finish(&edits, release_sources);
    revision++;
    gl_edits_are_on = false;
    pthread_mutex_unlock(&lock);
}

static void delete_variant(struct built *built) {
    GLuint program = gl_own_name(&built->variant.program);
    if (program) {
        gl_track_delete(GL_OBJECT_PROGRAM, 1, &program);
    }
    gl_program_variant_finish(&built->variant, false);
}

static bool is_stale(const struct built *built) {
    return built->revision != revision || gl_own_is_revoked(&built->variant.program);
}

static void refresh(struct built *built) {
    uint64_t hash = hash_current_sources();
    if (built->hash != hash || is_stale(built)) {
        struct shader_sources sources;
        struct error ignored; /* they have built once, for this very driver */
        built->hash = hash;
        built->revision = revision;
        delete_variant(built);
        if (gl_edits_get(hash, &sources) && !gl_sources_missing(0, GL_DRAW_STAGES) &&
            gl_program_variant_build(&built->variant, &sources, &ignored)) {
            gl_track_link(built->variant.program.object.name);
        }
        shader_sources_finish(&sources);
    }
    built->program_changes = gl_current->share_group->program_changes;
}

static struct built *find_built(void) {
    struct built *built =
        id_map_get_or_add(&gl_current->edited, gl_programs_id(), sizeof *built, &(bool){0});
    if (built &&
        (is_stale(built) || built->program_changes != gl_current->share_group->program_changes)) {
        refresh(built);
    }
    return built;
}

struct gl_edit_use gl_edit_begin(void) {
    struct gl_edit_use use = {0};
    if (gl_edits_exist() && !gl_hazards(GL_HAZARDS_OF_REBINDING)) {
        struct gl_guard guard = gl_guard_begin();
        struct built *built = find_built();
        use.is_used = built && gl_program_variant_use(&built->variant, &use.app_program);
        gl_guard_end(guard);
    }
    return use;
}

void gl_edit_end(struct gl_edit_use use) {
    if (use.is_used) {
        gl_UseProgram(use.app_program);
    }
}

static void release_built(void *built) {
    delete_variant(built);
    free(built);
}

void gl_edits_release(void) {
    id_map_finish(&gl_current->edited, release_built);
}

void gl_edits_tidy(void) {
    if (gl_current && gl_current->edited.count > 0 && !gl_edits_exist()) {
        gl_edits_release();
    }
}

void gl_edits_forget(void *built) {
    gl_program_variant_finish(&((struct built *)built)->variant, true);
    free(built);
}
