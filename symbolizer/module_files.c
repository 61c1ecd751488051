#include "symbolizer/module_files.h"

#include "base/file.h"
#include "base/number.h"
#include "stacks/modules.h"
#include "stacks/vdso.h"
#include "symbolizer/memory.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <stdarg.h>

#define DEBUG_FOLDER "/usr/lib/debug"

/* What tells the right file: a module's id, or else the CRC of the whole that a debug link has. */
struct search {
    struct module_files *files;
    const char *id;
    const uint32_t *crc;
    void (*take)(struct module_files *files, struct elf_file file);
    bool is_for_binary;
};

static bool is_build_id(const char *id) {
    return strlen(id) > 2 && id[strspn(id, "0123456789abcdef")] == '\0';
}

static bool is_right(const struct search *search, const struct elf_file *file) {
    if (!search->crc) {
        return elf_file_has_id(file, search->id);
    }
    size_t size = 0;
    const char *bytes = elf_rawfile(file->elf, &size);
    return bytes && bytes_crc32(bytes, size) == *search->crc;
}

static void blame(struct module_files *files, enum names_status status, const char *root,
                  const char *path) {
    if (status < files->status) {
        files->status = status;
        text_format(files->blamed, sizeof files->blamed, "%s%s%s", root,
                    *root && *path != '/' ? "/" : "", path);
    }
}

static void try_in(const struct search *search, const char *root, const char *path) {
    if (search->files->dwarf) {
        return;
    }
    struct elf_file file = elf_file_open(root, path);
    enum names_status status = errno == ENOENT ? NAMES_MISSING : NAMES_UNREADABLE;
    if (file.elf && is_right(search, &file)) {
        status = NAMES_WITHOUT_LINES;
        search->take(search->files, file);
    } else if (file.elf) {
        status = NAMES_MISMATCHED;
        elf_file_close(&file);
    }
    if (search->is_for_binary) {
        blame(search->files, status, root, path);
    }
}

/* A link of the user's may lead out of the sysroot, since the id is checked. */
static void try_in_sysroot(const struct search *search, const char *path) {
    const char *sysroot = search->files->sysroot;
    if (*sysroot) {
        char joined[2 * PATH_MAX];
        size_t count = search->files->matches.count;
        try_in(search, sysroot, path);
        if (search->files->matches.count == count) {
            struct search quiet = *search;
            quiet.is_for_binary = false;
            try_in(&quiet, "", text_format(joined, sizeof joined, "%s/%s", sysroot, path));
        }
    }
}

PRINTF_LIKE(2) static void try_path(const struct search *search, const char *format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(path, sizeof path, format, arguments);
    va_end(arguments);
    try_in_sysroot(search, path);
    try_in(search, "", path);
}

static void try_build_id(const struct search *search) {
    if (is_build_id(search->id)) {
        try_path(search, DEBUG_FOLDER "/.build-id/%.2s/%s.debug", search->id, search->id + 2);
    }
}

static void try_debug_name(const struct search *search, const char *name) {
    const char *path = search->files->path;
    int length = (int)(file_name_part(path) - path);
    try_path(search, "%.*s%s", length, path, name);
    try_path(search, "%.*s.debug/%s", length, path, name);
    try_path(search, DEBUG_FOLDER "/%.*s%s", length, path, name);
    try_in_sysroot(search, name);
}

static void find_folder(const struct elf_file *file, char folder[PATH_MAX]) {
    char link[32];
    text_format(link, sizeof link, "/proc/self/fd/%d", file->file.fd);
    folder[MAX_OF(readlink(link, folder, PATH_MAX - 1), 0)] = '\0';
    folder[file_name_part(folder) - folder] = '\0';
}

static Dwarf *begin_dwarf(const struct elf_file *file) {
    return dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}

static void take_shared_part(struct module_files *found, struct elf_file file) {
    found->dwarf = begin_dwarf(&file);
}

/* dwz moves what several files share into another. libdw itself would open any file of its name. */
static bool add_shared_part(struct module_files *files, Dwarf *dwarf) {
    const char *name = NULL;
    const void *bytes = NULL;
    ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &bytes);
    if (size <= 0) {
        return size == 0;
    }
    char id[MODULE_ID_SIZE];
    module_id_format_build_id(bytes, (size_t)size, id);
    struct module_files found = {files->sysroot};
    struct search search = {&found, id, NULL, take_shared_part};
    try_build_id(&search);
    try_path(&search, "%s%s", *name == '/' ? "" : files->dwarf_folder, name);
    try_in_sysroot(&search, file_name_part(name));
    ARRAY_FOR_EACH (download, &files->matches) {
        if (!found.dwarf && elf_file_has_id(download, id)) {
            take_shared_part(&found, *download);
        }
    }
    if (found.dwarf) {
        dwarf_setalt(dwarf, found.dwarf);
    } else {
        memcpy(files->lacking_id, id, sizeof id);
    }
    return found.dwarf != NULL;
}

static void read_dwarf(struct module_files *files, const struct elf_file *file) {
    bool has_any =
        elf_find_section(file->elf, ".debug_info") || elf_find_section(file->elf, ".zdebug_info");
    Dwarf *dwarf = has_any ? begin_dwarf(file) : NULL;
    find_folder(file, files->dwarf_folder);
    if (dwarf && add_shared_part(files, dwarf)) {
        files->dwarf = dwarf;
        files->status = NAMES_WITH_LINES;
        *files->lacking_id = '\0';
    } else {
        dwarf_end(dwarf);
    }
}

static void take_match(struct module_files *files, struct elf_file file) {
    *APPEND(&files->matches) = file;
    files->built_ns = MIN_OF(files->built_ns, file.file.modified_ns);
    blame(files, NAMES_WITHOUT_LINES, "", files->path);
    read_dwarf(files, &file);
}

static void take_if_right(struct module_files *files, struct elf_file file) {
    if (elf_file_keep_if_id(&file, files->id)) {
        take_match(files, file);
    }
}

void module_files_find(struct module_files *files) {
    files->built_ns = INT64_MAX;
    files->status = NAMES_MISSING;
    text_format(files->blamed, sizeof files->blamed, "%s", files->path);
    if (is_build_id(files->id)) {
        text_format(files->lacking_id, sizeof files->lacking_id, "%s", files->id);
    }
    const char *name = file_name_part(files->path);
    struct search search = {files, files->id, NULL, take_match, true};
    if (name == files->path) {
        take_if_right(files, elf_file_from_memory(vdso_image()));
    } else {
        try_in_sysroot(&search, name);
    }
    try_path(&search, "%s", files->path);
    if (!files->matches.count) {
        take_if_right(files, elf_file_of_client());
    }

    search.is_for_binary = false;
    try_build_id(&search);
    uint32_t crc = 0;
    const char *link =
        files->matches.count ? dwelf_elf_gnu_debuglink(files->matches.items->elf, &crc) : NULL;
    char usual_name[PATH_MAX];
    search.crc = link && !is_build_id(files->id) ? &crc : NULL;
    try_debug_name(&search,
                   link ? link : text_format(usual_name, sizeof usual_name, "%s.debug", name));
}

/* Its time is that of the download, so it says nothing of the sources. */
void module_files_add_download(struct module_files *files, const char *path) {
    struct elf_file file = elf_file_open("", path);
    if (!elf_file_keep_if_id(&file, files->lacking_id)) {
        return;
    }
    file.file.modified_ns = INT64_MAX;
    if (strcmp(files->lacking_id, files->id) == 0) {
        take_match(files, file);
        return;
    }
    *APPEND(&files->matches) = file;
    for (size_t i = 0; !files->dwarf && i + 1 < files->matches.count; i++) {
        read_dwarf(files, &files->matches.items[i]);
    }
}
