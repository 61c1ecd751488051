#include "symbolizer/elf_file.h"

#include "base/file.h"
#include "symbolizer/memory.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/socket.h>

static struct elf_file begin(struct regular_file regular) {
    struct elf_file file = {regular};
    if (regular.fd < 0) {
        return file;
    }
    file.elf = elf_begin(regular.fd, ELF_C_READ_MMAP, NULL);
    if (elf_kind(file.elf) != ELF_K_ELF) {
        elf_file_close(&file);
        errno = ENOEXEC;
    }
    return file;
}

struct elf_file elf_file_open(const char *root, const char *path) {
    return begin(regular_file_open(root, path));
}

struct elf_file elf_file_of_client(void) {
    struct ucred client = {0};
    char path[32];
    getsockopt(STDIN_FILENO, SOL_SOCKET, SO_PEERCRED, &client, &(socklen_t){sizeof client});
    return elf_file_open("", text_format(path, sizeof path, "/proc/%d/exe", client.pid));
}

struct elf_file elf_file_from_memory(struct cursor image) {
    int fd = memfd_create("image", MFD_CLOEXEC);
    file_write_all(fd, image.at, cursor_left(&image));
    return begin((struct regular_file){fd, cursor_left(&image)});
}

void elf_file_close(struct elf_file *file) {
    elf_end(file->elf);
    if (file->file.fd >= 0) {
        close(file->file.fd);
    }
    *file = (struct elf_file){{-1}};
}

static struct cursor segment_bytes(Elf *elf, const GElf_Phdr *segment) {
    size_t size = 0;
    const char *start = elf_rawfile(elf, &size);
    start = start ? start : "";
    struct cursor file = {start, start + size};
    cursor_take(&file, segment->p_offset);
    return cursor_take(&file, segment->p_type == PT_LOAD ? segment->p_filesz : 0);
}

static uint32_t find_code_crc(Elf *elf) {
    uint32_t crc = 0;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        struct cursor code = segment_bytes(elf, &segment);
        module_id_add_segment(&crc, segment.p_type, segment.p_flags, code.at, cursor_left(&code));
    }
    return crc;
}

bool elf_file_has_id(const struct elf_file *file, const char *id) {
    char found[MODULE_ID_SIZE];
    if (text_starts_with(id, MODULE_CRC_PREFIX)) {
        module_id_format_crc(find_code_crc(file->elf), found);
    } else {
        const void *bytes = NULL;
        ssize_t size = dwelf_elf_gnu_build_id(file->elf, &bytes);
        module_id_format_build_id(bytes, size > 0 ? (size_t)size : 0, found);
    }
    return *id && strcmp(found, id) == 0;
}

bool elf_file_keep_if_id(struct elf_file *file, const char *id) {
    if (file->elf && !elf_file_has_id(file, id)) {
        elf_file_close(file);
    }
    return file->elf != NULL;
}

Elf_Scn *elf_find_section(Elf *elf, const char *name) {
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0) {
        return NULL;
    }
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *found =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (found && strcmp(found, name) == 0) {
            return header.sh_type != SHT_NOBITS && header.sh_size ? section : NULL;
        }
    }
    return NULL;
}

struct cursor elf_bytes_at(Elf *elf, uint64_t address) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        struct cursor bytes = segment_bytes(elf, &segment);
        if (address - segment.p_vaddr < cursor_left(&bytes)) {
            bytes.at += address - segment.p_vaddr;
            return bytes;
        }
    }
    const char *nothing = "";
    return (struct cursor){nothing, nothing};
}

static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *path, const char *link, GElf_Word crc, char **found) {
    (void)module;
    (void)data;
    (void)name;
    (void)base;
    (void)path;
    (void)link;
    (void)crc;
    (void)found;
    return -1;
}

Dwfl *elf_begin_session(void) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debug_file};
    return or_exit(dwfl_begin(&callbacks));
}

Dwfl_Module *elf_file_report(const struct elf_file *file, Dwfl *session, uint64_t bias) {
    int fd = file->elf ? dup(file->file.fd) : -1;
    if (fd < 0) {
        return NULL;
    }
    dwfl_report_begin_add(session);
    Dwfl_Module *module = dwfl_report_elf(session, "module", "module", fd, bias, true);
    dwfl_report_end(session, NULL, NULL);
    if (!module) {
        close(fd);
    }
    return module;
}
