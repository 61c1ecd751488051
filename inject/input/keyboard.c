#include "inject/input/keyboard.h"

#include "base/number.h"
#include "base/real_time.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum {
    KEY_CODES = 1024,
    MAX_WAITING = 256,
    UNSHOWN_HOLD_S = 3,
    REPEAT_DELAY_NS = 400 * NS_PER_MS,
    REPEAT_INTERVAL_NS = 33 * NS_PER_MS,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_consumed[KEY_CODES]; /* pressed, and the app did not see it */
static bool is_apps[KEY_CODES];            /* down since before the HUD took the keyboard */
static const struct binding *waiting[MAX_WAITING];
static size_t added;
static size_t taken;
static struct {
    const struct binding *binding;
    uint32_t code;
    int64_t due_ns;
} repeat;

static atomic_bool held;
static _Atomic int64_t unshown_since_ns; /* 0 once a frame has shown who has the keyboard */
static atomic_bool frozen;
static atomic_bool cancellable;
static atomic_bool cancelled;
static atomic_uint times_taken;
static _Atomic enum input_device last_device;

static void add_bound_key(const struct key_press *press) {
    const struct binding *binding = NULL;
    for (size_t i = 0; press->has_shift && !binding && i < KEY_MAX_SYMBOLS; i++) {
        binding = binding_find(KEY_WITH_SHIFT | press->symbols[i]);
    }
    for (size_t i = 0; !binding && i < KEY_MAX_SYMBOLS; i++) {
        binding = binding_find(press->symbols[i]);
    }
    if (!binding || added - taken == MAX_WAITING) {
        return;
    }
    waiting[added++ % MAX_WAITING] = binding;
    /* The work ends only after its current step, and an Esc meanwhile is not meant for it. */
    if (frozen && (binding->flags & BINDING_RESUMES)) {
        cancellable = false;
    }
    repeat.binding = (binding->flags & BINDING_REPEATS) ? binding : NULL;
    repeat.code = press->code;
    repeat.due_ns = real_time_ns() + REPEAT_DELAY_NS;
}

uint32_t keyboard_controls_key(void) {
    return binding_named("controls")->keysym;
}

static bool handle_press(const struct key_press *press) {
    bool is_plain = !press->has_shift && !press->has_other_modifier;
    if (press->symbols[0] == keyboard_controls_key() && is_plain) {
        keyboard_toggle_held();
        return true;
    }
    if (!keyboard_is_exclusive()) {
        return false;
    }
    bool goes_back = press->symbols[0] && press->symbols[0] == binding_named("back")->keysym;
    if (goes_back && cancellable) {
        cancelled = true;
    } else if (goes_back) {
        held = false;
    } else if (!press->has_other_modifier) {
        add_bound_key(press);
    }
    return true;
}

bool keyboard_press(const struct key_press *press) {
    pthread_mutex_lock(&lock);
    size_t key = press->code % KEY_CODES;
    last_device = DEVICE_KEYBOARD;
    /* A key that is already down is the display server's own repeat. */
    bool is_hidden = is_consumed[key] || (is_apps[key] && keyboard_is_exclusive());
    if (!is_hidden) {
        /* Set first, or an app that polls could see the Esc that ends a hold. */
        is_consumed[key] = keyboard_is_exclusive();
        is_hidden = handle_press(press);
        is_consumed[key] = is_hidden;
    }
    pthread_mutex_unlock(&lock);
    return is_hidden;
}

bool keyboard_consume(uint32_t code) {
    pthread_mutex_lock(&lock);
    is_consumed[code % KEY_CODES] = true;
    pthread_mutex_unlock(&lock);
    return true;
}

void keyboard_leave_to_app(uint32_t code) {
    pthread_mutex_lock(&lock);
    is_apps[code % KEY_CODES] = !is_consumed[code % KEY_CODES];
    pthread_mutex_unlock(&lock);
}

void keyboard_forget_apps_keys(void) {
    pthread_mutex_lock(&lock);
    memset(is_apps, 0, sizeof is_apps);
    pthread_mutex_unlock(&lock);
}

bool keyboard_hides(uint32_t code) {
    return keyboard_is_exclusive() || is_consumed[code % KEY_CODES];
}

bool keyboard_release(uint32_t code) {
    pthread_mutex_lock(&lock);
    bool was_consumed = is_consumed[code % KEY_CODES];
    is_consumed[code % KEY_CODES] = false;
    is_apps[code % KEY_CODES] = false;
    repeat.binding = code == repeat.code ? NULL : repeat.binding;
    pthread_mutex_unlock(&lock);
    return was_consumed;
}

void keyboard_release_all(void) {
    pthread_mutex_lock(&lock);
    for (size_t key = 0; key < KEY_CODES; key++) {
        is_consumed[key] = false;
    }
    repeat.binding = NULL;
    pthread_mutex_unlock(&lock);
}

const struct binding *keyboard_take(void) {
    const struct binding *binding = NULL;
    pthread_mutex_lock(&lock);
    if (taken < added) {
        binding = waiting[taken++ % MAX_WAITING];
    } else if (repeat.binding && (frozen || (held && (repeat.binding->flags & BINDING_CONSOLE))) &&
               real_time_ns() >= repeat.due_ns) {
        binding = repeat.binding;
        repeat.due_ns = real_time_ns() + REPEAT_INTERVAL_NS;
    }
    pthread_mutex_unlock(&lock);
    return binding;
}

int keyboard_ms_to_repeat(int longest_ms) {
    pthread_mutex_lock(&lock);
    double wait_ms = repeat.binding ? ns_to_ms(repeat.due_ns - real_time_ns()) : longest_ms;
    wait_ms = taken < added ? 0 : wait_ms;
    pthread_mutex_unlock(&lock);
    return number_ceil(CLAMP(wait_ms, 0, longest_ms));
}

/* An app that draws only on demand may never show the HUD again, and would seem to have hung. */
bool keyboard_is_held(void) {
    int64_t since_ns = held ? unshown_since_ns : 0;
    if (since_ns && real_time_ns() - since_ns > UNSHOWN_HOLD_S * NS_PER_SECOND) {
        keyboard_set_held(false);
    }
    return held;
}

void keyboard_note_frame(void) {
    unshown_since_ns = 0;
}

void keyboard_set_held(bool is_held) {
    held = is_held;
    unshown_since_ns = 0;
}

void keyboard_toggle_held(void) {
    held = !keyboard_is_held();
    unshown_since_ns = held && !frozen ? real_time_ns() : 0;
    times_taken += held;
}

void keyboard_set_frozen(bool is_frozen) {
    frozen = is_frozen;
}

bool keyboard_is_exclusive(void) {
    return keyboard_is_held() || frozen;
}

void keyboard_set_cancellable(bool is_cancellable) {
    cancelled = false;
    cancellable = is_cancellable;
}

bool keyboard_has_cancelled(void) {
    return cancelled;
}

unsigned keyboard_times_taken(void) {
    return times_taken;
}

enum input_device keyboard_take_last_device(void) {
    return atomic_exchange(&last_device, DEVICE_NONE);
}

void keyboard_note_touch(void) {
    last_device = DEVICE_TOUCH_SCREEN;
}
