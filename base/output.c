#include "base/output.h"

#include "base/file.h"
#include "base/fork.h"
#include "base/id_map.h"
#include "base/real_time.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,
    OPEN_FLAGS = O_CLOEXEC | O_NOCTTY,
};

static bool fail_in_use(const char *path, struct error *error) {
    return FAIL(error, "'%.400s' is in use by another run or output; give another name", path);
}

const char *output_find_number_mark(const char *path) {
    return strstr(file_name_part(path), OUTPUT_NUMBER_MARK);
}

/* The N of /dev/fd/N and /proc/self/fd/N, or -1. */
static int parse_descriptor(const char *path) {
    uint64_t number;
    bool is_descriptor =
        text_starts_with(path, "/dev/fd/") || text_starts_with(path, "/proc/self/fd/");
    return is_descriptor && text_parse_count(file_name_part(path), &number) && number <= INT_MAX
               ? (int)number
               : -1;
}

/* Where the links lead, even if no file is there yet, up to a descriptor. NULL without memory. */
static char *follow_links(const char *path) {
    char *link = malloc(PATH_MAX);
    char *at = link ? strdup(path) : NULL;
    for (int links = 0; at && links < MAX_LINKS && parse_descriptor(at) < 0; links++) {
        ssize_t length = readlink(at, link, PATH_MAX - 1);
        if (length <= 0) {
            break;
        }
        link[length] = '\0';
        char *next = link[0] == '/' ? strdup(link) : file_sibling_path(at, link);
        free(at);
        at = next;
    }
    free(link);
    return at;
}

static int find_descriptor(const char *path) {
    char *final_path = follow_links(path);
    int fd = final_path ? parse_descriptor(final_path) : -1;
    free(final_path);
    return fd;
}

bool output_is_stream(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode) || find_descriptor(path) >= 0);
}

/* Opening a block device or a pipe may have effects, so only a plain file is opened. */
static int open_to_look(const char *path) {
    struct stat status;
    bool is_plain = stat(path, &status) == 0 && S_ISREG(status.st_mode) && !output_is_stream(path);
    errno = ENOENT;
    return is_plain ? descriptor_raise(open(path, O_RDONLY | O_NONBLOCK | OPEN_FLAGS)) : -1;
}

bool output_is_in_use(const char *path) {
    struct flock lock = {.l_type = F_WRLCK};
    int fd = open_to_look(path);
    bool is_locked = fd >= 0 && fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type == F_WRLCK;
    if (fd >= 0) {
        close(fd);
    }
    return is_locked;
}

/* By reading, since a file in /proc has contents and no size. */
static bool check_contents(int fd, const char *path, enum output_kind kind, struct error *error) {
    char *start = calloc(1, OUTPUT_KIND_BYTES + 1);
    ssize_t size = start ? pread(fd, start, OUTPUT_KIND_BYTES, 0) : -1;
    bool is_read = size >= 0 || file_fail_to_write(path, errno, error);
    bool may_replace = size == 0 || (size > 0 && output_kind_matches(kind, start));
    free(start);
    return is_read && (may_replace || FAIL(error,
                                           "'%.400s' is there already, and is not %s; give "
                                           "another name, or remove it first",
                                           path, output_kind_name(kind)));
}

bool output_check_kind(const char *path, enum output_kind kind, struct error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || output_is_stream(path)) {
        return true;
    }
    if (!S_ISREG(status.st_mode)) {
        return S_ISDIR(status.st_mode)
                   ? file_fail_to_write(path, EISDIR, error)
                   : FAIL(error, "'%.400s' is a disk or a socket; give another name", path);
    }
    int fd = open_to_look(path);
    if (fd < 0) {
        return FAIL(error, "cannot read '%.400s' to see whether it may be replaced: %s", path,
                    strerror(errno));
    }
    bool may_replace = check_contents(fd, path, kind, error);
    close(fd);
    return may_replace;
}

bool output_check(const char *path, enum output_kind kind, struct error *error) {
    if (find_descriptor(path) >= 0) {
        return output_is_stream(path) || file_fail_to_write(path, EBADF, error);
    }
    return output_check_kind(path, kind, error) && file_check_writable(path, error) &&
           (!output_is_in_use(path) || fail_in_use(path, error));
}

static bool is_same_inode(const char *first, const char *second) {
    struct stat one;
    struct stat other;
    return first && second && stat(first, &one) == 0 && stat(second, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

static bool is_same_name(const char *first, const char *second) {
    char *first_folder = file_sibling_path(first, ".");
    char *second_folder = file_sibling_path(second, ".");
    bool is_same = strcmp(file_name_part(first), file_name_part(second)) == 0 &&
                   is_same_inode(first_folder, second_folder);
    free(first_folder);
    free(second_folder);
    return is_same;
}

bool output_is_same_file(const char *first, const char *second) {
    if (output_is_stream(first) && output_is_stream(second)) {
        return false;
    }
    char *one = follow_links(first);
    char *other = follow_links(second);
    bool is_same = is_same_inode(first, second) || (one && other && is_same_name(one, other));
    free(one);
    free(other);
    return is_same;
}

uint64_t output_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0 || output_is_stream(path)) {
        return 0;
    }
    int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return id_hash(0, facts, sizeof facts) | 1;
}

static bool begin(struct output *output, const char *path, enum output_kind kind,
                  struct error *error) {
    *output =
        (struct output){.path = strdup(path), .kind = kind, .fork_generation = fork_generation()};
    return output->path || file_fail_to_write(path, ENOMEM, error);
}

void output_close(struct output *output) {
    descriptor_close(&output->file);
    if (output->lock && output->fork_generation == fork_generation() && !fork_skipped_resets()) {
        munmap(output->lock, 1);
    }
    free(output->path);
    free(output->draft_path);
    free(output->final_path);
    *output = (struct output){0};
}

/*
 * A file behind a descriptor is shared with the app, offset and all. A recording's pipe must have
 * its reader, since the pipe is opened in the middle of a run.
 */
static bool open_stream(struct output *output, struct error *error) {
    struct stat status = {0};
    stat(output->path, &status);
    int fd = -1;
    if (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)) {
        int waiting = output->kind == OUTPUT_RECORDING ? O_NONBLOCK : 0;
        fd = open(output->path, O_WRONLY | OPEN_FLAGS | waiting);
        if (fd >= 0) {
            fcntl(fd, F_SETFL, O_APPEND);
        }
    } else {
        fd = fcntl(find_descriptor(output->path), F_DUPFD_CLOEXEC, 0);
    }
    return descriptor_adopt(&output->file, fd) ||
           FAIL(error, "cannot write '%.400s': %s", output->path,
                errno == ENXIO ? "nothing is reading it" : strerror(errno));
}

/* False if another writer has it. A file system without locks has none. */
static bool try_lock(int fd) {
    return fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 ||
           (errno != EAGAIN && errno != EACCES);
}

/*
 * The lock belongs to an open file that only a mapping refers to. So the app cannot release it by
 * closing descriptors, and a forked child does not keep it after this process has ended.
 */
static bool lock_and_check(struct output *output, struct error *error) {
    struct descriptor locked;
    if (!descriptor_adopt(&locked, open(output->path, O_RDWR | O_CREAT | OPEN_FLAGS, 0666))) {
        return file_fail_to_write(output->path, errno, error);
    }
    bool is_ours = (try_lock(locked.fd) || fail_in_use(output->path, error)) &&
                   check_contents(locked.fd, output->path, output->kind, error);
    void *mapping = is_ours ? mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, locked.fd, 0) : MAP_FAILED;
    if (mapping != MAP_FAILED) {
        madvise(mapping, 1, MADV_DONTFORK);
        output->lock = mapping;
    }
    descriptor_close(&locked);
    output->file = locked;
    return is_ours;
}

static bool open_in_place(struct output *output, struct error *error) {
    if (output_is_stream(output->path)) {
        return open_stream(output, error);
    }
    return output_check_kind(output->path, output->kind, error) && lock_and_check(output, error) &&
           ((descriptor_reopen(&output->file, output->path) &&
             ftruncate(output->file.fd, 0) == 0) ||
            file_fail_to_write(output->path, errno, error));
}

bool output_open(struct output *output, const char *path, enum output_kind kind,
                 struct error *error) {
    bool is_open = begin(output, path, kind, error) && open_in_place(output, error);
    if (!is_open) {
        output_close(output);
    }
    return is_open;
}

/* Returns 0 or an errno value. */
static int append(struct output *output, const void *data, size_t size) {
    const char *path = output->draft_path ? output->draft_path : output->path;
    bool is_open = descriptor_is_ours(&output->file) || descriptor_reopen(&output->file, path);
    return is_open && file_write_all(output->file.fd, data, size) ? 0 : errno;
}

bool output_write(struct output *output, const void *data, size_t size, struct error *error) {
    int failure = append(output, data, size);
    return !failure || file_fail_to_write(output->path, failure, error);
}

static bool ends_with(int fd, off_t size, const struct text *ending) {
    ssize_t length = (ssize_t)ending->length;
    char *last = malloc(ending->length);
    bool is_same = last && pread(fd, last, ending->length, size - length) == length &&
                   memcmp(last, ending->data, ending->length) == 0;
    free(last);
    return is_same;
}

void output_amend(const char *path, enum output_kind kind, const struct text *ending) {
    int fd = output_stamp(path) ? open(path, O_RDWR | O_APPEND | OPEN_FLAGS) : -1;
    if (fd < 0) {
        return;
    }
    struct stat old;
    struct error error;
    if (try_lock(fd) && check_contents(fd, path, kind, &error) && fstat(fd, &old) == 0 &&
        !ends_with(fd, old.st_size, ending)) {
        file_write_all(fd, ending->data, ending->length);
        futimens(fd, (struct timespec[]){old.st_atim, old.st_mtim});
    }
    close(fd);
}

/* False if a rename would lose something of the old file: a link, its owner or who may read it. */
static bool take_attributes(int draft, const char *path) {
    static const char access_list[] = "system.posix_acl_access";
    struct stat old;
    return stat(path, &old) != 0 ||
           (old.st_nlink == 1 && getxattr(path, access_list, NULL, 0) <= 0 &&
            fgetxattr(draft, access_list, NULL, 0) <= 0 &&
            fchown(draft, old.st_uid, old.st_gid) == 0 && fchmod(draft, old.st_mode & 07777) == 0);
}

/* Beside a file that exists, it starts with no permissions at all. */
static bool create_draft(struct output *output) {
    char name[64];
    text_format(name, sizeof name, ".vhud-%d-%llx.part", getpid(),
                (unsigned long long)real_time_ns());
    output->final_path = follow_links(output->path);
    char *path = output->final_path ? file_sibling_path(output->final_path, name) : NULL;
    mode_t mode = access(output->path, F_OK) == 0 ? 0 : 0666;
    int fd = path ? open(path, O_WRONLY | O_CREAT | O_EXCL | OPEN_FLAGS, mode) : -1;
    if (descriptor_adopt(&output->file, fd) && take_attributes(output->file.fd, output->path)) {
        output->draft_path = path;
        return true;
    }
    if (fd >= 0) {
        descriptor_close(&output->file);
        unlink(path);
    }
    free(path);
    return false;
}

bool output_open_draft(struct output *output, const char *path, enum output_kind kind,
                       struct error *error) {
    bool is_open =
        begin(output, path, kind, error) && output_check(path, kind, error) &&
        ((!output_is_stream(path) && create_draft(output)) || open_in_place(output, error));
    if (!is_open) {
        output_close(output);
    }
    return is_open;
}

/* Some file systems report a full disk only as the file is closed. */
static int close_file(struct output *output) {
    bool is_ours = descriptor_is_ours(&output->file);
    output->file.is_open = false;
    return !is_ours || close(output->file.fd) == 0 ? 0 : errno;
}

bool output_commit(struct output *output, int failure, struct error *error) {
    int close_failure = close_file(output);
    failure = failure ? failure : close_failure;
    bool is_saved = !failure || file_fail_to_write(output->path, failure, error);
    if (output->draft_path) {
        /* Another file may have appeared while the draft was being written. */
        is_saved = is_saved && output_check_kind(output->path, output->kind, error) &&
                   (rename(output->draft_path, output->final_path) == 0 ||
                    file_fail_to_write(output->path, errno, error));
        if (!is_saved) {
            unlink(output->draft_path);
        }
    }
    output_close(output);
    return is_saved;
}

bool output_save(const char *path, enum output_kind kind, const struct text *contents,
                 struct error *error) {
    if (contents->failed) {
        return file_fail_to_write(path, ENOMEM, error);
    }
    struct output output;
    return output_open_draft(&output, path, kind, error) &&
           output_commit(&output, append(&output, contents->data, contents->length), error);
}
