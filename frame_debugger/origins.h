/* Where in the app a frame's calls came from, and the functions that they are named after. */
#pragma once

#include "base/array.h"
#include "base/id_map.h"
#include "stacks/call_stack.h"

/* One stack. A copy of it stays valid after its frame. */
struct origin {
    const struct stack *stack;
    size_t draw_count;
    struct call_site site; /* that issued the call */
    /* Where that is a wrapper such as Mesh::draw, the first caller that tells its draws apart. */
    bool has_caller;
    struct call_site caller;
};

/* A zeroed one is empty. */
struct origins {
    ARRAY(struct origin *) all;
    struct id_map by_stack;
    bool is_requested;
    bool is_named;
    uint64_t symbols_revision;
    uint64_t names_hash; /* changes whenever anything that is known of the stacks does */
};

/* The same one for the same stack. NULL for no stack, and without memory. It has no names yet. */
struct origin *origins_add(struct origins *origins, const struct stack *stack);

/* Has the names looked up, the first time. It does not wait for them. */
void origins_request_names(struct origins *origins);

/* Takes the names that have arrived. False if that changes nothing. */
bool origins_update_names(struct origins *origins);
void origins_finish(struct origins *origins);

/* Tells why its modules have no lines, except for what is in `told`, which starts empty. */
void origin_list_problems(const struct origin *origin, struct id_map *told,
                          void (*tell)(void *data, const char *problem), void *data);

/* The site that says most about what is drawn. */
static inline const struct call_site *origin_telling_site(const struct origin *origin) {
    return origin->has_caller ? &origin->caller : &origin->site;
}

/* "draw_fog", or "draw_fog via Mesh::draw". A C++ name keeps only its class. */
struct call_site_text origin_name(const struct origin *origin);

/* "draw_fog:41", which tells one function's draws apart. */
struct call_site_text origin_name_with_line(const struct origin *origin);

/* "draw_fog (fog.c:41)", or "draw_fog (fog.c:41) via Mesh::draw". */
struct call_site_text origin_describe(const struct origin *origin);

/* A function's name in full under `key`, and then "caller". `origin` may be NULL. */
void origin_write(const struct origin *origin, struct json *json, const char *key);
