#include "inject/control/address.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".sock"

struct folder {
    char path[sizeof(struct sockaddr_un){0}.sun_path - sizeof "/4194304" SUFFIX "~"];
};

static bool try_folder(struct folder *folder, const char *start, const char *end) {
    return strlen(start) + strlen(end) < sizeof folder->path &&
           file_make_private_folder(
               text_format(folder->path, sizeof folder->path, "%s%s", start, end));
}

/* /tmp comes first, since a service and an ssh login seldom agree on XDG_RUNTIME_DIR. */
static bool find_folder(struct folder *folder, struct error *error) {
    const char *chosen = getenv("VHUD_SOCKET_DIR");
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    char user[16];
    text_format(user, sizeof user, "%u", geteuid());
    if (chosen && *chosen) {
        return try_folder(folder, chosen, "/vhud") ||
               FAIL(error, "cannot make a private folder in VHUD_SOCKET_DIR, of up to %zu bytes",
                    sizeof folder->path - sizeof "/vhud");
    }
    return try_folder(folder, "/tmp/vhud-", user) ||
           (runtime && *runtime && try_folder(folder, runtime, "/vhud")) ||
           FAIL(error, "cannot make the private folder /tmp/vhud-%s; set VHUD_SOCKET_DIR", user);
}

bool address_of(pid_t pid, struct sockaddr_un *address, struct error *error) {
    struct folder folder;
    *address = (struct sockaddr_un){AF_UNIX};
    return find_folder(&folder, error) && text_format(address->sun_path, sizeof address->sun_path,
                                                      "%s/%d" SUFFIX, folder.path, pid);
}

int address_connect(pid_t pid) {
    struct sockaddr_un address;
    errno = ENOENT;
    int fd = address_of(pid, &address, &(struct error){0})
                 ? socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)
                 : -1;
    if (fd < 0 || connect(fd, (const struct sockaddr *)&address, sizeof address) == 0) {
        return fd;
    }
    int failure = errno;
    struct stat status;
    close(fd);
    if (failure == ECONNREFUSED && lstat(address.sun_path, &status) == 0 &&
        S_ISSOCK(status.st_mode)) {
        unlink(address.sun_path);
    }
    errno = failure;
    return -1;
}

static void add_if_listening(pid_list *pids, pid_t pid) {
    int fd = address_connect(pid);
    pid_t *slot = fd >= 0 || errno == EAGAIN ? ARRAY_PUSH(pids) : NULL;
    if (fd >= 0) {
        close(fd);
    }
    for (; slot && slot > pids->items && slot[-1] > pid; slot--) {
        *slot = slot[-1];
    }
    if (slot) {
        *slot = pid;
    }
}

void address_list(pid_list *pids) {
    struct folder folder;
    DIR *listing = find_folder(&folder, &(struct error){0}) ? opendir(folder.path) : NULL;
    if (!listing) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char *end;
        long pid = strtol(entry->d_name, &end, 10);
        if (pid > 0 && strcmp(end, SUFFIX) == 0) {
            add_if_listening(pids, (pid_t)pid);
        }
    }
    closedir(listing);
}

struct program_name address_name_program(pid_t pid) {
    char link[32];
    char path[PATH_MAX] = "";
    struct program_name name;
    text_format(link, sizeof link, "/proc/%d/exe", pid);
    bool is_known = readlink(link, path, sizeof path - 1) > 0;
    text_format(name.text, sizeof name.text, "%s", is_known ? file_name_part(path) : "n/a");
    return name;
}

pid_t address_find_peer(int fd) {
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid()
               ? peer.pid
               : -1;
}
