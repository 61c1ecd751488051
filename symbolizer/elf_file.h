/* A program, a library or a debug file, of any processor. */
#pragma once

#include "base/bytes.h"
#include "stacks/module_id.h"
#include "symbolizer/regular_file.h"

#include <elfutils/libdwfl.h>

struct elf_file {
    struct regular_file file;
    Elf *elf; /* NULL on a failure, with errno ENOENT if nothing is there */
};

struct elf_file elf_file_open(const char *root, const char *path);

/* The client's own program, which can be read even after a rebuild has replaced its file. */
struct elf_file elf_file_of_client(void);

struct elf_file elf_file_from_memory(struct cursor image);
void elf_file_close(struct elf_file *file);

/* Whether it has a module's id: its build ID, or else the CRC of its code. */
bool elf_file_has_id(const struct elf_file *file, const char *id);

/* Closes a file that does not have it. Returns whether the file is open. */
bool elf_file_keep_if_id(struct elf_file *file, const char *id);

/* The first section of that name, if it has contents. */
Elf_Scn *elf_find_section(Elf *elf, const char *name);

/* The file's bytes from a loaded address to the end of its segment. Empty for none. */
struct cursor elf_bytes_at(Elf *elf, uint64_t address);

/* A session of libdwfl that opens no file by itself, and so asks no server. */
Dwfl *elf_begin_session(void);
Dwfl_Module *elf_file_report(const struct elf_file *file, Dwfl *session, uint64_t bias);
