/*
 * The stacks of a report, as one tree in which each call site and each text is stored once.
 * page/stacks.js unpacks it.
 */
#pragma once

#include "base/id_map.h"
#include "stacks/call_stack.h"

/* Items that are numbered from 1, in the order in which they were first seen. */
struct numbered_items {
    struct id_map numbers; /* by the item's hash */
    struct text bytes;
};

/* A zeroed one is empty. */
struct stack_table {
    struct numbered_items texts;
    struct numbered_items sites;
    struct numbered_items nodes; /* a site, and the node of its caller */
    struct id_map steps;         /* the node that an address leads to from another node */
};

/* Each gives a number, which is 0 for an empty stack or text. A stack's names must have arrived. */
size_t stack_table_add(struct stack_table *table, struct stack stack);
size_t stack_table_add_resolved(struct stack_table *table, const struct call_stack *stack);
size_t stack_table_add_text(struct stack_table *table, const char *text);

/* Writes it as an object, and frees it. */
void stack_table_finish(struct stack_table *table, struct json *json, const char *key);
