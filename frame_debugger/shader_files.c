#include "frame_debugger/shader_files.h"

#include "base/file.h"
#include "base/output.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_SOURCE_BYTES = 4 << 20
};

struct path {
    char text[PATH_MAX];
};

/* A name from the sources stays the same from run to run, which a program's number does not. */
static struct path path_of(const char *folder, uint64_t hash, size_t stage) {
    static const char *const extensions[SHADER_STAGE_COUNT + 1] = {"vert", "tesc", "tese",
                                                                   "geom", "frag", "*"};
    struct path path;
    text_format(path.text, sizeof path.text, "%s/shader-%08x.%s", folder,
                (uint32_t)(hash ^ hash >> 32), extensions[stage]);
    return path;
}

static uint64_t stamp_of(const char *folder, uint64_t hash) {
    uint64_t stamp = 0;
    for (size_t stage = 0; stage < SHADER_STAGE_COUNT; stage++) {
        struct stat status = {0};
        stat(path_of(folder, hash, stage).text, &status);
        int64_t facts[] = {status.st_size, (int64_t)status.st_ino, status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec};
        stamp = id_hash(stamp, facts, sizeof facts);
    }
    return stamp;
}

static void watch(const struct shader_job *job, uint64_t hash) {
    struct watched_shaders *entry = NULL;
    ARRAY_FOR_EACH (each, job->watched) {
        entry = each->hash == hash ? each : entry;
    }
    char *folder = strdup(job->folder);
    entry = entry || !folder ? entry : ARRAY_PUSH(job->watched);
    if (entry && folder) {
        free(entry->folder);
        *entry = (struct watched_shaders){folder, hash, stamp_of(folder, hash)};
    } else {
        free(folder);
    }
}

static bool save_sources(struct shader_job *job, struct draw_shaders *shaders) {
    uint64_t hash = shaders->hash;
    if (mkdir(job->folder, 0777) != 0 && errno != EEXIST) {
        return FAIL(&job->message, "cannot make '%.400s': %s", job->folder, strerror(errno));
    }
    const struct shader_sources *saved = draw_shaders_in_use(shaders);
    bool is_saved = true;
    bool has_kept = false;
    for (size_t stage = 0; is_saved && stage < SHADER_STAGE_COUNT; stage++) {
        struct path path = path_of(job->folder, hash, stage);
        char *source = saved->of_stage[stage];
        struct text there = {0};
        if (source && stat(path.text, &(struct stat){0}) == 0) {
            has_kept |= !file_load(path.text, MAX_SOURCE_BYTES, &there, &job->message) ||
                        strcmp(text_string(&there), source) != 0;
        } else if (source) {
            is_saved = output_save(path.text, OUTPUT_SHADER, &(struct text){source, strlen(source)},
                                   &job->message);
        }
        text_finish(&there);
    }
    if (is_saved) {
        watch(job, hash);
        error_format(&job->message,
                     has_kept ? "kept the edits in %.500s; save one again to apply it"
                              : "saved %.500s; edit them, and the frame follows",
                     path_of(job->folder, hash, SHADER_STAGE_COUNT).text);
    }
    return is_saved;
}

/* A stage that has no file keeps the app's source. */
static bool load_sources(struct shader_job *job, struct draw_shaders *shaders) {
    struct shader_sources *sources = &shaders->original;
    uint64_t hash = shaders->hash;
    bool has_any = false;
    for (size_t stage = 0; stage < SHADER_STAGE_COUNT; stage++) {
        struct path path = path_of(job->folder, hash, stage);
        struct text source = {0};
        if (stat(path.text, &(struct stat){0}) != 0) {
            continue;
        }
        if (!file_load(path.text, MAX_SOURCE_BYTES, &source, &job->message)) {
            return false;
        }
        has_any = true;
        free(sources->of_stage[stage]);
        sources->of_stage[stage] = source.data;
    }
    struct path all = path_of(job->folder, hash, SHADER_STAGE_COUNT);
    if (!has_any) {
        return FAIL(&job->message, "there is no %.500s; 'shader save' writes this draw's",
                    all.text);
    }
    watch(job, hash);
    if (!job->frame->ops->edit_shaders(job->frame, shaders->draw_number, sources, &job->message)) {
        return false;
    }
    error_format(&job->message, "loaded %.500s", all.text);
    return true;
}

/* For the job's draw, or without one for the first draw whose sources have this hash. */
static bool run(struct shader_job *job, uint64_t hash, bool is_save) {
    struct draw_shaders shaders = {job->draw_number, hash};
    bool is_done = job->frame->ops->read_shaders(job->frame, &shaders, &job->message) &&
                   (is_save ? save_sources(job, &shaders) : load_sources(job, &shaders));
    draw_shaders_finish(&shaders);
    return is_done;
}

bool shader_files_save(struct shader_job *job) {
    return job->draw_number ? run(job, 0, true) : FAIL(&job->message, "the frame has no draws");
}

bool shader_files_load(struct shader_job *job) {
    return job->draw_number ? run(job, 0, false) : FAIL(&job->message, "the frame has no draws");
}

const struct watched_shaders *shader_files_find_changed(shader_watch_list *watched) {
    ARRAY_FOR_EACH (entry, watched) {
        uint64_t stamp = stamp_of(entry->folder, entry->hash);
        if (stamp != entry->stamp) {
            entry->stamp = stamp;
            return entry;
        }
    }
    return NULL;
}

bool shader_files_reload(struct shader_job *job, const struct watched_shaders *changed) {
    struct path folder;
    job->folder = text_format(folder.text, sizeof folder.text, "%s", changed->folder);
    job->draw_number = 0;
    bool is_loaded = run(job, changed->hash, false);
    job->folder = NULL;
    return is_loaded;
}
