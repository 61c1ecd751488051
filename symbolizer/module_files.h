/* Finding the files of a module. Only those of the very build that ran are taken. */
#pragma once

#include "base/array.h"
#include "stacks/protocol.h"
#include "symbolizer/elf_file.h"

#include <limits.h>

struct module_files {
    const char *sysroot; /* "" for none */
    const char *path;
    const char *id;

    ARRAY(struct elf_file) matches;
    Dwarf *dwarf; /* NULL if no match has any that is whole */
    char dwarf_folder[PATH_MAX];
    char lacking_id[MODULE_ID_SIZE]; /* of the debug file that would make it whole */
    int64_t built_ns;                /* the oldest match's time; INT64_MAX if that is unknown */
    enum names_status status;
    char blamed[PATH_MAX]; /* the file that the status is about */
};

/* Given the first three members, fills in the others from the files on this machine. */
void module_files_find(struct module_files *files);

/* Adds a debug file that was downloaded for `lacking_id`. */
void module_files_add_download(struct module_files *files, const char *path);
