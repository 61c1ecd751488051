/* Usage: units [PATTERN]. Runs the tests whose names match. */
#include "base/array.h"
#include "tests/unit/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPEN_FOLDERS = 8,
};

static ARRAY(struct CMUnitTest) tests;
static ARRAY(char *) folders;

const char *unit_make_folder(void) {
    char path[] = "/tmp/vhud-test-XXXXXX";
    assert_non_null(mkdtemp(path));
    char **slot = ARRAY_PUSH(&folders);
    if (!slot) {
        abort();
    }
    *slot = strdup(path);
    assert_non_null(*slot);
    return *slot;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static int remove_folders(void **state) {
    (void)state;
    int result = 0;
    ARRAY_FOR_EACH (path, &folders) {
        result |= nftw(*path, remove_one, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
        free(*path);
    }
    folders.count = 0;
    return result;
}

void unit_add(struct CMUnitTest test) {
    struct CMUnitTest *slot = ARRAY_PUSH(&tests);
    if (!slot) {
        abort();
    }
    *slot = test;
    slot->teardown_func = remove_folders;
}

int main(int argc, char **argv) {
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return _cmocka_run_group_tests("units", tests.items, tests.count, NULL, NULL);
}
