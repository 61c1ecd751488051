#include "symbolizer/demangle.h"

#include "base/array.h"
#include "symbolizer/memory.h"

/* libiberty would declare it again, differently. */
#define HAVE_DECL_BASENAME 1
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

/* Not at every dot, since Go's and Rust's names have dots of their own. */
static void cut_suffixes(char *symbol) {
    static const char *const suffixes[] = {
        ".isra.", ".constprop.", ".part.",  ".lto_priv.",    ".llvm.", ".__uniq.",
        ".cold.", "._omp_fn.",   ".clone.", ".specialized.", "@",
    };
    static const char *const endings[] = {".cold", ".localalias"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *found = strstr(symbol, suffixes[i]);
        if (found && found > symbol) {
            *found = '\0';
        }
    }
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        char *last = strrchr(symbol, '.');
        if (last && last > symbol && strcmp(last, endings[i]) == 0) {
            *last = '\0';
        }
    }
}

static void add_without_abi_tags(const char *demangled, struct text *name) {
    for (const char *tag; (tag = strstr(demangled, "[abi:")) && strchr(tag, ']');) {
        text_append_bytes(name, demangled, (size_t)(tag - demangled));
        demangled = strchr(tag, ']') + 1;
    }
    text_append_bytes(name, demangled, strlen(demangled));
}

bool demangle(const char *symbol, struct text *name) {
    char *bare = or_exit(strdup(symbol));
    cut_suffixes(bare);
    char *demangled = cplus_demangle(bare, DMGL_AUTO | DMGL_ANSI);
    bool was_mangled = demangled != NULL;
    add_without_abi_tags(was_mangled ? demangled : bare, name);
    free(demangled);
    free(bare);
    return was_mangled;
}
