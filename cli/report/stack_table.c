#include "cli/report/stack_table.h"

#include "cli/report/packing.h"

#include <stdlib.h>
#include <string.h>

enum site_flag {
    SITE_IS_RUNTIME = 1,
    SITE_IS_INLINED = 2,
};

/* The caller adds a new item's bytes. */
static size_t number_of(struct numbered_items *items, const void *item, size_t size, bool *is_new) {
    size_t *number =
        id_map_get_or_add(&items->numbers, id_hash(0, item, size), sizeof *number, is_new);
    if (!number) {
        items->bytes.failed = true;
        *is_new = false;
        return 0;
    }
    *number = *is_new ? items->numbers.count : *number;
    return *number;
}

static size_t add_record(struct numbered_items *items, const size_t *fields, size_t count) {
    bool is_new;
    size_t number = number_of(items, fields, count * sizeof *fields, &is_new);
    for (size_t i = 0; is_new && i < count; i++) {
        bytes_put_number(&items->bytes, fields[i]);
    }
    return number;
}

size_t stack_table_add_text(struct stack_table *table, const char *text) {
    const size_t max_length = 1024;
    size_t length = text ? strnlen(text, max_length) : 0;
    bool is_new = false;
    size_t number = length ? number_of(&table->texts, text, length, &is_new) : 0;
    if (is_new) {
        text_append_bytes(&table->texts.bytes, text, length);
        text_append_bytes(&table->texts.bytes, "", 1);
    }
    return number;
}

static bool is_inlined(const struct call_site *site) {
    struct symbol_list list = symbols_find(site->address);
    return list.count > 1 && list.items[list.count - 1].function != site->symbol.function;
}

static size_t add_site(struct stack_table *table, const struct call_site *site) {
    const struct symbol *symbol = &site->symbol;
    bool is_runtime = call_site_is_runtime(site);
    const char *problem =
        symbol->line || is_runtime ? NULL : symbols_problem(code_address_module(site->address));
    struct call_site_text name = call_site_name(site);
    const char *texts[] = {name.text, call_site_module(site), symbol->file, symbol->source,
                           problem};
    size_t fields[2 + COUNT_OF(texts)] = {
        symbol->line,
        (is_runtime ? SITE_IS_RUNTIME : 0) | (is_inlined(site) ? SITE_IS_INLINED : 0),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        fields[2 + i] = stack_table_add_text(table, texts[i]);
    }
    return add_record(&table->sites, fields, COUNT_OF(fields));
}

static size_t add_below(struct stack_table *table, size_t node, const struct call_stack *stack) {
    for (size_t i = stack->count; i-- > 0;) {
        const struct call_site *site = &stack->sites[i];
        const char *function = site->symbol.function ? site->symbol.function : "";
        /* What starts the program says nothing about it. */
        if (text_starts_with(function, "__libc_start_")) {
            node = 0;
            continue;
        }
        size_t fields[] = {strcmp(function, "main") == 0 ? 0 : node, add_site(table, site)};
        node = add_record(&table->nodes, fields, COUNT_OF(fields));
    }
    return node;
}

size_t stack_table_add_resolved(struct stack_table *table, const struct call_stack *stack) {
    return add_below(table, 0, stack);
}

size_t stack_table_add(struct stack_table *table, struct stack stack) {
    size_t node = 0;
    for (size_t i = stack.count; i-- > 0;) {
        uint64_t step[] = {node, stack.frames[i]};
        bool is_new;
        size_t *next =
            id_map_get_or_add(&table->steps, id_hash(0, step, sizeof step), sizeof *next, &is_new);
        if (!next) {
            table->nodes.bytes.failed = true;
            return 0;
        }
        if (is_new) {
            struct call_stack resolved;
            call_stack_resolve(&resolved, &(struct stack){&stack.frames[i], 1});
            *next = add_below(table, node, &resolved);
        }
        node = *next;
    }
    return node;
}

void stack_table_finish(struct stack_table *table, struct json *json, const char *key) {
    struct text *texts = &table->texts.bytes;
    json->text.failed |= texts->failed;
    json_begin_object(json, key);
    json_begin_array(json, "texts");
    json_string(json, NULL, "");
    for (size_t at = 0; at < texts->length; at += strlen(texts->data + at) + 1) {
        json_string(json, NULL, texts->data + at);
    }
    json_end_array(json);
    pack_bytes(json, "sites", &table->sites.bytes);
    pack_bytes(json, "nodes", &table->nodes.bytes);
    json_end_object(json);
    text_finish(texts);
    id_map_finish(&table->texts.numbers, free);
    id_map_finish(&table->sites.numbers, free);
    id_map_finish(&table->nodes.numbers, free);
    id_map_finish(&table->steps, free);
}
