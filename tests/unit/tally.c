#include "profiler/tally.h"
#include "tests/unit/unit.h"

#include <pthread.h>

static const char group;

static void draw_on(struct surface_tally *surface, bool is_window, uint64_t draws) {
    tally_note_context(&group, surface, is_window);
    tally_add(TALLY_DRAWS, draws);
}

static uint64_t present(struct surface_tally *surface) {
    return tally_take(surface).counts[TALLY_DRAWS];
}

static void forget(struct surface_tally *surfaces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tally_forget_surface(&surfaces[i]);
    }
}

TEST(draws_wait_for_the_window_that_they_were_drawn_for) {
    struct surface_tally windows[8] = {0};
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < 8; i++) {
            draw_on(&windows[i], true, i + 1);
        }
        for (size_t i = 0; i < 8; i++) {
            draw_on(&windows[i], true, 0);
            assert_true(tally_has_draws());
            assert_int_equal(present(&windows[i]), i + 1);
        }
        assert_false(tally_has_draws());
    }
    forget(windows, 8);
}

TEST(offscreen_draws_go_to_the_threads_next_present) {
    struct surface_tally surfaces[2] = {0};
    for (int round = 0; round < 3; round++) {
        draw_on(NULL, false, 100);
        draw_on(&surfaces[1], false, 10);
        draw_on(&surfaces[0], true, 1);
        assert_int_equal(present(&surfaces[0]), 111);
    }
    forget(surfaces, 2);
}

TEST(a_hidden_windows_draws_count_once_in_each_later_frame) {
    struct surface_tally windows[2] = {0};
    for (int round = 0; round < 4; round++) {
        draw_on(&windows[1], true, 10);
        draw_on(&windows[0], true, 1);
        assert_int_equal(present(&windows[0]), round ? 11 : 1);
    }
    forget(windows, 2);
}

static void *draw_five(void *window) {
    draw_on(window, true, 5);
    return NULL;
}

TEST(another_threads_draws_go_to_its_surface) {
    struct surface_tally windows[2] = {0};
    for (int round = 0; round < 3; round++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, draw_five, &windows[1]), 0);
        pthread_join(thread, NULL);
        draw_on(&windows[0], true, 1);
        assert_int_equal(present(&windows[0]), 1);
        assert_int_equal(present(&windows[1]), 5);
    }
    forget(windows, 2);
}
