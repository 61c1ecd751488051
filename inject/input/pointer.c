#include "inject/input/pointer.h"

#include "base/real_time.h"
#include "inject/input/keyboard.h"

#include <linux/input-event-codes.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    MAX_WAITING = 64,
    BUTTONS = 32,
    /* A click on a window that presents no more must not hold up the others for long. */
    MAX_AGE_S = 3,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pointer_position where;
static atomic_bool is_consumed[BUTTONS]; /* pressed, and the app did not see it */
static double notches_left;
static struct pointer_event waiting[MAX_WAITING];
static size_t added;
static size_t taken;

static void add(enum pointer_action action) {
    bool follows_drag =
        added > taken + 1 && waiting[(added - 1) % MAX_WAITING].action == POINTER_DRAG;
    added -= action == POINTER_DRAG && follows_drag;
    if (added - taken < MAX_WAITING && where.window) {
        waiting[added++ % MAX_WAITING] = (struct pointer_event){action, where, real_time_ns()};
    }
}

void pointer_move(struct pointer_position position) {
    pthread_mutex_lock(&lock);
    where = position;
    if (is_consumed[BTN_LEFT % BUTTONS] && keyboard_is_exclusive()) {
        add(POINTER_DRAG);
    }
    pthread_mutex_unlock(&lock);
}

struct pointer_position pointer_get_position(void) {
    pthread_mutex_lock(&lock);
    struct pointer_position position = where;
    pthread_mutex_unlock(&lock);
    return position;
}

bool pointer_button(uint32_t code, bool is_pressed) {
    pthread_mutex_lock(&lock);
    atomic_bool *consumed = &is_consumed[code % BUTTONS];
    bool is_hidden = is_pressed ? keyboard_is_exclusive() : *consumed;
    *consumed = is_pressed && is_hidden;
    if (*consumed && code == BTN_LEFT) {
        add(POINTER_CLICK);
    }
    pthread_mutex_unlock(&lock);
    return is_hidden;
}

bool pointer_hides_button(uint32_t code) {
    return is_consumed[code % BUTTONS];
}

void pointer_release_all(void) {
    for (size_t button = 0; button < BUTTONS; button++) {
        is_consumed[button] = false;
    }
}

bool pointer_scroll(double notches) {
    if (!keyboard_is_exclusive()) {
        return false;
    }
    pthread_mutex_lock(&lock);
    notches_left += notches;
    int whole = (int)notches_left;
    notches_left -= whole;
    for (int i = 0; i < __builtin_abs(whole) && i < MAX_WAITING; i++) {
        add(whole > 0 ? POINTER_SCROLL_DOWN : POINTER_SCROLL_UP);
    }
    pthread_mutex_unlock(&lock);
    return true;
}

bool pointer_peek(struct pointer_event *event) {
    pthread_mutex_lock(&lock);
    while (taken < added &&
           (!keyboard_is_exclusive() ||
            real_time_ns() - waiting[taken % MAX_WAITING].time_ns > MAX_AGE_S * NS_PER_SECOND)) {
        taken++;
    }
    bool has_one = taken < added;
    *event = waiting[taken % MAX_WAITING];
    pthread_mutex_unlock(&lock);
    return has_one;
}

void pointer_pop(void) {
    pthread_mutex_lock(&lock);
    taken += taken < added;
    pthread_mutex_unlock(&lock);
}
