#include "profiler/recording/marks.h"

#include "base/messages.h"
#include "base/run_clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct mark {
    int64_t ns;
    char *text;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct mark) marks;

void marks_add(const char *text) {
    messages_add(MESSAGE_MARKER, "%s", text);
    pthread_mutex_lock(&lock);
    char *copy = marks.count < MAX_MARKS ? strndup(text, MARK_MAX_BYTES) : NULL;
    struct mark *mark = copy ? ARRAY_PUSH(&marks) : NULL;
    if (mark) {
        *mark = (struct mark){run_clock_ns(), copy};
    } else {
        free(copy);
    }
    pthread_mutex_unlock(&lock);
}

void marks_write(struct entries *entries, uint64_t frame) {
    pthread_mutex_lock(&lock);
    ARRAY_FOR_EACH (mark, &marks) {
        entries_put(entries, frame);
        entries_put(entries, (uint64_t)mark->ns);
        entries_put_text(entries, mark->text);
        entries_close(entries, ENTRY_MARK);
        free(mark->text);
    }
    marks.count = 0;
    pthread_mutex_unlock(&lock);
}
