#include "profiler/recording/flight.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 16 << 10
};

/* The pages hold one run of bytes: each batch, after its header. */
struct flight_page {
    struct flight_page *next;
    char bytes[PAGE_BYTES];
};

struct batch_header {
    int64_t ns;
    uint64_t size;
};

struct position {
    struct flight_page *page;
    size_t byte;
};

/* Moves on by `size` bytes. It copies them to `copy` and `text`, where those are not NULL. */
static void advance(struct position *position, size_t size, char *copy, struct text *text) {
    while (size > 0 && position->page) {
        size_t part = MIN_OF(size, PAGE_BYTES - position->byte);
        if (copy) {
            copy = mempcpy(copy, position->page->bytes + position->byte, part);
        }
        if (text) {
            text_append_bytes(text, position->page->bytes + position->byte, part);
        }
        size -= part;
        position->byte = (position->byte + part) % PAGE_BYTES;
        position->page = position->byte ? position->page : position->page->next;
    }
}

static void drop_old(struct flight *flight, int64_t now_ns, size_t needed) {
    while (flight->size > 0) {
        struct position position = {flight->oldest, flight->first_byte};
        struct batch_header header = {0};
        advance(&position, sizeof header, (char *)&header, NULL);
        if (now_ns - header.ns <= flight->max_ns && flight->size + needed <= flight->max_bytes) {
            return;
        }
        advance(&position, header.size, NULL, NULL);
        flight->size -= sizeof header + header.size;
        flight->first_byte = position.byte;
        while (flight->oldest && flight->oldest != position.page) {
            struct flight_page *page = flight->oldest;
            flight->oldest = page->next;
            page->next = flight->spare;
            flight->spare = page;
        }
    }
}

static bool reserve_pages(struct flight *flight, size_t size) {
    struct flight_page **link = &flight->spare;
    for (size_t reserved = 0; reserved < size; reserved += PAGE_BYTES) {
        if (!*link && !(*link = calloc(1, sizeof **link))) {
            return false;
        }
        link = &(*link)->next;
    }
    return true;
}

static void append(struct flight *flight, const char *bytes, size_t size) {
    while (size > 0) {
        size_t used = (flight->first_byte + flight->size) % PAGE_BYTES;
        if (used == 0 && flight->spare) {
            struct flight_page *page = flight->spare;
            flight->spare = page->next;
            page->next = NULL;
            *(flight->oldest ? &flight->newest->next : &flight->oldest) = page;
            flight->newest = page;
        }
        size_t part = MIN_OF(size, PAGE_BYTES - used);
        memcpy(flight->newest->bytes + used, bytes, part);
        flight->size += part;
        bytes += part;
        size -= part;
    }
}

void flight_add(struct flight *flight, int64_t now_ns, const struct text *batch) {
    struct batch_header header = {now_ns, batch->length};
    size_t needed = sizeof header + batch->length;
    if (batch->failed || needed > flight->max_bytes) {
        return;
    }
    drop_old(flight, now_ns, needed);
    if (reserve_pages(flight, needed)) {
        append(flight, (const char *)&header, sizeof header);
        append(flight, batch->data, batch->length);
    }
}

void flight_copy(const struct flight *flight, struct text *bytes) {
    struct position position = {flight->oldest, flight->first_byte};
    for (size_t done = 0; done < flight->size;) {
        struct batch_header header = {0};
        advance(&position, sizeof header, (char *)&header, NULL);
        advance(&position, header.size, NULL, bytes);
        done += sizeof header + header.size;
    }
}

int64_t flight_reach_ns(const struct flight *flight, int64_t now_ns) {
    struct batch_header oldest = {0};
    if (flight->size < flight->max_bytes / 16) {
        return flight->max_ns;
    }
    advance(&(struct position){flight->oldest, flight->first_byte}, sizeof oldest, (char *)&oldest,
            NULL);
    double when_full_ns =
        (double)(now_ns - oldest.ns) * (double)flight->max_bytes / (double)flight->size;
    return MIN_OF((int64_t)when_full_ns, flight->max_ns);
}

static void free_pages(struct flight_page *page) {
    while (page) {
        struct flight_page *next = page->next;
        free(page);
        page = next;
    }
}

void flight_finish(struct flight *flight) {
    free_pages(flight->oldest);
    free_pages(flight->spare);
    *flight = (struct flight){flight->max_ns, flight->max_bytes};
}
