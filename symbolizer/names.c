#include "symbolizer/names.h"

#include "base/driver_library.h"
#include "base/id_map.h"
#include "base/number.h"
#include "symbolizer/debug_info.h"
#include "symbolizer/demangle.h"
#include "symbolizer/download.h"
#include "symbolizer/memory.h"
#include "symbolizer/module_files.h"
#include "symbolizer/sources.h"
#include "symbolizer/symbol_table.h"

struct known_module {
    struct module_files files;
    struct download *download; /* the latest */
    bool is_downloading;
    size_t files_in_table;
    struct symbol_table table;
    struct debug_info *info;
};

static struct known_module *find_module(struct cursor *request) {
    static struct id_map modules;
    struct cursor words = *request;
    for (int i = 0; i < 3; i++) {
        cursor_text(request);
    }
    bool is_new;
    uint64_t key = id_hash(0, words.at, (size_t)(request->at - words.at));
    struct known_module *module =
        or_exit(id_map_get_or_add(&modules, key, sizeof *module, &is_new));
    if (is_new) {
        module->files.sysroot = copy_text(&words);
        module->files.path = copy_text(&words);
        module->files.id = copy_text(&words);
        module_files_find(&module->files);
    }
    return module;
}

/* A driver's debug files are huge, and its frames are not shown. */
static void follow_download(struct known_module *module) {
    struct module_files *files = &module->files;
    if (module->is_downloading && module->download->is_done) {
        module->is_downloading = false;
        if (module->download->path) {
            module_files_add_download(files, module->download->path);
        }
    }
    bool was_tried = module->download && strcmp(module->download->build_id, files->lacking_id) == 0;
    if (*files->lacking_id && !was_tried && !is_driver_library(files->path)) {
        module->download = download_start(files->lacking_id);
        module->is_downloading = module->download != NULL;
    }
}

static void read_new_files(struct known_module *module) {
    const struct module_files *files = &module->files;
    while (module->files_in_table < files->matches.count) {
        symbol_table_add(&module->table, &files->matches.items[module->files_in_table++]);
    }
    if (files->dwarf && !module->info) {
        module->info = debug_info_open(files->dwarf, files->dwarf_folder);
    }
}

static size_t find_calls(struct known_module *module, uint64_t address, struct call *calls) {
    size_t count = module->info ? debug_info_find(module->info, address, calls) : 0;
    const char *symbol = symbol_table_find(&module->table, address);
    if (symbol && !count) {
        text_clear(&calls->function);
        text_clear(&calls->file);
        calls->line = 0;
        count = 1;
    }
    /* A C++ symbol has the scopes that -g1 leaves out. */
    struct call *outermost = &calls[count ? count - 1 : 0];
    if (symbol && (!outermost->function.length ||
                   (!outermost->is_demangled && text_starts_with(symbol, "_Z")))) {
        text_clear(&outermost->function);
        demangle(symbol, &outermost->function);
    }
    return count;
}

static void put_name(struct text *answer, const struct text *name) {
    const char *bytes = text_string(name);
    size_t length = MIN_OF(name->length, MAX_NAME_BYTES);
    bytes_put_number(answer, length);
    text_append_bytes(answer, bytes, length);
}

static void put_call(struct text *answer, const struct module_files *files,
                     const struct call *call) {
    char source[SOURCE_LINE_SIZE];
    char file[PATH_MAX];
    sources_read_line(files->sysroot, call, files->built_ns, source);
    sources_tidy_path(text_format(file, sizeof file, "%s", text_string(&call->file)));
    put_name(answer, &call->function);
    bytes_put_text(answer, file);
    bytes_put_number(answer, call->line);
    bytes_put_text(answer, source);
}

void names_serve(struct cursor *request, struct text *answer) {
    static struct call calls[MAX_INLINED_CALLS];
    struct known_module *module = find_module(request);
    follow_download(module);
    read_new_files(module);
    bytes_put_number(answer, module->is_downloading ? NAMES_DOWNLOADING : module->files.status);
    bytes_put_text(answer, module->files.blamed);
    while (cursor_left(request)) {
        size_t count = find_calls(module, cursor_number(request), calls);
        bytes_put_number(answer, count);
        for (size_t i = 0; i < count; i++) {
            put_call(answer, &module->files, &calls[i]);
        }
    }
}
