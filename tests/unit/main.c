/* Usage: units [PATTERN]. Runs the tests whose names match. */
#include "base/array.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

static ARRAY(struct CMUnitTest) tests;

void unit_add(struct CMUnitTest test) {
    struct CMUnitTest *slot = ARRAY_PUSH(&tests);
    if (!slot) {
        abort();
    }
    *slot = test;
}

int main(int argc, char **argv) {
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return _cmocka_run_group_tests("units", tests.items, tests.count, NULL, NULL);
}
