#include "profiler/tally.h"

#include <pthread.h>
#include <stdlib.h>

static struct thread_tally unread;
THREAD_LOCAL struct thread_tally *tally_of_thread = &unread;

/* Entries outlive their threads, whose last draws still count, and are then used again. */
struct entry {
    struct thread_tally tally;
    struct tally taken;
    bool has_thread;
    bool presents;
    const void *share_group;
    bool has_window;
    struct entry *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct entry when_out_of_memory = {.has_thread = true};
static struct entry *entries = &when_out_of_memory;
static pthread_key_t thread_exit_key;

static void release_entry(void *data) {
    struct entry *entry = data;
    pthread_mutex_lock(&lock);
    entry->has_thread = false;
    entry->presents = false;
    pthread_mutex_unlock(&lock);
    tally_of_thread = &unread;
}

static void create_key(void) {
    pthread_key_create(&thread_exit_key, release_entry);
}

static struct entry *find_free_entry(void) {
    struct entry *entry = entries;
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
    struct entry *entry = find_free_entry();
    if (entry) {
        entry->has_thread = true;
        pthread_setspecific(thread_exit_key, entry);
    }
    pthread_mutex_unlock(&lock);
    tally_of_thread = entry ? &entry->tally : &when_out_of_memory.tally;
}

static struct entry *own_entry(void) {
    tally_register_thread();
    return (struct entry *)tally_of_thread;
}

static void take_from(struct entry *entry, struct tally *sum) {
    for (size_t i = 0; i < TALLY_COUNT; i++) {
        uint64_t count = atomic_load_explicit(&entry->tally.counts[i], memory_order_relaxed);
        sum->counts[i] += count - entry->taken.counts[i];
        entry->taken.counts[i] = count;
    }
}

void tally_note_context(const void *share_group, bool has_window) {
    struct entry *own = own_entry();
    pthread_mutex_lock(&lock);
    own->share_group = share_group;
    own->has_window = has_window;
    pthread_mutex_unlock(&lock);
}

static bool works_for(const struct entry *entry, const struct entry *presenter) {
    return !entry->presents && (!entry->has_window || entry->share_group == presenter->share_group);
}

bool tally_has_draws(void) {
    struct entry *own = own_entry();
    struct tally pending = {0};
    pthread_mutex_lock(&lock);
    struct tally taken = own->taken;
    take_from(own, &pending);
    own->taken = taken;
    pthread_mutex_unlock(&lock);
    return pending.counts[TALLY_DRAWS] > 0;
}

struct tally tally_take(void) {
    struct entry *own = own_entry();
    struct tally sum = {0};
    pthread_mutex_lock(&lock);
    own->presents = true;
    for (struct entry *entry = entries; entry; entry = entry->next) {
        if (entry == own || works_for(entry, own)) {
            take_from(entry, &sum);
        }
    }
    pthread_mutex_unlock(&lock);
    return sum;
}

void tally_discard(void) {
    struct entry *own = own_entry();
    pthread_mutex_lock(&lock);
    take_from(own, &(struct tally){0});
    pthread_mutex_unlock(&lock);
}
