#include "inject/input/touch.h"

#include "base/number.h"
#include "base/real_time.h"
#include "inject/input/keyboard.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    MAX_FINGERS = 32,
    HOLD_MS = 1000,
    CORNER_SIZE = 64,
    /* A resistive screen reports a still finger with much noise. */
    MAX_WANDER = 24,
};

struct finger {
    struct touch first;
    struct pointer_position position;
    int64_t began_ns;
    bool is_down;
    bool is_hidden;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct finger fingers[MAX_FINGERS];
static atomic_int down_count;
static atomic_int hidden_count;
static struct finger *in_corner; /* alone and still, so far */
static struct finger *on_hud;
static atomic_bool is_screen_there;

void touch_note_devices(bool has_screen, bool has_keyboard) {
    is_screen_there = has_screen;
    if (has_screen && !has_keyboard) {
        keyboard_note_touch();
    }
}

bool touch_has_screen(void) {
    return is_screen_there;
}

static struct finger *find(uint32_t id) {
    for (struct finger *finger = fingers; finger < fingers + MAX_FINGERS; finger++) {
        if (finger->is_down && finger->first.id == id) {
            return finger;
        }
    }
    return NULL;
}

static void leave_hud(const struct finger *finger, enum pointer_action action) {
    if (finger == on_hud) {
        on_hud = NULL;
        pointer_add_touch(action, finger->position);
    }
}

static void lift(struct finger *finger, enum pointer_action action) {
    if (!finger || !finger->is_down) {
        return;
    }
    leave_hud(finger, action);
    in_corner = finger == in_corner ? NULL : in_corner;
    finger->is_down = false;
    down_count--;
    hidden_count -= finger->is_hidden;
    pointer_hide_until_moved();
}

static bool completes_gesture(const struct finger *finger, int64_t held_ms) {
    if (!finger || finger != in_corner || held_ms < HOLD_MS) {
        return false;
    }
    in_corner = NULL;
    leave_hud(finger, POINTER_TOUCH_CANCEL);
    keyboard_note_touch();
    keyboard_toggle_held();
    return true;
}

static bool completes_gesture_at(const struct finger *finger, uint32_t time_ms) {
    return finger && completes_gesture(finger, (int32_t)(time_ms - finger->first.time_ms));
}

bool touch_is_in_corner(const struct touch *touch) {
    return !touch->is_elsewhere && touch->x >= 0 && touch->x < CORNER_SIZE && touch->y >= 0 &&
           touch->y < CORNER_SIZE;
}

bool touch_begin(const struct touch *touch) {
    bool is_hidden = keyboard_is_exclusive();
    pthread_mutex_lock(&lock);
    lift(find(touch->id), POINTER_TOUCH_CANCEL);
    struct finger *finger = fingers;
    while (finger < fingers + MAX_FINGERS && finger->is_down) {
        finger++;
    }
    if (finger < fingers + MAX_FINGERS) {
        *finger = (struct finger){*touch, touch->position, real_time_ns(), true, is_hidden};
        in_corner = down_count == 0 && touch_is_in_corner(touch) ? finger : NULL;
        down_count++;
        hidden_count += is_hidden;
        if (is_hidden && !on_hud && !touch->is_elsewhere) {
            on_hud = finger;
            pointer_add_touch(POINTER_TOUCH_BEGIN, touch->position);
        }
    }
    pointer_hide_until_moved();
    pthread_mutex_unlock(&lock);
    return is_hidden;
}

bool touch_move(const struct touch *touch) {
    pthread_mutex_lock(&lock);
    struct finger *finger = find(touch->id);
    bool is_complete = completes_gesture_at(finger, touch->time_ms);
    if (finger) {
        double right = touch->x - finger->first.x;
        double down = touch->y - finger->first.y;
        if (finger == in_corner && right * right + down * down > MAX_WANDER * MAX_WANDER) {
            in_corner = NULL;
        }
        finger->position.x = touch->position.x;
        finger->position.y = touch->position.y;
        if (finger == on_hud) {
            pointer_add_touch(POINTER_TOUCH_MOVE, finger->position);
        }
        pointer_hide_until_moved();
    }
    pthread_mutex_unlock(&lock);
    return is_complete;
}

bool touch_end(uint32_t id, uint32_t time_ms) {
    pthread_mutex_lock(&lock);
    struct finger *finger = find(id);
    bool is_complete = completes_gesture_at(finger, time_ms);
    lift(finger, POINTER_TOUCH_END);
    pthread_mutex_unlock(&lock);
    return is_complete;
}

void touch_cancel(uint32_t id) {
    pthread_mutex_lock(&lock);
    lift(find(id), POINTER_TOUCH_CANCEL);
    pthread_mutex_unlock(&lock);
}

void touch_cancel_all(void) {
    pthread_mutex_lock(&lock);
    for (struct finger *finger = fingers; finger < fingers + MAX_FINGERS; finger++) {
        lift(finger, POINTER_TOUCH_CANCEL);
    }
    pthread_mutex_unlock(&lock);
}

int touch_ms_to_gesture(int longest_ms) {
    pthread_mutex_lock(&lock);
    double wait_ms =
        in_corner ? HOLD_MS - ns_to_ms(real_time_ns() - in_corner->began_ns) : longest_ms;
    pthread_mutex_unlock(&lock);
    return number_ceil(CLAMP(wait_ms, 0, longest_ms));
}

bool touch_catch_up(int64_t time_ns) {
    pthread_mutex_lock(&lock);
    bool is_complete =
        in_corner && completes_gesture(in_corner, (time_ns - in_corner->began_ns) / NS_PER_MS);
    pthread_mutex_unlock(&lock);
    return is_complete;
}

void touch_spoil_gesture(void) {
    pthread_mutex_lock(&lock);
    in_corner = NULL;
    pthread_mutex_unlock(&lock);
}

bool touch_is_down(void) {
    return down_count > 0;
}

bool touch_is_hidden(void) {
    return hidden_count > 0;
}
