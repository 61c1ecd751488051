#include "symbolizer/download.h"

#include "base/array.h"
#include "base/symbol.h"
#include "base/thread.h"
#include "symbolizer/memory.h"

/* Declared here, so that a build needs none of its files. It loads libcurl, which takes a while. */
static struct {
    void *(*debuginfod_begin)(void);
    int (*debuginfod_find_debuginfo)(void *client, const char *id, int id_size, char **path);
    void (*debuginfod_end)(void *client);
} lib;

static bool is_loaded;

static void load(void) {
    const struct symbol_slot slots[] = {SYMBOL_SLOT(debuginfod_begin) SYMBOL_SLOT(
        debuginfod_find_debuginfo) SYMBOL_SLOT(debuginfod_end)};
    is_loaded =
        symbol_load_library("libdebuginfod.so.1", slots, COUNT_OF(slots), &(struct error){0});
}

static void *run(void *data) {
    struct download *download = data;
    void *client = lib.debuginfod_begin();
    if (client) {
        /* A size of 0 stands for an id in hex. */
        int fd = lib.debuginfod_find_debuginfo(client, download->build_id, 0, &download->path);
        if (fd >= 0) {
            close(fd);
        }
        lib.debuginfod_end(client);
    }
    download->is_done = true;
    return NULL;
}

struct download *download_start(const char *build_id) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *servers = getenv("DEBUGINFOD_URLS");
    if (!servers || !*servers || pthread_once(&once, load) != 0 || !is_loaded) {
        return NULL;
    }
    struct download *download = or_exit(calloc(1, sizeof *download));
    download->build_id = or_exit(strdup(build_id));
    if (!thread_start_detached("download", run, download)) {
        download->is_done = true;
    }
    return download;
}
