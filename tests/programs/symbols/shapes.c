#include "tests/programs/symbols/shapes.h"

#include <alloca.h>
#include <search.h>

#define APART __attribute__((noinline))

static volatile int sink;
static void *volatile escaped;

APART static int plain(int number) {
    return innermost(number) + 1;
}

APART static int nested(int number) {
    return plain(number) + 1;
}

APART static int saves_registers(int number) {
    int first = sink;
    int second = sink;
    int third = sink;
    return innermost(number) * first + second * sink + third;
}

/* Its buffer holds whatever earlier calls have left there. */
#define WITH_BUFFER(name, declaration)                                                             \
    APART static int name(int number) {                                                            \
        declaration;                                                                               \
        escaped = buffer;                                                                          \
        number = innermost(number);                                                                \
        escaped = NULL;                                                                            \
        return number;                                                                             \
    }

WITH_BUFFER(small_buffer, char buffer[200])
WITH_BUFFER(large_buffer, char buffer[9000])
WITH_BUFFER(aligned_buffer, _Alignas(64) char buffer[200])
WITH_BUFFER(growing_buffer, char *buffer = alloca(16 * (size_t)number + sink))

APART static int pushes(int number) {
    return takes_many(number, sink, sink, sink, sink, sink, sink, sink) + 1;
}

APART static int pushes_arguments(int number) {
    return pushes(number) + 1;
}

APART static int recurses(int number) {
    sink = number % 4 ? recurses(number - 1) : innermost(number);
    return sink;
}

static int compare(const void *first, const void *second) {
    return innermost(*(const int *)first) - *(const int *)second;
}

APART static int calls_back(int number) {
    return lfind(&number, &number, &(size_t){1}, sizeof number, compare) != NULL;
}

const struct shape shapes[] = {
    {"plain", plain},
    {"nested", nested},
    {"saves_registers", saves_registers},
    {"small_buffer", small_buffer},
    {"large_buffer", large_buffer},
    {"aligned_buffer", aligned_buffer},
    {"growing_buffer", growing_buffer},
    {"pushes_arguments", pushes_arguments},
    {"recurses", recurses},
    {"calls_back", calls_back},
};
const size_t shape_count = sizeof shapes / sizeof *shapes;
