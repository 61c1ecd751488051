#include "frame_debugger/origins.h"

#include "frame_debugger/wrappers.h"

#include <stdlib.h>
#include <string.h>

struct origin *origins_add(struct origins *origins, const struct stack *stack) {
    bool is_new = false;
    struct origin *origin =
        stack ? id_map_get_or_add(&origins->by_stack, (uintptr_t)stack, sizeof *origin, &is_new)
              : NULL;
    if (!origin || !is_new) {
        return origin;
    }
    struct origin **slot = ARRAY_PUSH(&origins->all);
    if (!slot) {
        free(id_map_remove(&origins->by_stack, (uintptr_t)stack));
        return NULL;
    }
    *origin = (struct origin){stack, .site.address = stack->frames[0]};
    *slot = origin;
    return origin;
}

void origins_request_names(struct origins *origins) {
    for (size_t i = 0; !origins->is_requested && i < origins->all.count; i++) {
        symbols_request(origins->all.items[i]->stack);
    }
    origins->is_requested = true;
}

static uint64_t hash_names(const struct origins *origins) {
    uint64_t hash = 0;
    ARRAY_FOR_EACH (origin, &origins->all) {
        for (size_t i = 0; i < (*origin)->stack->count; i++) {
            code_address address = (*origin)->stack->frames[i];
            size_t known[] = {symbols_find(address).count,
                              symbols_problem(code_address_module(address)) != NULL};
            hash = id_hash(hash, known, sizeof known);
        }
    }
    return hash;
}

bool origins_update_names(struct origins *origins) {
    uint64_t revision = symbols_revision();
    if (origins->is_named && revision == origins->symbols_revision) {
        return false;
    }
    origins->symbols_revision = revision;
    /* The names of other stacks than these raise the revision too. */
    uint64_t hash = hash_names(origins);
    if (origins->is_named && hash == origins->names_hash) {
        return false;
    }
    origins->is_named = true;
    origins->names_hash = hash;
    ARRAY_FOR_EACH (origin, &origins->all) {
        struct call_stack resolved;
        call_stack_resolve(&resolved, (*origin)->stack);
        (*origin)->site = *call_stack_main_site(&resolved);
    }
    wrappers_find_callers(origins->all.items, origins->all.count);
    return true;
}

void origin_list_problems(const struct origin *origin, struct id_map *told,
                          void (*tell)(void *data, const char *problem), void *data) {
    uint32_t last_module = 0;
    for (size_t i = 0; i < origin->stack->count; i++) {
        uint32_t module = code_address_module(origin->stack->frames[i]);
        const char *problem = module != last_module ? symbols_problem(module) : NULL;
        /* Modules may share one, as when no names can be had at all. */
        uint64_t key = problem ? id_hash(0, problem, strlen(problem)) : 0;
        if (problem && !id_map_get(told, key) && id_map_put(told, key, told)) {
            tell(data, problem);
        }
        last_module = module;
    }
}

void origins_finish(struct origins *origins) {
    ARRAY_FINISH(&origins->all);
    id_map_finish(&origins->by_stack, free);
    *origins = (struct origins){0};
}

/* The last two parts of a qualified name. Template arguments and a lambda's have parts too. */
static struct call_site shorten(struct call_site site) {
    const char *starts[2] = {site.symbol.function, site.symbol.function};
    int depth = 0;
    for (const char *at = site.symbol.function; at && *at; at++) {
        depth += (strchr("<({", *at) != NULL) - (strchr(">)}", *at) != NULL);
        if (depth == 0 && at[0] == ':' && at[1] == ':' && at[2]) {
            starts[0] = starts[1];
            starts[1] = at + 2;
        }
    }
    site.symbol.function = starts[0];
    return site;
}

static struct call_site_text add_wrapper(struct call_site_text words, const struct origin *origin) {
    struct call_site wrapper = shorten(origin->site);
    struct call_site_text more = call_site_name(&wrapper);
    bool fits = strlen(words.text) + sizeof " via " + strlen(more.text) <= sizeof words.text;
    if (origin->has_caller && wrapper.symbol.function && fits) {
        text_format_more(words.text, sizeof words.text, " via %s", more.text);
    }
    return words;
}

/* A list must have room for the offset, so "libgame.so.1+0x47" becomes "libgame+0x47". */
static void drop_module_suffix(char *name) {
    const char *offset = strrchr(name, '+');
    for (char *at = name + 1; offset && at < offset; at++) {
        if (at[0] == '.' && at[1] >= 'a' && at[1] <= 'z') {
            memmove(at, offset, strlen(offset) + 1);
            return;
        }
    }
}

static struct call_site_text name_briefly(const struct origin *origin, bool has_line) {
    struct call_site site = shorten(*origin_telling_site(origin));
    struct call_site_text name = call_site_name(&site);
    if (!site.symbol.function) {
        drop_module_suffix(name.text);
    } else if (has_line && site.symbol.line) {
        text_format_more(name.text, sizeof name.text, ":%u", site.symbol.line);
    }
    return add_wrapper(name, origin);
}

struct call_site_text origin_name(const struct origin *origin) {
    return name_briefly(origin, false);
}

struct call_site_text origin_name_with_line(const struct origin *origin) {
    return name_briefly(origin, true);
}

struct call_site_text origin_describe(const struct origin *origin) {
    struct call_site site = shorten(*origin_telling_site(origin));
    return add_wrapper(call_site_describe(&site), origin);
}

static void write_site(struct json *json, const char *key, const struct call_site *site) {
    if (site && !site->symbol.function) {
        json_string(json, key, call_site_name(site).text);
    } else {
        json_string(json, key, site ? site->symbol.function : NULL);
    }
}

void origin_write(const struct origin *origin, struct json *json, const char *key) {
    write_site(json, key, origin ? &origin->site : NULL);
    write_site(json, "caller", origin && origin->has_caller ? &origin->caller : NULL);
}
