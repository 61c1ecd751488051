#include "base/disk_cache.h"

#include "base/file.h"
#include "gl/program_sources.h"
#include "tests/unit/unit.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_BYTES = 64 * 4096
};

static const char *base;
static struct disk_cache cache;

static void open_cache(void) {
    base = unit_make_folder();
    setenv("XDG_CACHE_HOME", base, true);
    disk_cache_init(&cache, "test", MAX_BYTES);
}

static bool put(uint64_t key, const char *string) {
    struct text contents = {(char *)string, strlen(string)};
    return disk_cache_put(&cache, (struct digest){{0, key}}, &contents, &(struct error){0});
}

/* "" for none. */
static const char *get(uint64_t key) {
    static char string[64];
    struct text contents = {0};
    disk_cache_get(&cache, (struct digest){{0, key}}, &contents);
    text_format(string, sizeof string, "%s", text_string(&contents));
    text_finish(&contents);
    return string;
}

static const char *path_of(unsigned key, char path[PATH_MAX]) {
    return text_format(path, PATH_MAX, "%s/%032x", cache.folder, key);
}

static size_t count_files(void) {
    char pattern[PATH_MAX];
    glob_t found = {0};
    glob(text_format(pattern, sizeof pattern, "%s/*", cache.folder), 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void set_age(const char *path, time_t seconds_since_1970) {
    struct timespec times[2] = {{seconds_since_1970}, {seconds_since_1970}};
    assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
}

/* The values are those of `openssl mac -macopt hexkey:000102030405060708090a0b0c0d0e0f SIPHASH`. */
TEST(a_digest_is_siphash) {
    const struct digest key = {{0x0706050403020100, 0x0f0e0d0c0b0a0908}};
    const char text[] = "nineteen characters";
    assert_memory_equal(digest_of(key, "", 0).words,
                        "\xa3\x81\x7f\x04\xba\x25\xa8\xe6\x6d\xf6\x72\x14\xc7\x55\x02\x93", 16);
    assert_memory_equal(digest_of(key, text, strlen(text)).words,
                        "\xa6\x3d\x25\x6f\x77\x76\xb5\xd2\xea\x9f\x4c\xed\x9a\x81\xfc\x16", 16);
}

TEST(a_cache_gives_the_last_entry_of_a_key) {
    open_cache();
    assert_string_equal(get(1), "");
    assert_true(put(1, "one") && put(2, "two") && put(1, "again"));
    assert_string_equal(get(1), "again");
    assert_string_equal(get(2), "two");
    assert_int_equal(count_files(), 2);
}

TEST(a_cut_changed_or_misplaced_entry_reads_as_missing) {
    char path[PATH_MAX];
    char other[PATH_MAX];
    open_cache();
    for (off_t size = 0; size < (off_t)(strlen("one") + sizeof(struct digest)); size++) {
        assert_true(put(1, "one") && truncate(path_of(1, path), size) == 0);
        assert_string_equal(get(1), "");
        assert_true(put(1, "one"));
        int fd = open(path, O_WRONLY);
        assert_int_equal(pwrite(fd, "?", 1, size), 1);
        close(fd);
        assert_string_equal(get(1), "");
    }
    assert_true(put(1, "one") && rename(path, path_of(2, other)) == 0);
    assert_string_equal(get(2), "");
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_string_equal(get(1), "");
}

TEST(a_full_cache_drops_what_was_used_longest_ago_and_old_drafts) {
    char path[PATH_MAX];
    char draft[PATH_MAX];
    open_cache();
    assert_true(put(0, "kept in use"));
    close(creat(text_format(draft, sizeof draft, "%s.abcdef", path_of(0, path)), 0600));
    set_age(draft, 0);
    for (unsigned key = 1; key <= 200; key++) {
        assert_true(put(key, "entry"));
        set_age(path_of(key, path), key);
        set_age(path_of(0, path), 0);
        assert_string_equal(get(0), "kept in use");
        assert_in_range(count_files(), 1, MAX_BYTES / 4096);
    }
    assert_string_equal(get(100), "");
    assert_string_equal(get(150), "entry");
    assert_int_not_equal(access(draft, F_OK), 0);
}

TEST(a_cache_refuses_a_large_entry) {
    static char large[MAX_BYTES / 16 + 1];
    memset(large, 'a', sizeof large - 1);
    open_cache();
    assert_false(put(1, large));
    assert_true(put(1, large + sizeof(struct digest)));
    assert_int_equal(get(1)[0], 'a');
}

TEST(a_cache_is_not_read_from_a_folder_that_is_open_to_others_or_is_a_link) {
    char moved[PATH_MAX];
    open_cache();
    assert_true(put(1, "one") && chmod(cache.folder, 0777) == 0);
    assert_string_equal(get(1), "");
    assert_true(put(2, "two"));
    assert_true(file_is_private_folder(cache.folder));
    assert_int_equal(rename(cache.folder, text_format(moved, sizeof moved, "%s/moved", base)), 0);
    assert_int_equal(symlink(moved, cache.folder), 0);
    assert_string_equal(get(2), "");
    assert_false(put(3, "three"));
}

TEST(readers_never_meet_a_half_written_entry) {
    const int writers = 2;
    open_cache();
    assert_true(put(1, "first"));
    for (int writer = 0; writer < writers; writer++) {
        if (fork() == 0) {
            bool is_put = true;
            for (int i = 0; i < 200; i++) {
                is_put &= put(1, writer ? "first" : "the second");
            }
            _exit(!is_put);
        }
    }
    for (int ended = 0; ended < writers;) {
        const char *seen = get(1);
        assert_true(strcmp(seen, "first") == 0 || strcmp(seen, "the second") == 0);
        int status = 0;
        ended += waitpid(-1, &status, WNOHANG) != 0;
        assert_int_equal(status, 0);
    }
}

TEST(packed_sources_unpack_whole_or_not_at_all) {
    struct gl_program_sources sources = {{"vertex", [4] = "fragment"}, 1 << 3, true};
    struct text bytes = {0};
    gl_program_sources_pack(&sources, &bytes);
    for (size_t length = 0; length < bytes.length; length++) {
        assert_false(gl_program_sources_unpack(&sources, &(struct text){bytes.data, length}));
    }
    assert_true(gl_program_sources_unpack(&sources, &bytes));
    assert_string_equal(sources.of_stage[4], "fragment");
    assert_true(!sources.of_stage[3] && sources.binary_stages == 1 << 3 && sources.only_reads);
    gl_program_sources_finish(&sources);
    bytes.data[0]++;
    assert_false(gl_program_sources_unpack(&sources, &bytes));
    text_finish(&bytes);
}
