#include "stacks/call_stack.h"

#include "base/array.h"
#include "base/file.h"
#include "base/patterns.h"
#include "stacks/plain_text.h"

#include <inttypes.h>
#include <string.h>

void call_stack_resolve(struct call_stack *resolved, const struct stack *stack) {
    static const struct symbol unnamed;
    resolved->count = 0;
    for (size_t i = 0; stack && i < stack->count; i++) {
        struct symbol_list list = symbols_find(stack->frames[i]);
        list = list.count ? list : (struct symbol_list){&unnamed, 1};
        for (size_t j = 0; j < list.count && resolved->count < CALL_STACK_MAX_FRAMES; j++) {
            resolved->sites[resolved->count++] =
                (struct call_site){stack->frames[i], list.items[j]};
        }
    }
}

bool call_site_is_runtime(const struct call_site *site) {
    static const char *const sources[] = {
        "*/include/c++/*", "*/include/*/c++/*", "*/usr/include/*bits/*", "*/lib/gcc/*/include/*",
        "*/lib/clang/*",   "/rustc/*",          "*/rustc-*/library/*",   "library/*/src/*.rs",
    };
    static const char *const namespaces[] = {"std::", "__gnu_cxx::", "__gthread_",
                                             "core::", "alloc::"};
    const struct symbol *symbol = &site->symbol;
    bool is_runtime =
        code_address_kind(site->address) == MODULE_RUNTIME ||
        (symbol->file && patterns_match_any(symbol->file, sources, COUNT_OF(sources)));
    /* An app may have a namespace "core" of its own, so a name counts only without a file. */
    for (size_t i = 0; !symbol->file && symbol->function && i < COUNT_OF(namespaces); i++) {
        is_runtime |=
            text_starts_with(symbol->function + strspn(symbol->function, "<"), namespaces[i]);
    }
    return is_runtime;
}

const struct call_site *call_stack_main_site(const struct call_stack *resolved) {
    const ptrdiff_t max_distance = 6;
    const struct call_site *end = resolved->sites + resolved->count;
    const struct call_site *first = resolved->sites;
    while (first < end && call_site_is_runtime(first)) {
        first++;
    }
    for (const struct call_site *site = first; site < end && site - first <= max_distance; site++) {
        if (site->symbol.line && !call_site_is_runtime(site)) {
            return site;
        }
    }
    return first < end ? first : resolved->count ? resolved->sites : NULL;
}

const char *call_site_module(const struct call_site *site) {
    const struct module *module = modules_get(code_address_module(site->address));
    return module ? file_name_part(module->path) : NULL;
}

/* NULL unless `at` opens the arguments of a template, unlike "operator<" and Rust's "<A as B>". */
static const char *find_arguments_end(const char *name, const char *at) {
    const ptrdiff_t length = sizeof "operator" - 1;
    if (*at != '<' || at == name || strchr("< ", at[-1]) || text_starts_with(at, "<impl ") ||
        (at - name >= length && text_starts_with(at - length, "operator"))) {
        return NULL;
    }
    for (int depth = 0; *at; at++) {
        depth += (*at == '<') - (*at == '>' && at[-1] != '-');
        if (depth == 0) {
            return at;
        }
    }
    return NULL;
}

/* A function's own name comes last, and would be cut off behind long template arguments. */
static struct call_site_text shorten(const char *name) {
    const size_t max_whole = 64;
    struct call_site_text brief = {""};
    bool is_long = strlen(name) > max_whole;
    size_t length = 0;
    for (const char *at = name; *at && length + sizeof "<..." < sizeof brief.text; at++) {
        const char *end = is_long ? find_arguments_end(name, at) : NULL;
        if (end) {
            length = (size_t)(stpcpy(brief.text + length, "<...") - brief.text);
            at = end;
        }
        brief.text[length++] = *at;
    }
    return brief;
}

struct call_site_text call_site_name(const struct call_site *site) {
    const size_t max_name = 160;
    struct call_site_text name = {""};
    if (site->symbol.function) {
        plain_text_add(name.text, sizeof name.text, shorten(site->symbol.function).text, max_name);
        return name;
    }
    const char *module = call_site_module(site);
    plain_text_add(name.text, sizeof name.text, module ? module : "", max_name);
    text_format_more(name.text, sizeof name.text, "%s0x%" PRIx64, module ? "+" : "",
                     code_address_offset(site->address));
    return name;
}

struct call_site_text call_site_describe(const struct call_site *site) {
    const size_t max_place = 56;
    const struct symbol *symbol = &site->symbol;
    struct call_site_text words = call_site_name(site);
    bool has_line = symbol->file && symbol->line;
    const char *place = has_line           ? file_name_part(symbol->file)
                        : symbol->function ? call_site_module(site)
                                           : NULL;
    if (place) {
        text_format_more(words.text, sizeof words.text, " (");
        plain_text_add(words.text, sizeof words.text, place, max_place);
        text_format_more(words.text, sizeof words.text, has_line ? ":%u)" : ")", symbol->line);
    }
    return words;
}

void call_stack_write(const struct call_stack *resolved, struct json *json, const char *key) {
    json_begin_array(json, key);
    for (const struct call_site *site = resolved->sites; site < resolved->sites + resolved->count;
         site++) {
        json_begin_row(json, NULL);
        json_string(json, "function", site->symbol.function);
        json_string(json, "file", site->symbol.file);
        if (site->symbol.line) {
            json_integer(json, "line", site->symbol.line);
        } else {
            json_string(json, "line", NULL);
        }
        json_string(json, "module", call_site_module(site));
        json_integer(json, "offset", (int64_t)code_address_offset(site->address));
        json_string(json, "source", site->symbol.source);
        json_end_object(json);
    }
    json_end_array(json);
}
