#include "cli/doctor/checks.h"

#include "base/thread.h"
#include "profiler/hitch/perf_ring.h"
#include "profiler/hitch/sleeper.h"
#include "stacks/symbolizer.h"

#include <string.h>

static void check_samples(void) {
    struct perf_ring ring;
    struct error error;
    if (!perf_ring_open(&ring, thread_own_id(), &error)) {
        doctor_say(
            CHECK_PROBLEM, "CPU samples",
            "%s. A hitch in the app's own code gets no function; slow calls and waits still do",
            error.text);
    } else if (ring.samples_kernel) {
        doctor_say(CHECK_OK, "CPU samples", "and context switches, from perf events");
    } else {
        doctor_say(
            CHECK_OK, "CPU samples",
            "and context switches, from perf events. Time inside system calls gets a stack with 'sudo sysctl kernel.perf_event_paranoid=1'");
    }
}

bool doctor_check_stacks(void) {
    struct symbolizer symbolizer = {0};
    struct error error;
    const char *unwinder = unwinder_prepare();
    doctor_say(CHECK_OK, "unwinder", "%s%s", unwinder,
               strcmp(unwinder, "glibc") == 0 ? "; install libunwind8 for a quicker one" : "");
    if (symbolizer_start(&symbolizer, NULL, &error)) {
        doctor_say(CHECK_OK, "names", "from libdw");
        symbolizer_stop(&symbolizer);
    } else {
        doctor_say(CHECK_PROBLEM, "names", "%s", error.text);
    }
    check_samples();
    if (sleeper_is_supported()) {
        doctor_say(CHECK_OK, "blocked threads", "from /proc");
    } else {
        doctor_say(
            CHECK_ABSENT, "blocked threads",
            "/proc/self/task/*/syscall cannot be read, so a wait for a mutex or a file gets no cause");
    }
    return true;
}
