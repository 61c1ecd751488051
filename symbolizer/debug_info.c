#include "symbolizer/debug_info.h"

#include "base/id_map.h"
#include "base/number.h"
#include "symbolizer/demangle.h"
#include "symbolizer/memory.h"
#include "symbolizer/ranges.h"

#include <dwarf.h>
#include <limits.h>
#include <sys/stat.h>

enum {
    MAX_NESTING = 512,
    MAX_QUALIFIERS = 16,
    MAX_REFERENCES = 8,
};

#define NO_PARENT SIZE_MAX

/* A namespace, a type, a function or an inlined call. */
struct scope {
    Dwarf_Die die;
    size_t parent;
    size_t end; /* those up to here are inside it */
};

/* libdw's own look-ups walk a whole unit each time. */
struct unit {
    ARRAY(struct scope) scopes; /* in the order of the file */
    struct ranges functions;
    uint64_t discarded_end;
};

struct debug_info {
    const char *folder;
    struct ranges code;
    ARRAY(Dwarf_Die) unit_dies;
    struct ranges unit_ranges; /* not from .debug_aranges, which clang leaves out */
    struct id_map units;
};

/*
 * The linker leaves the description of a function that it discards, at or near address 0, where a
 * long one overlaps real code. Returns the end of such ranges.
 */
static uint64_t add_ranges(struct debug_info *info, Dwarf_Die *die, struct ranges *ranges,
                           size_t item) {
    uint64_t discarded_end = 0;
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        if (start > 1 && ranges_find(&info->code, start)) {
            ranges_add(ranges, (struct range){start, end, item});
        } else if (start < end && start < INT32_MAX) {
            discarded_end = MAX_OF(discarded_end, end);
        }
    }
    return discarded_end;
}

struct debug_info *debug_info_open(Dwarf *dwarf, const char *folder) {
    struct debug_info *info = or_exit(calloc(1, sizeof *info));
    info->folder = folder;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(dwarf_getelf(dwarf), section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR)) {
            ranges_add(&info->code,
                       (struct range){header.sh_addr, header.sh_addr + header.sh_size});
        }
    }
    Dwarf_Die die;
    for (Dwarf_CU *cu = NULL; dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &die, NULL) == 0;) {
        add_ranges(info, &die, &info->unit_ranges, info->unit_dies.count);
        *APPEND(&info->unit_dies) = die;
    }
    return info;
}

static bool is_scope(int tag) {
    return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
           tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
           tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type || tag == DW_TAG_module;
}

static void add_scopes(struct debug_info *info, struct unit *unit, Dwarf_Die *holder, size_t parent,
                       int depth) {
    Dwarf_Die die;
    int status = depth < MAX_NESTING ? dwarf_child(holder, &die) : 1;
    for (; status == 0; status = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        size_t index = unit->scopes.count;
        if (tag == DW_TAG_subprogram) {
            uint64_t discarded_end = add_ranges(info, &die, &unit->functions, index);
            unit->discarded_end = MAX_OF(unit->discarded_end, discarded_end);
        }
        if (is_scope(tag)) {
            *APPEND(&unit->scopes) = (struct scope){die, parent};
            add_scopes(info, unit, &die, index, depth + 1);
            unit->scopes.items[index].end = unit->scopes.count;
        } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
                   tag == DW_TAG_catch_block) {
            add_scopes(info, unit, &die, parent, depth + 1);
        }
    }
}

static struct unit *unit_of(struct debug_info *info, Dwarf_Die *die) {
    bool is_new;
    struct unit *unit =
        or_exit(id_map_get_or_add(&info->units, (uintptr_t)die->cu, sizeof *unit, &is_new));
    Dwarf_Die top;
    if (is_new && dwarf_diecu(die, &top, NULL, NULL)) {
        add_scopes(info, unit, &top, NO_PARENT, 0);
    }
    return unit;
}

static const char *text_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name, Dwarf_Word otherwise) {
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : otherwise;
}

static Dwarf_Die find_declaration(Dwarf_Die die) {
    Dwarf_Attribute reference;
    for (int i = 0; i < MAX_REFERENCES && (dwarf_attr(&die, DW_AT_abstract_origin, &reference) ||
                                           dwarf_attr(&die, DW_AT_specification, &reference) ||
                                           dwarf_attr(&die, DW_AT_signature, &reference));
         i++) {
        Dwarf_Die target;
        die = dwarf_formref_die(&reference, &target) ? target : die;
    }
    return die;
}

static int compare_scopes(const void *first, const void *second) {
    const char *a = ((const struct scope *)first)->die.addr;
    const char *b = ((const struct scope *)second)->die.addr;
    return (a > b) - (a < b);
}

static Dwarf_Die *find_parent(struct debug_info *info, Dwarf_Die *die) {
    struct unit *unit = unit_of(info, die);
    struct scope *all = unit->scopes.items;
    struct scope key = {*die};
    struct scope *scope =
        all ? bsearch(&key, all, unit->scopes.count, sizeof *all, compare_scopes) : NULL;
    return scope && scope->parent != NO_PARENT ? &all[scope->parent].die : NULL;
}

static bool add_demangled(Dwarf_Die *die, struct text *name) {
    const char *symbol = text_of(die, DW_AT_linkage_name);
    symbol = symbol ? symbol : text_of(die, DW_AT_MIPS_linkage_name);
    size_t length = name->length;
    if (symbol && !demangle(symbol, name) && name->data) {
        name->length = length;
        name->data[length] = '\0';
    }
    return name->length > length;
}

/* gcc gives no symbol to a function that is local to its file. */
static void add_qualified(struct debug_info *info, Dwarf_Die *die, bool holds_call_operator,
                          int depth, struct text *name) {
    Dwarf_Die declaration = find_declaration(*die);
    int tag = dwarf_tag(&declaration);
    if (tag == DW_TAG_subprogram && add_demangled(die, name)) {
        return;
    }
    const char *own = dwarf_diename(&declaration);
    Dwarf_Die *parent = depth < MAX_QUALIFIERS ? find_parent(info, &declaration) : NULL;
    if (parent) {
        add_qualified(info, parent, own && text_starts_with(own, "operator()"), depth + 1, name);
        text_append_bytes(name, "::", 2);
    }
    const char *unnamed = tag == DW_TAG_namespace ? "(anonymous namespace)"
                          : holds_call_operator   ? "{lambda}"
                                                  : "{unnamed}";
    text_append(name, "%s", own ? own : unnamed);
}

static void name_call(struct debug_info *info, Dwarf_Die *die, struct call *call) {
    text_clear(&call->function);
    call->is_demangled = die && add_demangled(die, &call->function);
    if (die && !call->is_demangled && dwarf_diename(die)) {
        add_qualified(info, die, false, 0, &call->function);
    }
}

static void place_call(struct call *call, const char *folder, const char *file, Dwarf_Word line,
                       Dwarf_Word column) {
    bool is_known = file && line > 0 && line <= INT_MAX;
    text_clear(&call->file);
    call->line = is_known ? (unsigned)line : 0;
    call->column = (unsigned)MIN_OF(column, INT_MAX);
    if (!is_known) {
        return;
    }
    /* libdw has joined those files that lie in the folder itself. */
    if (*file != '/' && folder && *folder && !text_starts_with(file, folder)) {
        text_append(&call->file, "%s/", folder);
    }
    text_append(&call->file, "%s", file);
}

static void place_at_address(struct call *call, Dwarf_Die *unit_die, Dwarf_Line *row) {
    int line = 0;
    int column = 0;
    dwarf_lineno(row, &line);
    dwarf_linecol(row, &column);
    place_call(call, text_of(unit_die, DW_AT_comp_dir), dwarf_linesrc(row, NULL, NULL),
               (Dwarf_Word)line, (Dwarf_Word)column);
}

static void place_at_inlined_call(struct call *call, Dwarf_Die *unit_die, Dwarf_Die *inlined) {
    Dwarf_Files *files;
    const char *file = NULL;
    if (dwarf_getsrcfiles(unit_die, &files, NULL) == 0) {
        file = dwarf_filesrc(files, number_of(inlined, DW_AT_call_file, INT_MAX), NULL, NULL);
    }
    place_call(call, text_of(unit_die, DW_AT_comp_dir), file,
               number_of(inlined, DW_AT_call_line, 0), number_of(inlined, DW_AT_call_column, 0));
}

static bool is_special_file(const char *first, const char *second, const char *third) {
    char path[PATH_MAX];
    struct stat status;
    text_format(path, sizeof path, "%s/%s/%s", first, second, third);
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* With -gsplit-dwarf the functions are in a .dwo file, which libdw opens whatever it is. */
static Dwarf_Die find_functions(const struct debug_info *info, Dwarf_Die *unit_die) {
    const char *name = text_of(unit_die, DW_AT_dwo_name);
    name = name ? name : text_of(unit_die, DW_AT_GNU_dwo_name);
    const char *folder = text_of(unit_die, DW_AT_comp_dir);
    folder = folder ? folder : "";
    Dwarf_Die split = {0};
    if (name && !is_special_file("", "", name) && !is_special_file("", folder, name) &&
        !is_special_file(info->folder, "", name) && !is_special_file(info->folder, folder, name)) {
        dwarf_cu_info(unit_die->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
    }
    return split.addr ? split : *unit_die;
}

static size_t find_innermost(struct unit *unit, size_t function, uint64_t address) {
    struct scope *all = unit->scopes.items;
    size_t found = function;
    for (size_t i = found + 1; i < all[found].end;) {
        bool holds = dwarf_tag(&all[i].die) == DW_TAG_inlined_subroutine &&
                     dwarf_haspc(&all[i].die, address) > 0;
        found = holds ? i : found;
        i = holds ? i + 1 : all[i].end;
    }
    return found;
}

size_t debug_info_find(struct debug_info *info, uint64_t address,
                       struct call calls[MAX_INLINED_CALLS]) {
    const struct range *unit_range = ranges_find(&info->unit_ranges, address);
    if (!unit_range) {
        return 0;
    }
    Dwarf_Die *unit_die = &info->unit_dies.items[unit_range->item];
    Dwarf_Die top = find_functions(info, unit_die);
    struct unit *unit = unit_of(info, &top);
    /* libdw sorts the lines of discarded functions in among the real ones. */
    bool has_own_line = address >= unit->discarded_end;
    place_at_address(calls, unit_die, has_own_line ? dwarf_getsrc_die(unit_die, address) : NULL);
    const struct range *function = ranges_find(&unit->functions, address);
    if (!function) {
        name_call(info, NULL, calls);
        return calls->line ? 1 : 0;
    }
    size_t count = 0;
    for (size_t i = find_innermost(unit, function->item, address); i != function->item;) {
        struct scope *inlined = &unit->scopes.items[i];
        /* Past the limit, the last place goes to the function itself. */
        name_call(info, &inlined->die, &calls[count]);
        count += count + 1 < MAX_INLINED_CALLS;
        place_at_inlined_call(&calls[count], unit_die, &inlined->die);
        i = inlined->parent;
    }
    name_call(info, &unit->scopes.items[function->item].die, &calls[count]);
    return count + 1;
}
