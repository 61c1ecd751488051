#include "profiler/tally.h"

#include <pthread.h>
#include <stdlib.h>

static struct thread_tally unread;
THREAD_LOCAL struct thread_tally *tally_of_thread = &unread;

/* Entries outlive their threads, whose last draws still count, and are then used again. */
struct tally_entry {
    struct thread_tally tally;
    struct tally seen;  /* how much of it has been handed on */
    struct tally loose; /* handed on, and for no surface that presents */
    uint64_t draws_at_present;
    bool has_thread;
    bool presents;
    const void *share_group;
    struct surface_tally *surface;
    bool has_window;
    struct tally_entry *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct tally_entry when_out_of_memory = {.has_thread = true};
static struct tally_entry *entries = &when_out_of_memory;
static struct surface_tally *surfaces; /* those that have been current */
static uint64_t presents;
static pthread_key_t thread_exit_key;

static void release_entry(void *data) {
    struct tally_entry *entry = data;
    pthread_mutex_lock(&lock);
    entry->has_thread = false;
    entry->presents = false;
    pthread_mutex_unlock(&lock);
    tally_of_thread = &unread;
}

static void create_key(void) {
    pthread_key_create(&thread_exit_key, release_entry);
}

static struct tally_entry *find_free_entry(void) {
    struct tally_entry *entry = entries;
    while (entry && entry->has_thread) {
        entry = entry->next;
    }
    if (!entry && (entry = calloc(1, sizeof *entry))) {
        entry->next = entries;
        entries = entry;
    }
    return entry;
}

void tally_register_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (tally_of_thread != &unread) {
        return;
    }
    pthread_once(&once, create_key);
    pthread_mutex_lock(&lock);
    struct tally_entry *entry = find_free_entry();
    if (entry) {
        entry->has_thread = true;
        pthread_setspecific(thread_exit_key, entry);
    }
    pthread_mutex_unlock(&lock);
    tally_of_thread = entry ? &entry->tally : &when_out_of_memory.tally;
}

static struct tally_entry *own_entry(void) {
    tally_register_thread();
    return (struct tally_entry *)tally_of_thread;
}

static void take_unseen(struct tally_entry *entry, struct tally *sum) {
    for (size_t i = 0; i < TALLY_COUNT; i++) {
        uint64_t count = atomic_load_explicit(&entry->tally.counts[i], memory_order_relaxed);
        sum->counts[i] += count - entry->seen.counts[i];
        entry->seen.counts[i] = count;
    }
}

static void move(struct tally *from, struct tally *to) {
    for (size_t i = 0; i < TALLY_COUNT; i++) {
        to->counts[i] += from->counts[i];
    }
    *from = (struct tally){0};
}

static bool awaits_first_present(const struct surface_tally *surface) {
    return surface->is_window && !surface->presented_at && !surface->is_hidden;
}

static void hand_on(struct tally_entry *entry) {
    struct surface_tally *surface = entry->surface;
    bool is_held = surface && (surface->presented_at || awaits_first_present(surface));
    take_unseen(entry, is_held ? &surface->held : &entry->loose);
}

void tally_note_context(const void *share_group, struct surface_tally *surface, bool is_window) {
    struct tally_entry *own = own_entry();
    pthread_mutex_lock(&lock);
    if (surface != own->surface) {
        hand_on(own);
        own->surface = surface;
    }
    if (surface) {
        if (!surface->last_user) {
            surface->next = surfaces;
            surfaces = surface;
        }
        surface->last_user = own;
        surface->is_window = is_window;
    }
    if (share_group) {
        own->share_group = share_group;
        own->has_window = is_window;
    }
    pthread_mutex_unlock(&lock);
}

void tally_forget_surface(struct surface_tally *surface) {
    pthread_mutex_lock(&lock);
    for (struct tally_entry *entry = entries; entry; entry = entry->next) {
        entry->surface = entry->surface == surface ? NULL : entry->surface;
    }
    if (surface->last_user) {
        struct surface_tally **link = &surfaces;
        while (*link != surface) {
            link = &(*link)->next;
        }
        *link = surface->next;
    }
    if (surface->last_user && !surface->presented_at) {
        move(&surface->held, &surface->last_user->loose);
    }
    pthread_mutex_unlock(&lock);
}

static bool works_for(const struct tally_entry *entry, const struct tally_entry *presenter) {
    return entry == presenter ||
           (!entry->presents &&
            (!entry->has_window || entry->share_group == presenter->share_group));
}

bool tally_has_draws(void) {
    struct tally_entry *own = own_entry();
    pthread_mutex_lock(&lock);
    const struct surface_tally *surface = own->surface;
    bool has_draws =
        tally_of_this_thread(TALLY_DRAWS) != own->draws_at_present ||
        (surface && (surface->held.counts[TALLY_DRAWS] || surface->passed.counts[TALLY_DRAWS]));
    pthread_mutex_unlock(&lock);
    return has_draws;
}

/*
 * A window that has yet to present may be about to, or may be hidden. It is taken to be hidden once
 * a surface has presented twice while its draws waited. Its first draws then have no frame, since
 * they would make the second count double.
 */
static void pass_over(struct surface_tally *window, const struct surface_tally *presenting) {
    if (window->passed_at && presenting->presented_at >= window->passed_at) {
        window->is_hidden = true;
        window->passed = (struct tally){0};
    } else if (!window->passed_at && window->held.counts[TALLY_DRAWS] > 0) {
        window->passed_at = presents;
        move(&window->held, &window->passed);
    }
    if (window->is_hidden || !window->passed_at) {
        move(&window->held, &window->last_user->loose);
    }
}

struct tally tally_take(struct surface_tally *surface) {
    struct tally_entry *own = own_entry();
    struct tally sum = {0};
    pthread_mutex_lock(&lock);
    presents++;
    own->presents = true;
    for (struct tally_entry *entry = entries; entry; entry = entry->next) {
        if (entry->surface == surface) {
            take_unseen(entry, &sum);
        } else if (works_for(entry, own)) {
            hand_on(entry);
        }
    }
    for (struct surface_tally *other = surfaces; other; other = other->next) {
        if (other != surface && awaits_first_present(other) && works_for(other->last_user, own)) {
            pass_over(other, surface);
        }
    }
    for (struct tally_entry *entry = entries; entry; entry = entry->next) {
        if (works_for(entry, own)) {
            move(&entry->loose, &sum);
            entry->draws_at_present = entry->seen.counts[TALLY_DRAWS];
        }
    }
    move(&surface->passed, &sum);
    move(&surface->held, &sum);
    surface->presented_at = presents;
    pthread_mutex_unlock(&lock);
    return sum;
}

bool tally_thread_works_for(const void *share_group) {
    return works_for(own_entry(), &(struct tally_entry){.share_group = share_group});
}

bool tally_workers_have_draws(void) {
    const struct tally_entry *own = own_entry();
    bool have_drawn = false;
    pthread_mutex_lock(&lock);
    for (const struct tally_entry *entry = entries; entry; entry = entry->next) {
        have_drawn |= entry != own && works_for(entry, own) &&
                      entry->tally.counts[TALLY_DRAWS] != entry->draws_at_present;
    }
    pthread_mutex_unlock(&lock);
    return have_drawn;
}

void tally_discard(void) {
    struct tally_entry *own = own_entry();
    pthread_mutex_lock(&lock);
    take_unseen(own, &(struct tally){0});
    own->draws_at_present = own->seen.counts[TALLY_DRAWS];
    pthread_mutex_unlock(&lock);
}

uint64_t tally_total(enum tally_index index) {
    uint64_t total = 0;
    pthread_mutex_lock(&lock);
    for (const struct tally_entry *entry = entries; entry; entry = entry->next) {
        total += atomic_load_explicit(&entry->tally.counts[index], memory_order_relaxed);
    }
    pthread_mutex_unlock(&lock);
    return total;
}
