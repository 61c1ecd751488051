#include "inject/launch/output_name.h"

#include "base/file.h"
#include "base/log.h"
#include "base/output.h"
#include "inject/launch/token.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct output_name splice(const char *path, const char *at, size_t replaced,
                                 const char *prefix, int number) {
    struct output_name name = {0};
    text_format(name.path, sizeof name.path, "%.*s%s%d%s", (int)(at - path), path, prefix, number,
                at + replaced);
    return name;
}

/* Reserving the file itself would show it empty, and leave it behind if the command failed. */
static char *reservation_path(const char *path) {
    char name[NAME_MAX + 2];
    return file_sibling_path(path,
                             text_format(name, sizeof name, ".vhud-%s", file_name_part(path)));
}

/* False if the name is taken. A folder that cannot be written is left for the write to report. */
static bool reserve(struct output_name *name) {
    struct stat status;
    if (lstat(name->path, &status) == 0) {
        return false;
    }
    name->reservation = reservation_path(name->path);
    if (!name->reservation || mknod(name->reservation, S_IFREG | 0600, 0) != 0) {
        bool is_taken = errno == EEXIST;
        free(name->reservation);
        name->reservation = NULL;
        return !is_taken;
    }
    /* Another run may have written the file and released its reservation since the first lstat. */
    if (lstat(name->path, &status) == 0) {
        output_name_release(name);
        return false;
    }
    return true;
}

struct output_name output_name_resolve(const char *path, bool is_first_renderer) {
    struct output_name name = {0};
    text_format(name.path, sizeof name.path, "%s", path);
    if (!is_first_renderer && !output_is_stream(path)) {
        const char *dot = strrchr(file_name_part(path), '.');
        name = splice(path, dot ? dot : path + strlen(path), 0, ".", getpid());
    }
    const char *mark = output_find_number_mark(name.path);
    if (!mark) {
        return name;
    }
    struct output_name numbered;
    int number = 0;
    do {
        numbered = splice(name.path, mark, strlen(OUTPUT_NUMBER_MARK), "", ++number);
    } while (!reserve(&numbered));
    return numbered;
}

void output_name_release(struct output_name *name) {
    if (name->reservation) {
        unlink(name->reservation);
    }
    free(name->reservation);
    name->reservation = NULL;
}

static bool open_with_pid(const char *path, struct output_opener opener, struct error *error) {
    struct output_name name = output_name_resolve(path, false);
    bool is_open = opener.open(opener.data, name.path, error);
    output_name_release(&name);
    if (is_open) {
        log_message("another run has taken '%.400s', so this one writes '%.400s'", path, name.path);
    }
    return is_open;
}

bool output_name_open(const char *path, bool is_first_renderer, struct output_opener opener,
                      struct error *error) {
    struct output_name name = output_name_resolve(path, is_first_renderer);
    bool is_open = opener.open(opener.data, name.path, error);
    output_name_release(&name);
    return is_open ||
           (is_first_renderer && output_is_in_use(name.path) && open_with_pid(path, opener, error));
}

bool output_name_open_run(const char *path, enum output_kind kind, bool is_first_renderer,
                          struct output_opener opener, struct error *error) {
    if (!is_first_renderer && output_is_stream(path)) {
        return true;
    }
    if (is_first_renderer && launch_token_output_has_changed(path, kind)) {
        return output_check_kind(path, kind, error) && open_with_pid(path, opener, error);
    }
    return output_name_open(path, is_first_renderer, opener, error);
}
