#include "cli/report/annotations.h"

#include <string.h>

static void put_short_text(struct entries *out, const char *text) {
    const size_t max_length = 1024;
    size_t length = text ? strnlen(text, max_length) : 0;
    entries_put(out, length);
    text_append_bytes(&out->body, text ? text : "", length);
}

/* The process numbers the modules of all its recordings together. */
static uint32_t number_in_file(struct annotations *annotations, code_address address) {
    const struct recording *recording = annotations->recording;
    uint32_t module = code_address_module(address);
    uint32_t *number = &annotations->modules[module].number;
    for (uint32_t i = 0; module && !*number && i < recording->modules.count; i++) {
        *number = recording->modules.items[i] == module ? i + 1 : 0;
    }
    return *number;
}

void annotations_put_address(struct annotations *annotations, code_address address) {
    entries_put(annotations->out, number_in_file(annotations, address));
    entries_put(annotations->out, code_address_offset(address));
}

static void put_problem(struct annotations *annotations, code_address address) {
    uint32_t module = code_address_module(address);
    bool *has_problem = &annotations->modules[module].has_problem;
    const char *problem = *has_problem ? NULL : symbols_problem(module);
    if (problem) {
        entries_put(annotations->out, number_in_file(annotations, address));
        entries_put_text(annotations->out, problem);
        entries_close(annotations->out, ENTRY_MODULE_PROBLEM);
        *has_problem = true;
    }
}

static void put_site(struct annotations *annotations, code_address address) {
    static const struct symbol unnamed;
    struct entries *out = annotations->out;
    struct symbol_list calls = symbols_find(address);
    calls = calls.count ? calls : (struct symbol_list){&unnamed, 1};
    if (id_map_get(&annotations->sites, address) == calls.items) {
        return;
    }
    out->bytes.failed |= !id_map_put(&annotations->sites, address, (void *)calls.items);
    bool lacks_line = false;
    annotations_put_address(annotations, address);
    for (size_t i = 0; i < calls.count; i++) {
        struct call_site site = {address, calls.items[i]};
        bool is_runtime = call_site_is_runtime(&site);
        entries_put(out, (is_runtime ? SITE_IS_RUNTIME : 0) |
                             (i + 1 < calls.count ? SITE_IS_INLINED : 0));
        entries_put(out, site.symbol.line);
        entries_put_text(out, site.symbol.function ? call_site_name(&site).text : "");
        put_short_text(out, site.symbol.file);
        put_short_text(out, site.symbol.source);
        lacks_line |= !site.symbol.line && !is_runtime;
    }
    entries_close(out, ENTRY_SITE);
    if (lacks_line) {
        put_problem(annotations, address);
    }
}

void annotations_put_sites(struct annotations *annotations, struct stack stack) {
    for (size_t i = 0; i < stack.count; i++) {
        put_site(annotations, stack.frames[i]);
    }
}

/* An explanation's stack may start in the middle of its first address's inlined calls. */
static void put_calls(struct annotations *annotations, const struct call_stack *stack) {
    size_t call = 0;
    for (size_t i = 0; i < stack->count; i++) {
        const struct call_site *site = &stack->sites[i];
        struct symbol_list calls = symbols_find(site->address);
        while (call + 1 < calls.count && calls.items[call].function != site->symbol.function) {
            call++;
        }
        annotations_put_address(annotations, site->address);
        entries_put(annotations->out, call);
        call = call + 1 < calls.count ? call + 1 : 0;
    }
}

void annotations_put_explanation(struct annotations *annotations, size_t frame, bool is_stutter,
                                 const struct hitch_explanation *explanation) {
    static const struct hitch_explanation none;
    struct entries *out = annotations->out;
    explanation = explanation ? explanation : &none;
    const struct call_stack *stack = &explanation->stack;
    for (size_t i = 0; i < stack->count; i++) {
        put_site(annotations, stack->sites[i].address);
    }
    const struct call_site *site = call_stack_main_site(stack);
    entries_put(out, annotations->recording->frames.items[frame].number);
    entries_put(out, is_stutter);
    entries_put_text(out, explanation->sentence);
    entries_put_text(out, site ? call_site_name(site).text : "");
    put_calls(annotations, stack);
    entries_close(out, ENTRY_EXPLANATION);
}

void annotations_finish(struct annotations *annotations) {
    id_map_finish(&annotations->sites, NULL);
}
