#include "frame_debugger/gl/capture/cost.h"

#include "base/real_time.h"
#include "base/symbol.h"

#include <stdatomic.h>

static atomic_bool is_on;
static THREAD_LOCAL struct capture_cost way;

void capture_cost_set_measured(bool is_measured) {
    is_on = is_measured;
}

bool capture_cost_is_measured(void) {
    return is_on;
}

struct capture_cost capture_cost_begin(void) {
    return is_on ? (struct capture_cost){true, own_time_begin(DISTURBED_BY_CAPTURE)}
                 : (struct capture_cost){0};
}

void capture_cost_end(struct capture_cost cost) {
    if (cost.is_measured) {
        own_time_end(cost.span);
    }
}

void capture_cost_begin_way(void) {
    capture_cost_end(way);
    way = capture_cost_begin();
}

void capture_cost_end_way(void) {
    capture_cost_end(way);
    way.is_measured = false;
}

void capture_cost_before_read(void) {
    if (is_on) {
        struct own_span span = own_time_begin_wait(DISTURBED_BY_CAPTURE);
        gl_Finish();
        own_time_end(span);
    }
}

GLenum capture_cost_read_error(void) {
    if (!is_on) {
        return gl_guard_error_of_call();
    }
    int64_t began_ns = real_time_ns();
    GLenum error = gl_guard_error_of_call();
    int64_t ns = real_time_ns() - began_ns;
    if (ns < NS_PER_MS) {
        time_account_split(time_account_part(), PART_DISTURBANCE, ns);
    }
    return error;
}
