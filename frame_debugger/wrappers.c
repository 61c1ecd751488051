#include "frame_debugger/wrappers.h"

#include <stdlib.h>
#include <string.h>

/* A function is a wrapper if it issues this share of the frame's draws, or has so many callers. */
static const double wrapper_share = 0.75;
static const size_t wrapper_callers = 3;

/* A caller with this share of a wrapper's draws is a wrapper too. */
static const double nearly_all = 0.9;

/* The draws' stacks form a tree, with the functions that issue them at its roots. */
struct node {
    size_t draws;
    size_t branches;
};

struct tree {
    struct id_map nodes; /* by the hash of the path from the root */
    bool tells_lines_apart;
    size_t draws;
};

/* A stack's way through the tree, which leaves out the runtime and recursion. */
struct path {
    struct call_stack resolved;
    const struct call_site *sites[CALL_STACK_MAX_FRAMES];
    uint64_t keys[CALL_STACK_MAX_FRAMES];
    size_t count;
};

uint64_t wrappers_hash_function(const struct call_site *site) {
    const char *function = site->symbol.function;
    return function ? id_hash(0, function, strlen(function))
                    : id_hash(0, &site->address, sizeof site->address);
}

static void find_path(struct path *path, const struct tree *tree, const struct origin *origin) {
    call_stack_resolve(&path->resolved, origin->stack);
    const struct call_site *end = path->resolved.sites + path->resolved.count;
    uint64_t key = 0;
    uint64_t last_function = 0;
    path->count = 0;
    for (const struct call_site *site = call_stack_main_site(&path->resolved); site < end; site++) {
        uint64_t function = wrappers_hash_function(site);
        if (path->count > 0 && (function == last_function || call_site_is_runtime(site))) {
            continue;
        }
        uint64_t line = site->symbol.line ? site->symbol.line : site->address;
        uint64_t parts[] = {function, tree->tells_lines_apart && path->count > 0 ? line : 0};
        key = id_hash(key, parts, sizeof parts);
        last_function = function;
        path->sites[path->count] = site;
        path->keys[path->count++] = key;
    }
}

static void add_path(struct tree *tree, const struct path *path, size_t draws) {
    struct node *parent = NULL;
    tree->draws += draws;
    for (size_t depth = 0; depth < path->count; depth++) {
        bool is_new = false;
        struct node *node =
            id_map_get_or_add(&tree->nodes, path->keys[depth], sizeof *node, &is_new);
        if (!node) {
            return;
        }
        node->draws += draws;
        if (parent && is_new) {
            parent->branches++;
        }
        parent = node;
    }
}

/* NULL where the function is no wrapper, or its draws all come the same way. */
static const struct call_site *find_caller(const struct tree *tree, const struct path *path) {
    const struct node *root = path->count ? id_map_get(&tree->nodes, path->keys[0]) : NULL;
    const struct node *parent = root;
    const struct call_site *caller = NULL;
    for (size_t depth = 1; parent && depth < path->count; depth++) {
        const struct node *node = id_map_get(&tree->nodes, path->keys[depth]);
        if (node && node->draws < parent->draws) {
            bool is_wrapper = caller || parent->branches >= wrapper_callers ||
                              (double)root->draws >= wrapper_share * (double)tree->draws;
            caller = is_wrapper ? path->sites[depth] : NULL;
            if (!is_wrapper || (double)node->draws < nearly_all * (double)root->draws) {
                break;
            }
        }
        parent = node;
    }
    return caller;
}

static void find_callers(struct origin *const *origins, size_t count, bool tells_lines_apart) {
    struct tree tree = {.tells_lines_apart = tells_lines_apart};
    struct path path;
    for (size_t i = 0; i < count; i++) {
        if (origins[i]->draw_count > 0) {
            find_path(&path, &tree, origins[i]);
            add_path(&tree, &path, origins[i]->draw_count);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (origins[i]->draw_count > 0 && !origins[i]->has_caller) {
            find_path(&path, &tree, origins[i]);
            const struct call_site *caller = find_caller(&tree, &path);
            origins[i]->has_caller = caller != NULL;
            origins[i]->caller = caller ? *caller : (struct call_site){0};
        }
    }
    id_map_finish(&tree.nodes, free);
}

void wrappers_find_callers(struct origin *const *origins, size_t count) {
    for (size_t i = 0; i < count; i++) {
        origins[i]->has_caller = false;
    }
    find_callers(origins, count, false);
    /* Where no function tells the draws apart, the lines of one may. */
    find_callers(origins, count, true);
}
