#include "symbolizer/symbol_table.h"

#include "base/number.h"
#include "symbolizer/memory.h"

/* Among the aliases of one function: "read" rather than "__read", and an exported one. */
static unsigned rank_of(const char *name, const GElf_Sym *symbol) {
    const size_t max_underscores = 4;
    size_t plainness = max_underscores - MIN_OF(strspn(name, "_"), max_underscores);
    return 2 * (unsigned)plainness + (GELF_ST_BIND(symbol->st_info) != STB_LOCAL);
}

/* libdwfl also reads the symbols of a file with no sections, and those in .gnu_debugdata. */
void symbol_table_add(struct symbol_table *table, const struct elf_file *file) {
    Dwfl_Module *module = elf_file_report(file, elf_begin_session(), 0);
    int count = module ? dwfl_module_getsymtab(module) : 0;
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);
        if (!name || !*name || symbol.st_shndx == SHN_UNDEF) {
            continue;
        }
        int type = GELF_ST_TYPE(symbol.st_info);
        if (type == STT_FUNC || type == STT_NOTYPE) {
            ranges_add(&table->ranges, (struct range){start, start + symbol.st_size,
                                                      table->names.count, rank_of(name, &symbol)});
            *APPEND(&table->names) = name;
        }
    }
}

const char *symbol_table_find(struct symbol_table *table, uint64_t address) {
    const struct range *range = ranges_find(&table->ranges, address);
    return range ? table->names.items[range->item] : NULL;
}
