#include "base/disk_cache.h"

#include "base/array.h"
#include "base/file.h"
#include "base/real_time.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    KEY_DIGITS = 32,
    NAME_SIZE = KEY_DIGITS + 16, /* with a draft's suffix */
    BLOCK_BYTES = 4096,          /* what the smallest file takes */
    PARTS = 16,                  /* a process writes one such part of the cache between trims */
};

void disk_cache_init(struct disk_cache *cache, const char *name, uint64_t max_bytes) {
    const char *folder = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    *cache = (struct disk_cache){.max_bytes = max_bytes};
    /* As the XDG specification has it, a relative folder does not count. */
    if (folder && folder[0] == '/') {
        text_format(cache->folder, sizeof cache->folder, "%s/vhud/%s", folder, name);
    } else if (home && home[0] == '/') {
        text_format(cache->folder, sizeof cache->folder, "%s/.cache/vhud/%s", home, name);
    }
    if (strlen(cache->folder) + NAME_SIZE >= sizeof cache->folder) {
        cache->folder[0] = '\0';
    }
}

/* Returns `parent`, which may be `path` itself. */
static char *parent_of(const char *path, char parent[PATH_MAX]) {
    size_t length = (size_t)(file_name_part(path) - path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    memmove(parent, path, length);
    parent[length] = '\0';
    return parent;
}

/* Under sudo, HOME may be another user's, who could not delete what root left there. */
static bool is_own_or_shared(const char *folder) {
    struct stat status;
    return stat(folder, &status) == 0 && (status.st_uid == geteuid() || (status.st_mode & S_ISVTX));
}

static bool make_folders(const struct disk_cache *cache, struct error *error) {
    char of_vhud[PATH_MAX];
    char of_all[PATH_MAX];
    char home[PATH_MAX];
    parent_of(parent_of(parent_of(cache->folder, of_vhud), of_all), home);
    if (is_own_or_shared(home)) {
        mkdir(of_all, 0700);
    }
    return (is_own_or_shared(of_all) && file_make_private_folder(of_vhud) &&
            file_make_private_folder(cache->folder)) ||
           FAIL(error, "'%.400s' cannot be made a folder of this user's own", cache->folder);
}

static char *path_of(const struct disk_cache *cache, struct digest key, char path[PATH_MAX]) {
    return text_format(path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64, cache->folder, key.words[0],
                       key.words[1]);
}

static uint64_t blocks_of(uint64_t bytes) {
    return bytes / BLOCK_BYTES + 1;
}

static uint64_t blocks_in_part(const struct disk_cache *cache) {
    return blocks_of(cache->max_bytes / PARTS);
}

struct entry {
    char name[NAME_SIZE];
    uint64_t blocks;
    int64_t used_ns;
};

typedef ARRAY(struct entry) entry_list;

/* The drafts that crashes have left are among them. */
static void list_entries(DIR *folder, entry_list *entries) {
    for (const struct dirent *file; (file = readdir(folder));) {
        struct stat status;
        bool is_entry = strspn(file->d_name, "0123456789abcdef") == KEY_DIGITS &&
                        fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
        struct entry *entry = is_entry ? ARRAY_PUSH(entries) : NULL;
        if (entry) {
            text_format(entry->name, sizeof entry->name, "%s", file->d_name);
            entry->blocks = blocks_of((uint64_t)status.st_size);
            entry->used_ns = timespec_to_ns(&status.st_mtim);
        }
    }
}

static int compare_newest_first(const void *left, const void *right) {
    const struct entry *first = left;
    const struct entry *second = right;
    return (first->used_ns < second->used_ns) - (first->used_ns > second->used_ns);
}

/* Leaves room for one more part. */
static void trim(const struct disk_cache *cache) {
    DIR *folder = opendir(cache->folder);
    if (!folder) {
        return;
    }
    entry_list entries = {0};
    list_entries(folder, &entries);
    if (entries.count > 0) {
        qsort(entries.items, entries.count, sizeof *entries.items, compare_newest_first);
    }
    uint64_t blocks = blocks_in_part(cache);
    ARRAY_FOR_EACH (entry, &entries) {
        blocks += entry->blocks;
        if (blocks > cache->max_bytes / BLOCK_BYTES) {
            unlinkat(dirfd(folder), entry->name, 0);
        }
    }
    ARRAY_FINISH(&entries);
    closedir(folder);
}

static void make_room(struct disk_cache *cache, uint32_t blocks) {
    uint32_t left = cache->blocks_before_trim;
    while (left >= blocks) {
        if (atomic_compare_exchange_weak(&cache->blocks_before_trim, &left, left - blocks)) {
            return;
        }
    }
    cache->blocks_before_trim = (uint32_t)blocks_in_part(cache) - blocks;
    trim(cache);
}

/* A file is the contents and then their digest under the key, so no other key can read it. */
bool disk_cache_put(struct disk_cache *cache, struct digest key, const struct text *contents,
                    struct error *error) {
    struct digest check = digest_of(key, text_string(contents), contents->length);
    size_t size = contents->length + sizeof check;
    if (!cache->folder[0]) {
        return FAIL(error, "neither XDG_CACHE_HOME nor HOME names a folder");
    }
    if (size > cache->max_bytes / PARTS) {
        return FAIL(error, "%zu bytes are more than a sixteenth of the cache", size);
    }
    if (!make_folders(cache, error)) {
        return false;
    }
    make_room(cache, (uint32_t)blocks_of(size));
    char path[PATH_MAX];
    struct text file = {0};
    text_append_bytes(&file, text_string(contents), contents->length);
    text_append_bytes(&file, &check, sizeof check);
    bool is_saved = file_save_private(path_of(cache, key, path), &file, error);
    text_finish(&file);
    return is_saved;
}

static bool remove_check(struct digest key, struct text *file) {
    struct digest check;
    if (file->length < sizeof check) {
        return false;
    }
    file->length -= sizeof check;
    memcpy(&check, file->data + file->length, sizeof check);
    file->data[file->length] = '\0';
    return digest_equal(check, digest_of(key, file->data, file->length));
}

bool disk_cache_get(const struct disk_cache *cache, struct digest key, struct text *contents) {
    char path[PATH_MAX];
    if (!cache->folder[0] || !file_is_private_folder(parent_of(cache->folder, path)) ||
        !file_is_private_folder(cache->folder) ||
        !file_load_bytes(path_of(cache, key, path), (size_t)(cache->max_bytes / PARTS), contents,
                         &(struct error){0})) {
        return false;
    }
    if (!remove_check(key, contents)) {
        text_finish(contents);
        return false;
    }
    utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW);
    return true;
}
