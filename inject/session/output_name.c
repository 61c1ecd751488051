#include "inject/session/output_name.h"

#include "base/text.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NUMBER_MARK "{n}"

static const char *file_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static struct output_name splice(const char *path, const char *at, size_t replaced,
                                 const char *prefix, int number) {
    struct output_name name;
    text_format(name.path, sizeof name.path, "%.*s%s%d%s", (int)(at - path), path, prefix, number,
                at + replaced);
    return name;
}

struct output_name output_name_resolve(const char *path, bool is_first_renderer) {
    struct output_name name;
    struct stat status;
    text_format(name.path, sizeof name.path, "%s", path);
    bool is_stream = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    if (!is_first_renderer && !is_stream) {
        const char *dot = strrchr(file_part(path), '.');
        name = splice(path, dot ? dot : path + strlen(path), 0, ".", getpid());
    }
    const char *mark = strstr(file_part(name.path), NUMBER_MARK);
    if (!mark) {
        return name;
    }
    struct output_name numbered;
    int number = 0;
    do {
        numbered = splice(name.path, mark, strlen(NUMBER_MARK), "", ++number);
    } while (lstat(numbered.path, &status) == 0);
    return numbered;
}
