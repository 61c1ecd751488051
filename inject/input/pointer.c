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
    /* More than a touch brings with it, as crossings and its own last events. */
    MOVES_TO_SHOW = 6,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pointer_position where;
static atomic_bool is_consumed[BUTTONS]; /* pressed, and the app did not see it */
static atomic_int moves_to_show;
static double notches_left;
static struct pointer_event waiting[MAX_WAITING];
static size_t added;
static size_t taken;

/* Of several moves in a row, the last is enough. */
static void add(enum pointer_action action, struct pointer_position position) {
    bool is_repeated = added > taken + 1 && waiting[(added - 1) % MAX_WAITING].action == action;
    added -= is_repeated && (action == POINTER_DRAG || action == POINTER_TOUCH_MOVE);
    if (added - taken < MAX_WAITING && position.window) {
        waiting[added++ % MAX_WAITING] = (struct pointer_event){action, position, real_time_ns()};
    }
}

void pointer_move(struct pointer_position position) {
    pthread_mutex_lock(&lock);
    where = position;
    moves_to_show -= moves_to_show > 0;
    if (is_consumed[BTN_LEFT % BUTTONS] && keyboard_is_exclusive()) {
        add(POINTER_DRAG, where);
    }
    pthread_mutex_unlock(&lock);
}

struct pointer_position pointer_get_position(void) {
    pthread_mutex_lock(&lock);
    struct pointer_position position = where;
    pthread_mutex_unlock(&lock);
    return position;
}

void pointer_hide_until_moved(void) {
    pthread_mutex_lock(&lock);
    moves_to_show = MOVES_TO_SHOW;
    pthread_mutex_unlock(&lock);
}

bool pointer_is_hidden(void) {
    return moves_to_show > 0;
}

void pointer_add_touch(enum pointer_action action, struct pointer_position position) {
    pthread_mutex_lock(&lock);
    add(action, position);
    pthread_mutex_unlock(&lock);
}

bool pointer_button(uint32_t code, bool is_pressed) {
    pthread_mutex_lock(&lock);
    atomic_bool *consumed = &is_consumed[code % BUTTONS];
    bool is_hidden = is_pressed ? keyboard_is_exclusive() : *consumed;
    *consumed = is_pressed && is_hidden;
    if (*consumed && code == BTN_LEFT) {
        add(POINTER_CLICK, where);
    }
    pthread_mutex_unlock(&lock);
    return is_hidden;
}

void pointer_consume(uint32_t code) {
    is_consumed[code % BUTTONS] = true;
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
        add(whole > 0 ? POINTER_SCROLL_DOWN : POINTER_SCROLL_UP, where);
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
