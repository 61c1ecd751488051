#include "profiler/gl/usage/programs.h"

#include "profiler/gl/usage/usage.h"
#include "profiler/recording/names.h"

#include <string.h>

#define KEY_IS_USED (UINT64_C(1) << 32)
#define KEY_IS_PIPELINE (UINT64_C(1) << 33)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct id_map totals; /* of struct program_use, by the number of its name */
static atomic_uint period;

static struct program_use *find_slot(struct program_uses *uses, uint64_t key) {
    const size_t max_probes = 16;
    for (size_t probe = 0; key && probe < max_probes; probe++) {
        struct program_use *slot = &uses->slots[(key + probe) % MAX_PROGRAM_USES];
        if (slot->key == key || !slot->key) {
            slot->key = key;
            return slot;
        }
    }
    return &uses->slots[MAX_PROGRAM_USES];
}

static void restart(struct program_uses *uses) {
    uses->draws_at_bind = tally_of_this_thread(TALLY_DRAWS);
    uses->triangles_at_bind = tally_of_this_thread(TALLY_TRIANGLES);
    uses->unsized_at_bind = tally_of_this_thread(TALLY_UNSIZED_DRAWS);
}

static void charge(struct program_uses *uses) {
    struct program_use *use = uses->current ? uses->current : find_slot(uses, KEY_IS_USED);
    use->draws += tally_of_this_thread(TALLY_DRAWS) - uses->draws_at_bind;
    use->triangles += tally_of_this_thread(TALLY_TRIANGLES) - uses->triangles_at_bind;
    use->unsized_draws += tally_of_this_thread(TALLY_UNSIZED_DRAWS) - uses->unsized_at_bind;
    restart(uses);
}

static uint32_t number_name(uint64_t key) {
    char text[32];
    GLuint name = (GLuint)key;
    if (!name || (key & KEY_IS_PIPELINE)) {
        return names_number(!key    ? "other programs"
                            : !name ? "no program"
                                    : text_format(text, sizeof text, "pipeline %u", name),
                            -1);
    }
    struct gl_resource held = gl_object_memory_find(GL_OBJECT_PROGRAM, name);
    return names_number(gl_resource_describe(&held).name, -1);
}

static void hand_in(struct program_uses *uses) {
    uint64_t current_key = uses->current ? uses->current->key : KEY_IS_USED;
    for (const struct program_use *use = uses->slots; use <= uses->slots + MAX_PROGRAM_USES;
         use++) {
        if (!use->draws) {
            continue;
        }
        uint32_t name = number_name(use->key);
        pthread_mutex_lock(&lock);
        struct program_use *total = id_map_get_or_add(&totals, name, sizeof *total, &(bool){0});
        if (total) {
            total->binds += use->binds;
            total->draws += use->draws;
            total->triangles += use->triangles;
            total->unsized_draws += use->unsized_draws;
        }
        pthread_mutex_unlock(&lock);
    }
    memset(uses->slots, 0, sizeof uses->slots);
    uses->current = find_slot(uses, current_key);
    uses->period = period;
}

static struct program_uses *bring_up_to_date(void) {
    struct usage *usage = usage_current();
    if (!usage) {
        return NULL;
    }
    charge(&usage->programs);
    if (usage->programs.period != atomic_load_explicit(&period, memory_order_relaxed)) {
        hand_in(&usage->programs);
    }
    return &usage->programs;
}

void programs_note_bind(uint32_t name, bool is_pipeline) {
    struct program_uses *uses = bring_up_to_date();
    if (uses) {
        uses->current =
            find_slot(uses, KEY_IS_USED | (is_pipeline && name ? KEY_IS_PIPELINE : 0) | name);
        uses->current->binds++;
    }
}

void programs_enter_context(void) {
    struct usage *usage = usage_current();
    if (usage) {
        restart(&usage->programs);
    }
}

void programs_leave_context(void) {
    bring_up_to_date();
}

void programs_write(struct entries *entries, uint64_t frame, uint64_t frame_count) {
    period++;
    bring_up_to_date();
    entries_put(entries, frame);
    entries_put(entries, frame_count);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < totals.capacity; i++) {
        struct program_use *total = totals.slots[i].value;
        if (total && total->draws) {
            entries_put(entries, totals.slots[i].id);
            entries_put(entries, total->binds);
            entries_put(entries, total->draws);
            entries_put(entries, total->unsized_draws ? 0 : total->triangles + 1);
            *total = (struct program_use){0};
        }
    }
    pthread_mutex_unlock(&lock);
    entries_close(entries, ENTRY_PROGRAMS);
}
