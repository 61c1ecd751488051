/*
 * Runs two live annotators as a relay does. Its input and its output are pieces: the annotator's
 * index and a size, as 32 bits each, and then whole entries. The end of the input flushes both.
 */
#include "base/array.h"
#include "cli/report/live_annotator.h"

#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct piece_header {
    uint32_t annotator;
    uint32_t size;
};

static struct live_annotator *annotators[2];

static void pass_on(void (*take)(struct live_annotator *, struct text *)) {
    for (uint32_t i = 0; i < COUNT_OF(annotators); i++) {
        struct text entries = {0};
        take(annotators[i], &entries);
        if (entries.failed) {
            errx(1, "out of memory");
        }
        if (entries.length > 0) {
            fwrite(&(struct piece_header){i, (uint32_t)entries.length}, sizeof(struct piece_header),
                   1, stdout);
            fwrite(entries.data, 1, entries.length, stdout);
        }
        text_finish(&entries);
    }
    fflush(stdout);
}

static bool add_piece(void) {
    struct piece_header header;
    if (fread(&header, sizeof header, 1, stdin) != 1) {
        return false;
    }
    char *entries = malloc(header.size);
    if (!entries || header.annotator >= COUNT_OF(annotators) ||
        fread(entries, 1, header.size, stdin) != header.size) {
        errx(2, "a piece makes no sense");
    }
    live_annotator_add(annotators[header.annotator], entries, header.size);
    free(entries);
    return true;
}

int main(void) {
    setvbuf(stdin, NULL, _IONBF, 0);
    for (size_t i = 0; i < COUNT_OF(annotators); i++) {
        annotators[i] = live_annotator_create();
    }
    while (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, 20) == 0 || add_piece()) {
        pass_on(live_annotator_take);
    }
    pass_on(live_annotator_flush);
    for (size_t i = 0; i < COUNT_OF(annotators); i++) {
        live_annotator_destroy(annotators[i]);
    }
    return 0;
}
