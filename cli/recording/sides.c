#include "cli/recording/sides.h"

#include "base/output.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool add_file(struct side_paths *paths, size_t side, const char *path, struct error *error) {
    char **slot = ARRAY_PUSH(&paths->sides[side]);
    return (slot && (*slot = strdup(path))) || FAIL(error, "out of memory");
}

static bool add_matches(struct side_paths *paths, size_t side, const char *pattern,
                        struct error *error) {
    glob_t found = {0};
    bool is_added =
        glob(pattern, 0, NULL, &found) == 0 || FAIL(error, "no file matches '%.400s'", pattern);
    for (size_t i = 0; is_added && i < found.gl_pathc; i++) {
        is_added = add_file(paths, side, found.gl_pathv[i], error);
    }
    globfree(&found);
    return is_added;
}

static bool add_folder(struct side_paths *paths, size_t side, const char *folder,
                       struct error *error) {
    struct text pattern = {0};
    for (const char *at = folder; *at; at++) {
        text_append(&pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    }
    text_append(&pattern, "%s*.vhud", folder[strlen(folder) - 1] == '/' ? "" : "/");
    bool is_added = pattern.failed ? FAIL(error, "out of memory")
                                   : add_matches(paths, side, text_string(&pattern), error);
    text_finish(&pattern);
    return is_added;
}

/* The reader says what is wrong with a file that is not there. */
static bool add_name(struct side_paths *paths, size_t side, const char *name, struct error *error) {
    struct stat status;
    bool exists = stat(name, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        return add_folder(paths, side, name, error);
    }
    return !exists && strpbrk(name, "*?[") ? add_matches(paths, side, name, error)
                                           : add_file(paths, side, name, error);
}

static bool add_word(struct side_paths *paths, size_t side, const char *word, struct error *error) {
    if (access(word, F_OK) == 0 || !word[strspn(word, ",")]) {
        return add_name(paths, side, word, error);
    }
    char *copy = strdup(word);
    bool is_added = copy || FAIL(error, "out of memory");
    for (char *rest = copy, *name; is_added && (name = strsep(&rest, ","));) {
        is_added = !*name || add_name(paths, side, name, error);
    }
    free(copy);
    return is_added;
}

static const char *path_at(const struct side_paths *paths, size_t index) {
    size_t first_count = paths->sides[SIDE_A].count;
    return index < first_count ? paths->sides[SIDE_A].items[index]
                               : paths->sides[SIDE_B].items[index - first_count];
}

/* As when two patterns overlap. A run that counted twice would hide the noise, or a change. */
static bool check_distinct(const struct side_paths *paths, struct error *error) {
    size_t count = paths->sides[SIDE_A].count + paths->sides[SIDE_B].count;
    for (size_t i = 0; count > SIDE_COUNT && i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (output_is_same_file(path_at(paths, i), path_at(paths, j))) {
                return FAIL(error, "'%.400s' is given twice; each run may count only once",
                            path_at(paths, i));
            }
        }
    }
    return true;
}

bool sides_find(struct side_paths *paths, char *const *words, size_t count, size_t split,
                struct error *error) {
    if (split == 0 && count != SIDE_COUNT) {
        return FAIL(error,
                    "it is not clear which of these %zu are A and which are B. Put --vs between "
                    "the sides, as in: vhud diff a1.vhud a2.vhud --vs b1.vhud b2.vhud",
                    count);
    }
    for (size_t i = 0; i < count; i++) {
        if (!add_word(paths, i < (split ? split : 1) ? SIDE_A : SIDE_B, words[i], error)) {
            return false;
        }
    }
    return check_distinct(paths, error);
}

void sides_finish(struct side_paths *paths) {
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        ARRAY_FOR_EACH (path, &paths->sides[side]) {
            free(*path);
        }
        ARRAY_FINISH(&paths->sides[side]);
    }
}
