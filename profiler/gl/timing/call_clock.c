#include "profiler/gl/timing/call_clock.h"

#include "base/array.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/symbol.h"
#include "gl/names.h"

#include <string.h>

atomic_int call_clock_users;

static THREAD_LOCAL struct thread_clock {
    int64_t started_ns; /* 0 between calls */
    int64_t calls_ns;
    int64_t lists_ns;
    int64_t rendering_ns;
    int64_t calls;
    int64_t left_out_ns;
    int64_t times_left_out;
} clock_of_thread;

static _Atomic(struct thread_clock *) itemized;
static double itemized_reading_ms;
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

void call_clock_start(void) {
    clock_of_thread.started_ns = real_time_ns();
}

void call_clock_stop(enum gl_id id) {
    struct thread_clock *own = &clock_of_thread;
    /* A debug callback's own call may have stopped it. */
    int64_t ns = own->started_ns ? real_time_ns() - own->started_ns : 0;
    own->started_ns = 0;
    own->calls_ns += ns;
    own->lists_ns += id == GL_ID_CallList || id == GL_ID_CallLists ? ns : 0;
    own->rendering_ns += renders(id) ? ns : 0;
    own->calls++;
    if (itemized == own) {
        functions[id].ns += ns;
        functions[id].calls++;
    }
}

void call_clock_leave_out(int64_t began_ns) {
    struct thread_clock *own = &clock_of_thread;
    if (own->started_ns) {
        int64_t ns = real_time_ns() - began_ns;
        own->started_ns += ns;
        own->left_out_ns += ns;
        own->times_left_out++;
    }
}

double call_clock_rendering_ms(void) {
    return ns_to_ms(clock_of_thread.rendering_ns);
}

void call_clock_itemize(void) {
    memset(functions, 0, sizeof functions);
    itemized = &clock_of_thread;
}

void call_clock_list_functions(struct call_table *table) {
    table->is_known = true;
    table->rows.count = 0;
    for (enum gl_id id = 0; id < GL_ID_COUNT; id++) {
        struct call_row *row = functions[id].calls ? ARRAY_PUSH(&table->rows) : NULL;
        if (row) {
            double ms =
                ns_to_ms(functions[id].ns) - itemized_reading_ms * (double)functions[id].calls;
            *row = (struct call_row){gl_commands[id].name, functions[id].calls, MAX_OF(ms, 0)};
        }
    }
}

static double time_clock_reading_ms(void) {
    double ms[15];
    for (size_t i = 0; i < COUNT_OF(ms); i++) {
        int64_t began_ns = real_time_ns();
        ms[i] = ns_to_ms(real_time_ns() - began_ns);
    }
    return number_median(ms, COUNT_OF(ms));
}

struct call_times call_clock_take(void) {
    struct thread_clock taken = clock_of_thread;
    int64_t now_ns = taken.started_ns ? real_time_ns() : 0;
    clock_of_thread = (struct thread_clock){now_ns};
    /*
     * A call reads the clock twice, and one reading's cost falls inside its time. The slow path's
     * lookup of the function costs about a third reading.
     */
    double reading_ms = time_clock_reading_ms();
    double readings_ms = reading_ms * (double)taken.calls;
    double more_readings_ms = reading_ms * (double)taken.times_left_out;
    if (itemized == &clock_of_thread) {
        itemized = NULL;
        itemized_reading_ms = reading_ms;
    }
    double calls_ms = MAX_OF(
        ns_to_ms(taken.calls_ns + now_ns - taken.started_ns) - readings_ms - more_readings_ms, 0);
    return (struct call_times){calls_ms, MIN_OF(ns_to_ms(taken.lists_ns), calls_ms),
                               3 * readings_ms + more_readings_ms + ns_to_ms(taken.left_out_ns)};
}
