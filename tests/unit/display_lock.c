/* A thread's timeouts run on during a freeze exactly while it holds XLockDisplay. */
#include "inject/input/display_lock.h"
#include "inject/clock/waits.h"
#include "tests/unit/unit.h"

/* As Xlib counts it. */
static int depth;

static void lock(struct _XDisplay *display) {
    (void)display;
    depth++;
}

static void unlock(struct _XDisplay *display) {
    (void)display;
    depth -= depth > 0;
}

static const struct display_lock fake = {(struct _XDisplay *)&depth, lock, unlock};

TEST(a_nested_display_lock_is_suspended_and_resumed_whole) {
    display_lock_take(fake);
    display_lock_take(fake);
    display_lock_suspend();
    assert_int_equal(depth, 0);
    display_lock_resume();
    assert_int_equal(depth, 2);
    display_lock_release(fake);
    assert_true(wait_thread_is_exempt());
    display_lock_release(fake);
    assert_false(wait_thread_is_exempt());
    assert_int_equal(depth, 0);
}

TEST(a_stray_display_unlock_does_not_cancel_the_next_lock) {
    display_lock_release(fake);
    display_lock_take(fake);
    assert_true(wait_thread_is_exempt());
    display_lock_release(fake);
    assert_false(wait_thread_is_exempt());
}

TEST(closing_a_display_ends_its_lock) {
    display_lock_take(fake);
    display_lock_take(fake);
    display_lock_forget(fake.display);
    depth = 0;
    assert_false(wait_thread_is_exempt());
    display_lock_suspend();
    display_lock_resume();
    assert_int_equal(depth, 0);
}
