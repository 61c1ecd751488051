#include "profiler/recording/flight.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 16 << 10
};

/* The pages hold one run of bytes: each batch, after its heading. */
struct flight_page {
    struct flight_page *next;
    char bytes[PAGE_BYTES];
};

struct heading {
    int64_t ns;
    uint64_t size;
};

struct place {
    struct flight_page *page;
    size_t byte;
};

/* Moves on by `size` bytes, and copies them if there is somewhere to. */
static void read_on(struct place *place, size_t size, char *copy, struct text *text) {
    while (size > 0 && place->page) {
        size_t part = MIN_OF(size, PAGE_BYTES - place->byte);
        if (copy) {
            copy = mempcpy(copy, place->page->bytes + place->byte, part);
        }
        if (text) {
            text_append_bytes(text, place->page->bytes + place->byte, part);
        }
        size -= part;
        place->byte = (place->byte + part) % PAGE_BYTES;
        place->page = place->byte ? place->page : place->page->next;
    }
}

static void drop_old(struct flight *flight, int64_t now_ns, size_t needed) {
    while (flight->size > 0) {
        struct place place = {flight->oldest, flight->first_byte};
        struct heading heading = {0};
        read_on(&place, sizeof heading, (char *)&heading, NULL);
        if (now_ns - heading.ns <= flight->max_ns && flight->size + needed <= flight->max_bytes) {
            return;
        }
        read_on(&place, heading.size, NULL, NULL);
        flight->size -= sizeof heading + heading.size;
        flight->first_byte = place.byte;
        while (flight->oldest && flight->oldest != place.page) {
            struct flight_page *page = flight->oldest;
            flight->oldest = page->next;
            page->next = flight->spare;
            flight->spare = page;
        }
    }
}

static bool stock_pages(struct flight *flight, size_t size) {
    struct flight_page **link = &flight->spare;
    for (size_t stocked = 0; stocked < size; stocked += PAGE_BYTES) {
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
    struct heading heading = {now_ns, batch->length};
    size_t needed = sizeof heading + batch->length;
    if (batch->failed || needed > flight->max_bytes) {
        return;
    }
    drop_old(flight, now_ns, needed);
    if (stock_pages(flight, needed)) {
        append(flight, (const char *)&heading, sizeof heading);
        append(flight, batch->data, batch->length);
    }
}

void flight_copy(const struct flight *flight, struct text *bytes) {
    struct place place = {flight->oldest, flight->first_byte};
    for (size_t done = 0; done < flight->size;) {
        struct heading heading = {0};
        read_on(&place, sizeof heading, (char *)&heading, NULL);
        read_on(&place, heading.size, NULL, bytes);
        done += sizeof heading + heading.size;
    }
}

int64_t flight_reach_ns(const struct flight *flight, int64_t now_ns) {
    struct heading oldest = {0};
    if (flight->size < flight->max_bytes / 16) {
        return flight->max_ns;
    }
    read_on(&(struct place){flight->oldest, flight->first_byte}, sizeof oldest, (char *)&oldest,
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
