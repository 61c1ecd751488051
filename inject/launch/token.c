#include "inject/launch/token.h"

#include "base/file.h"
#include "base/id_map.h"
#include "base/log.h"
#include "base/output.h"
#include "base/real_time.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The fields of a token, in order, as hexadecimal numbers of one width. */
#define VARIABLE "VHUD_TICKET"

/* Each gets a copy of the token, since either may be read-only, or hidden from a process in a
 * sandbox. */
static const char *const parents[] = {"/dev/shm", "/tmp"};

enum field {
    FIELD_HOLDER_PID, /* 0, except in the first renderer's environment and its children's */
    FIELD_LAUNCHER_PID,
    FIELD_SERIAL,
    FIELD_USER,
    FIELD_LOG_STAMP,
    FIELD_RECORDING_STAMP,
    FIELD_MUST_WRITE,
    FIELD_FOLDERS, /* each folder's identity, or 0 where no copy could be made */
    FIELD_COUNT = FIELD_FOLDERS + COUNT_OF(parents),
};

#define FIELD_FORMAT "%016" PRIx64 ":"
enum {
    FIELD_WIDTH = 17
};

/* All zero where the library was preloaded by hand. */
static uint64_t token[FIELD_COUNT];

struct token_paths {
    char folder[32];
    char file[80];
};

static struct token_paths paths_of(size_t copy) {
    struct token_paths paths;
    text_format(paths.folder, sizeof paths.folder, "%s/vhud-%" PRIu64, parents[copy],
                token[FIELD_USER]);
    text_format(paths.file, sizeof paths.file, "%s/%" PRIu64 "-%" PRIx64, paths.folder,
                token[FIELD_LAUNCHER_PID], token[FIELD_SERIAL]);
    return paths;
}

/* A private /tmp may have a folder of the same name, which never held the token. */
static uint64_t folder_identity(const char *folder) {
    struct stat status;
    if (stat(folder, &status) != 0) {
        return 0;
    }
    uint64_t facts[] = {status.st_dev, status.st_ino};
    return id_hash(0, facts, sizeof facts) | 1;
}

static char *find_variable(void) {
    char *text = getenv(VARIABLE);
    return text && strlen(text) == (size_t)FIELD_COUNT * FIELD_WIDTH ? text : NULL;
}

/* Reads the variable only once, since the app may clear its environment later. */
static bool read_token(void) {
    const char *text = token[FIELD_LAUNCHER_PID] ? NULL : find_variable();
    for (size_t i = 0; text && i < FIELD_COUNT; i++) {
        token[i] = strtoull(text + i * FIELD_WIDTH, NULL, 16);
    }
    return token[FIELD_LAUNCHER_PID] != 0;
}

static pid_t owner_of(const char *name) {
    return (pid_t)strtol(name, NULL, 10);
}

/* An app that is killed before its first frame leaves its token behind. */
static void remove_stale_tokens(const char *folder) {
    const time_t day_s = (time_t)24 * 60 * 60;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct stat status;
        if (owner_of(entry->d_name) > 0 && kill(owner_of(entry->d_name), 0) != 0 &&
            fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode) && status.st_mtime < time(NULL) - day_s) {
            unlinkat(dirfd(listing), entry->d_name, 0);
        }
    }
    if (listing) {
        closedir(listing);
    }
}

static uint64_t create_copy(size_t copy) {
    struct token_paths paths = paths_of(copy);
    if (!file_make_private_folder(paths.folder)) {
        return 0;
    }
    remove_stale_tokens(paths.folder);
    return mknod(paths.file, S_IFREG | 0600, 0) == 0 ? folder_identity(paths.folder) : 0;
}

void launch_token_issue(const struct options *options) {
    token[FIELD_LAUNCHER_PID] = (uint64_t)getpid();
    token[FIELD_SERIAL] = (uint64_t)real_time_ns();
    token[FIELD_USER] = geteuid();
    token[FIELD_LOG_STAMP] = options->log_path ? output_stamp(options->log_path) : 0;
    token[FIELD_RECORDING_STAMP] = options->record_path ? output_stamp(options->record_path) : 0;
    token[FIELD_MUST_WRITE] = options->frames && options_ask_for_output(options);
    for (size_t copy = 0; copy < COUNT_OF(parents); copy++) {
        token[FIELD_FOLDERS + copy] = create_copy(copy);
        if (!token[FIELD_FOLDERS + copy]) {
            log_debug(LOG_VHUD, "cannot create the launch token in %s", paths_of(copy).folder);
        }
    }
    char text[FIELD_COUNT * FIELD_WIDTH + 1] = "";
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        text_format_more(text, sizeof text, FIELD_FORMAT, token[i]);
    }
    setenv(VARIABLE, text, true);
}

bool launch_token_output_has_changed(const char *path, enum output_kind kind) {
    assert(kind == OUTPUT_LOG || kind == OUTPUT_RECORDING);
    uint64_t stamp = path && read_token() ? output_stamp(path) : 0;
    return stamp && stamp != token[kind == OUTPUT_LOG ? FIELD_LOG_STAMP : FIELD_RECORDING_STAMP];
}

enum token_state {
    TOKEN_OUT_OF_REACH,
    TOKEN_FOUND,
    TOKEN_GONE,
};

/* Every process removes the copies in the same order, so only one can remove them all. */
static enum token_state find_copies(bool removes) {
    enum token_state state = TOKEN_OUT_OF_REACH;
    for (size_t copy = 0; copy < COUNT_OF(parents); copy++) {
        struct token_paths paths = paths_of(copy);
        uint64_t folder = token[FIELD_FOLDERS + copy];
        if (!folder || folder_identity(paths.folder) != folder) {
            continue;
        }
        if ((removes ? unlink(paths.file) : access(paths.file, F_OK)) == 0) {
            state = TOKEN_FOUND;
        } else if (access(paths.file, F_OK) != 0 && errno == ENOENT) {
            return TOKEN_GONE;
        }
    }
    return state;
}

static bool is_first(const struct options *options, bool takes) {
    if (!read_token() || token[FIELD_HOLDER_PID]) {
        return !token[FIELD_HOLDER_PID] || token[FIELD_HOLDER_PID] == (uint64_t)getpid();
    }
    enum token_state state = find_copies(takes);
    /* If no copy can be reached, a changed output file is the only sign of an earlier renderer. */
    return state == TOKEN_FOUND ||
           (state == TOKEN_OUT_OF_REACH &&
            !launch_token_output_has_changed(options->log_path, OUTPUT_LOG) &&
            !launch_token_output_has_changed(options->record_path, OUTPUT_RECORDING));
}

bool launch_token_is_available(const struct options *options) {
    return is_first(options, false);
}

bool launch_token_take(const struct options *options) {
    if (!is_first(options, true)) {
        log_debug(LOG_APP, "process %d is not the first to render, so it ignores the script",
                  getpid());
        return false;
    }
    token[FIELD_HOLDER_PID] = (uint64_t)getpid();
    /* In place, since setenv is not safe beside the app's threads. */
    char *text = find_variable();
    char holder[FIELD_WIDTH + 1];
    if (text) {
        memcpy(text, text_format(holder, sizeof holder, FIELD_FORMAT, token[FIELD_HOLDER_PID]),
               FIELD_WIDTH);
    }
    return true;
}

static bool has_running_children(void) {
    siginfo_t child = {0};
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

bool launch_token_expire(void) {
    return read_token() && !token[FIELD_HOLDER_PID] &&
           token[FIELD_LAUNCHER_PID] == (uint64_t)getpid() && !has_running_children() &&
           find_copies(true) == TOKEN_FOUND;
}

bool launch_token_needs_output(void) {
    return read_token() && token[FIELD_MUST_WRITE];
}
