#include "profiler/gl/usage/programs.h"

#include "gl/track.h"
#include "profiler/gl/usage/usage.h"

#include <string.h>

#define KEY_IS_USED (UINT64_C(1) << 32)
#define KEY_IS_PIPELINE (UINT64_C(1) << 33)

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
    use->counts.draws += tally_of_this_thread(TALLY_DRAWS) - uses->draws_at_bind;
    use->counts.triangles += tally_of_this_thread(TALLY_TRIANGLES) - uses->triangles_at_bind;
    use->counts.unsized_draws += tally_of_this_thread(TALLY_UNSIZED_DRAWS) - uses->unsized_at_bind;
    restart(uses);
}

static void add_to_totals(const struct program_use *use) {
    char text[32];
    GLuint name = (GLuint)use->key;
    if (!name) {
        program_totals_add(use->key ? "no program" : "other programs", &use->counts);
    } else if (use->key & KEY_IS_PIPELINE) {
        program_totals_add(text_format(text, sizeof text, "pipeline %u", name), &use->counts);
    } else {
        struct gl_resource program = gl_object_memory_find(GL_OBJECT_PROGRAM, name);
        program_totals_add(gl_resource_describe(&program).name, &use->counts);
    }
}

static void flush(struct program_uses *uses) {
    uint64_t current_key = uses->current ? uses->current->key : KEY_IS_USED;
    for (const struct program_use *use = uses->slots; use <= uses->slots + MAX_PROGRAM_USES;
         use++) {
        if (use->counts.draws) {
            add_to_totals(use);
        }
    }
    memset(uses->slots, 0, sizeof uses->slots);
    uses->current = find_slot(uses, current_key);
    uses->period = program_totals_period;
}

static struct program_uses *bring_up_to_date(void) {
    struct usage *usage = usage_current();
    if (!usage) {
        return NULL;
    }
    charge(&usage->programs);
    if (usage->programs.period !=
        atomic_load_explicit(&program_totals_period, memory_order_relaxed)) {
        flush(&usage->programs);
    }
    return &usage->programs;
}

void programs_note_bind(uint32_t name, bool is_pipeline) {
    struct program_uses *uses = bring_up_to_date();
    if (uses) {
        uses->current =
            find_slot(uses, KEY_IS_USED | (is_pipeline && name ? KEY_IS_PIPELINE : 0) | name);
        uses->current->counts.binds++;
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

uint32_t programs_bound_id(void) {
    const struct usage *usage = usage_current();
    uint64_t key = usage && usage->programs.current ? usage->programs.current->key : 0;
    GLuint name = (GLuint)key;
    if (!key) {
        return 0;
    }
    return name && !(key & KEY_IS_PIPELINE) ? gl_program_link_number(name) : ~name;
}
