/* The functions that a file's symbols name. A zeroed table is empty and ready for use. */
#pragma once

#include "symbolizer/elf_file.h"
#include "symbolizer/ranges.h"

struct symbol_table {
    ARRAY(const char *) names;
    struct ranges ranges;
};

void symbol_table_add(struct symbol_table *table, const struct elf_file *file);

/* Only a symbol that covers the address: in a stripped file the nearest is another function's. */
const char *symbol_table_find(struct symbol_table *table, uint64_t address);
