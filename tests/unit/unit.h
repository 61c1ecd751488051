/* cmocka, and TEST, which defines a test and adds it to the program. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void unit_add(struct CMUnitTest test);

/* The path of a new, empty folder. It is removed when the test ends, even by failing. */
const char *unit_make_folder(void);

#define TEST(name)                                                                                 \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void add_##name(void) {                                    \
        unit_add((struct CMUnitTest)cmocka_unit_test(name));                                       \
    }                                                                                              \
    static void name(void **state __attribute__((unused)))

#define assert_near(value, expected) assert_float_equal(value, expected, 1e-6)
