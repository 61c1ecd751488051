#include "profiler/gl/timing/call_clock.h"

#include "base/array.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/symbol.h"
#include "gl/names.h"

#include <string.h>

atomic_int call_clock_users;

static THREAD_LOCAL int64_t rendering_ns;

/* The address of a thread-local stands for its thread. */
static _Atomic(const void *) itemized;
static struct {
    int64_t ns;
    uint64_t calls;
} functions[GL_ID_COUNT];

static bool renders(enum gl_id id) {
    enum gl_class kind = gl_commands[id].kind;
    return kind == GL_CLASS_DRAW || kind == GL_CLASS_LEGACY_DRAW || kind == GL_CLASS_ACTION ||
           id == GL_ID_Flush || id == GL_ID_Finish || id == GL_ID_ReadPixels ||
           id == GL_ID_ClientWaitSync;
}

static int64_t calls_ns(void) {
    return time_account_ns(PART_DRIVER) + time_account_ns(PART_GPU_WAIT);
}

/* A call that is known to wait, or that another layer makes in the present, stays in its part. */
struct timed_call call_clock_start(void) {
    enum frame_part before = time_account_part();
    time_account_enter(before == PART_APP || before == PART_HUD ? PART_DRIVER : before);
    return (struct timed_call){before, calls_ns()};
}

void call_clock_stop(struct timed_call call, enum gl_id id) {
    time_account_enter(call.before);
    int64_t ns = calls_ns() - call.calls_before_ns;
    rendering_ns += renders(id) ? ns : 0;
    if (itemized == &rendering_ns) {
        functions[id].ns += ns;
        functions[id].calls++;
    }
}

double call_clock_rendering_ms(void) {
    return ns_to_ms(rendering_ns);
}

void call_clock_itemize(void) {
    memset(functions, 0, sizeof functions);
    itemized = &rendering_ns;
}

static enum call_work work_of(enum gl_id id) {
    const char *name = gl_commands[id].name;
    if (id == GL_ID_Finish || id == GL_ID_ClientWaitSync || id == GL_ID_ReadPixels ||
        text_starts_with(name, "glGetQueryObject")) {
        return CALL_WAITS;
    }
    if (id == GL_ID_CallList || id == GL_ID_CallLists) {
        return CALL_RUNS_LISTS;
    }
    if (text_starts_with(name, "glDispatchCompute")) {
        return CALL_DISPATCHES;
    }
    return gl_command_moves_data(id) ? CALL_MOVES_DATA : CALL_DOES_OTHER;
}

void call_clock_list_functions(struct call_table *table) {
    /* Of the two readings of the clock around a call, one falls inside its time. */
    double reading_ms = real_time_reading_cost_ms();
    itemized = NULL;
    table->is_known = true;
    table->rows.count = 0;
    for (enum gl_id id = 0; id < GL_ID_COUNT; id++) {
        struct call_row *row = functions[id].calls ? ARRAY_PUSH(&table->rows) : NULL;
        if (row) {
            double ms = ns_to_ms(functions[id].ns) - reading_ms * (double)functions[id].calls;
            *row = (struct call_row){gl_commands[id].name, functions[id].calls, MAX_OF(ms, 0),
                                     work_of(id)};
        }
    }
}
