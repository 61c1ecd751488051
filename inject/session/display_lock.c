#include "inject/session/display_lock.h"

#include "base/array.h"
#include "base/symbol.h"

#include <pthread.h>

enum {
    MAX_HELD_DISPLAYS = 4
};

struct hold {
    struct display_lock of;
    int depth;
    struct hold *next_lent;
};

static THREAD_LOCAL struct hold holds[MAX_HELD_DISPLAYS];
static THREAD_LOCAL bool borrows;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t reclaimed = PTHREAD_COND_INITIALIZER;
static _Atomic(struct hold *) first_lent;

/* With none for the display, one that is free; else NULL. */
static struct hold *find_hold(const void *display) {
    struct hold *found = NULL;
    for (struct hold *hold = holds; hold < holds + COUNT_OF(holds); hold++) {
        if (hold->depth ? hold->of.display == display : !found) {
            found = hold;
        }
    }
    return found;
}

static bool is_lent(const void *display) {
    const struct hold *hold = first_lent;
    while (hold && hold->of.display != display) {
        hold = hold->next_lent;
    }
    return hold != NULL;
}

/* Says whether it had to, in which case the display is no longer locked. */
static bool wait_out_loan(struct display_lock wanted) {
    pthread_mutex_lock(&lock);
    bool must_wait = is_lent(wanted.display);
    pthread_mutex_unlock(&lock);
    if (!must_wait) {
        return false;
    }
    wanted.unlock(wanted.display);
    /* The loan may be for a whole freeze, and this thread may hold another display. */
    display_lock_lend();
    pthread_mutex_lock(&lock);
    while (is_lent(wanted.display)) {
        pthread_cond_wait(&reclaimed, &lock);
    }
    pthread_mutex_unlock(&lock);
    display_lock_reclaim();
    return true;
}

void display_lock_take(struct display_lock wanted) {
    do {
        wanted.lock(wanted.display);
    } while (first_lent && !borrows && wait_out_loan(wanted));
    struct hold *hold = find_hold(wanted.display);
    if (hold) {
        hold->of = wanted;
        hold->depth++;
    }
}

void display_lock_release(struct display_lock held) {
    struct hold *hold = find_hold(held.display);
    if (hold && hold->depth) {
        hold->depth--;
    }
    held.unlock(held.display);
}

static void lend(struct hold *hold) {
    pthread_mutex_lock(&lock);
    hold->next_lent = first_lent;
    first_lent = hold;
    pthread_mutex_unlock(&lock);
    for (int i = 0; i < hold->depth; i++) {
        hold->of.unlock(hold->of.display);
    }
}

static void reclaim(struct hold *hold) {
    for (int i = 0; i < hold->depth; i++) {
        hold->of.lock(hold->of.display);
    }
    pthread_mutex_lock(&lock);
    struct hold *before = first_lent;
    if (before == hold) {
        first_lent = hold->next_lent;
    } else {
        while (before->next_lent != hold) {
            before = before->next_lent;
        }
        before->next_lent = hold->next_lent;
    }
    pthread_cond_broadcast(&reclaimed);
    pthread_mutex_unlock(&lock);
}

static void for_each_hold(void (*act)(struct hold *hold)) {
    for (struct hold *hold = holds; hold < holds + COUNT_OF(holds); hold++) {
        if (hold->depth) {
            act(hold);
        }
    }
}

void display_lock_lend(void) {
    for_each_hold(lend);
}

void display_lock_reclaim(void) {
    for_each_hold(reclaim);
}

void display_lock_set_borrower(bool is_borrower) {
    borrows = is_borrower;
}
