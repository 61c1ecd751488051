#include "inject/launch/token.h"

#include "base/file.h"
#include "base/id_map.h"
#include "base/output.h"
#include "base/real_time.h"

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

/* A copy lies in each, since either may be read-only, or hidden from a process in a sandbox. */
static const char *const parents[] = {"/dev/shm", "/tmp"};

enum field {
    FIELD_HOLDER, /* the first renderer, in its own environment and so in its children's */
    FIELD_LAUNCHED,
    FIELD_SERIAL,
    FIELD_USER,
    FIELD_LOG_STAMP,
    FIELD_RECORDING_STAMP,
    FIELD_FOLDERS, /* the identity of each, or 0 where no copy could be left */
    FIELD_COUNT = FIELD_FOLDERS + COUNT_OF(parents),
};

#define FIELD_FORMAT "%016" PRIx64 ":"
enum {
    FIELD_WIDTH = 17
};

/* All zero where the library was preloaded by hand. */
static uint64_t token[FIELD_COUNT];

struct place {
    char folder[32];
    char file[80];
};

static struct place place_of(size_t copy) {
    struct place place;
    text_format(place.folder, sizeof place.folder, "%s/vhud-%" PRIu64, parents[copy],
                token[FIELD_USER]);
    text_format(place.file, sizeof place.file, "%s/%" PRIu64 "-%" PRIx64, place.folder,
                token[FIELD_LAUNCHED], token[FIELD_SERIAL]);
    return place;
}

/* A private /tmp may have a folder of the same name, which never held the token. */
static uint64_t identify(const char *folder) {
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

/* Once, since the app may clear its environment later. */
static bool read_token(void) {
    const char *text = token[FIELD_LAUNCHED] ? NULL : find_variable();
    for (size_t i = 0; text && i < FIELD_COUNT; i++) {
        token[i] = strtoull(text + i * FIELD_WIDTH, NULL, 16);
    }
    return token[FIELD_LAUNCHED] != 0;
}

static pid_t owner_of(const char *name) {
    return (pid_t)strtol(name, NULL, 10);
}

/* An app that is killed before its first frame leaves its token behind. */
static void sweep(const char *folder) {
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

static uint64_t leave_copy(size_t copy) {
    struct place place = place_of(copy);
    if (!file_make_private_folder(place.folder)) {
        return 0;
    }
    sweep(place.folder);
    return mknod(place.file, S_IFREG | 0600, 0) == 0 ? identify(place.folder) : 0;
}

void launch_token_issue(const struct options *options) {
    token[FIELD_LAUNCHED] = (uint64_t)getpid();
    token[FIELD_SERIAL] = (uint64_t)real_time_ns();
    token[FIELD_USER] = geteuid();
    token[FIELD_LOG_STAMP] = options->log_path ? output_stamp(options->log_path) : 0;
    token[FIELD_RECORDING_STAMP] = options->record_path ? output_stamp(options->record_path) : 0;
    for (size_t copy = 0; copy < COUNT_OF(parents); copy++) {
        token[FIELD_FOLDERS + copy] = leave_copy(copy);
    }
    char text[FIELD_COUNT * FIELD_WIDTH + 1] = "";
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        text_format_more(text, sizeof text, FIELD_FORMAT, token[i]);
    }
    setenv(VARIABLE, text, true);
}

bool launch_token_output_has_changed(const char *path, enum output_kind kind) {
    uint64_t stamp = path && read_token() ? output_stamp(path) : 0;
    return stamp && stamp != token[kind == OUTPUT_LOG ? FIELD_LOG_STAMP : FIELD_RECORDING_STAMP];
}

enum finding {
    TICKET_OUT_OF_REACH,
    TICKET_FOUND,
    TICKET_GONE,
};

/* Every process goes through the copies in one order, so two never both find all of theirs. */
static enum finding find_copies(bool removes) {
    enum finding finding = TICKET_OUT_OF_REACH;
    for (size_t copy = 0; copy < COUNT_OF(parents); copy++) {
        struct place place = place_of(copy);
        uint64_t folder = token[FIELD_FOLDERS + copy];
        if (!folder || identify(place.folder) != folder) {
            continue;
        }
        if ((removes ? unlink(place.file) : access(place.file, F_OK)) == 0) {
            finding = TICKET_FOUND;
        } else if (access(place.file, F_OK) != 0 && errno == ENOENT) {
            return TICKET_GONE;
        }
    }
    return finding;
}

static bool is_first(const struct options *options, bool takes) {
    if (!read_token() || token[FIELD_HOLDER]) {
        return !token[FIELD_HOLDER] || token[FIELD_HOLDER] == (uint64_t)getpid();
    }
    enum finding finding = find_copies(takes);
    /* With no copy in reach, an earlier renderer shows by what it has written. */
    return finding == TICKET_FOUND ||
           (finding == TICKET_OUT_OF_REACH &&
            !launch_token_output_has_changed(options->log_path, OUTPUT_LOG) &&
            !launch_token_output_has_changed(options->record_path, OUTPUT_RECORDING));
}

bool launch_token_is_available(const struct options *options) {
    return is_first(options, false);
}

bool launch_token_take(const struct options *options) {
    if (!is_first(options, true)) {
        return false;
    }
    token[FIELD_HOLDER] = (uint64_t)getpid();
    /* In place, since setenv is not safe beside the app's threads. */
    char *text = find_variable();
    char holder[FIELD_WIDTH + 1];
    if (text) {
        memcpy(text, text_format(holder, sizeof holder, FIELD_FORMAT, token[FIELD_HOLDER]),
               FIELD_WIDTH);
    }
    return true;
}

static bool has_running_children(void) {
    siginfo_t child = {0};
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

bool launch_token_expire(void) {
    return read_token() && !token[FIELD_HOLDER] && token[FIELD_LAUNCHED] == (uint64_t)getpid() &&
           !has_running_children() && find_copies(true) == TICKET_FOUND;
}
