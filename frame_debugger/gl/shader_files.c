#include "frame_debugger/gl/shader_files.h"

#include "base/file.h"
#include "base/output.h"
#include "gl/context.h"
#include "gl/edits.h"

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
    static const char *const extensions[GL_DRAW_STAGES + 1] = {"vert", "tesc", "tese",
                                                               "geom", "frag", "*"};
    struct path path;
    text_format(path.text, sizeof path.text, "%s/shader-%08x.%s", folder,
                (uint32_t)(hash ^ hash >> 32), extensions[stage]);
    return path;
}

static uint64_t stamp_of(const char *folder, uint64_t hash) {
    uint64_t stamp = 0;
    for (size_t stage = 0; stage < GL_DRAW_STAGES; stage++) {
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

static bool save_sources(struct shader_job *job, struct gl_sources *sources, uint64_t hash) {
    if (mkdir(job->folder, 0777) != 0 && errno != EEXIST) {
        return FAIL(&job->words, "cannot make '%.400s': %s", job->folder, strerror(errno));
    }
    struct gl_sources edited;
    const struct gl_sources *saved = gl_edits_get(hash, &edited) ? &edited : sources;
    bool is_saved = true;
    bool has_kept = false;
    for (size_t stage = 0; is_saved && stage < GL_DRAW_STAGES; stage++) {
        struct path path = path_of(job->folder, hash, stage);
        char *source = saved->of_stage[stage];
        struct text there = {0};
        if (source && stat(path.text, &(struct stat){0}) == 0) {
            has_kept |= !file_load(path.text, MAX_SOURCE_BYTES, &there, &job->words) ||
                        strcmp(text_string(&there), source) != 0;
        } else if (source) {
            is_saved = output_save(path.text, OUTPUT_SHADER, &(struct text){source, strlen(source)},
                                   &job->words);
        }
        text_finish(&there);
    }
    gl_sources_finish(&edited);
    if (is_saved) {
        watch(job, hash);
        error_format(&job->words,
                     has_kept ? "kept the edits in %.500s; save one again to apply it"
                              : "saved %.500s; edit them, and the frame follows",
                     path_of(job->folder, hash, GL_DRAW_STAGES).text);
    }
    return is_saved;
}

/* A stage that has no file keeps the app's source. */
static bool load_sources(struct shader_job *job, struct gl_sources *sources, uint64_t hash) {
    bool has_any = false;
    for (size_t stage = 0; stage < GL_DRAW_STAGES; stage++) {
        struct path path = path_of(job->folder, hash, stage);
        struct text source = {0};
        if (stat(path.text, &(struct stat){0}) != 0) {
            continue;
        }
        if (!file_load(path.text, MAX_SOURCE_BYTES, &source, &job->words)) {
            return false;
        }
        has_any = true;
        free(sources->of_stage[stage]);
        sources->of_stage[stage] = source.data;
    }
    struct path all = path_of(job->folder, hash, GL_DRAW_STAGES);
    if (!has_any) {
        return FAIL(&job->words, "there is no %.500s; 'shader save' writes this draw's", all.text);
    }
    watch(job, hash);
    if (!gl_edits_set(sources, &job->words)) {
        return false;
    }
    error_format(&job->words, "loaded %.500s", all.text);
    return true;
}

struct visit {
    struct shader_job *job;
    bool (*act)(struct shader_job *job, struct gl_sources *sources, uint64_t hash);
    uint64_t hash; /* that is sought, without a draw's number */
    bool is_done;
    bool has_succeeded;
};

/* Only state matters here, and a display list may set some. */
static void visit_event(void *data, const struct frame *frame, const struct frame_event *event) {
    struct visit *visit = data;
    struct shader_job *job = visit->job;
    if (event->draw && !visit->is_done &&
        (!job->draw_number || event->draw_number == job->draw_number)) {
        struct gl_sources sources;
        bool has_sources = gl_sources_read(&sources);
        uint64_t hash = gl_sources_hash(&sources);
        visit->is_done = job->draw_number || hash == visit->hash;
        if (visit->is_done && has_sources) {
            visit->has_succeeded = visit->act(job, &sources, hash);
        } else if (visit->is_done) {
            error_format(&job->words, "draw %zu has no shaders to edit: %s", event->draw_number,
                         gl_program_for_stage(GL_VERTEX_SHADER)
                             ? "its program came as a binary; turn the app's shader cache off"
                             : "it uses fixed function");
        }
        gl_sources_finish(&sources);
    }
    if (event->draw && event->draw->shape.is_list) {
        replay_issue(frame, event);
    }
}

static bool run(struct visit visit) {
    struct shader_job *job = visit.job;
    error_format(&job->words, "no draw of this frame uses those shaders");
    replay_rewind(job->frame);
    replay_play(job->frame, job->draw_number, (struct replay_visitor){visit_event, &visit});
    return visit.has_succeeded;
}

bool shader_files_save(struct shader_job *job) {
    return job->draw_number ? run((struct visit){job, save_sources})
                            : FAIL(&job->words, "the frame has no draws");
}

bool shader_files_load(struct shader_job *job) {
    return job->draw_number ? run((struct visit){job, load_sources})
                            : FAIL(&job->words, "the frame has no draws");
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
    bool is_loaded = run((struct visit){job, load_sources, changed->hash});
    job->folder = NULL;
    return is_loaded;
}
