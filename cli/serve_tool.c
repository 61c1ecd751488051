/* serve, which becomes the program vhud-serve. */
#include "base/file.h"
#include "cli/launcher/preload.h"
#include "cli/tool.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static bool check(const struct tool_arguments *arguments, struct error *error) {
    if (arguments->remote_path && !arguments->destination) {
        return FAIL(error, "--remote-path needs --ssh DESTINATION");
    }
    uint64_t pid = arguments->pid;
    bool is_absent = pid > INT_MAX || (pid && kill((pid_t)pid, 0) != 0 && errno == ESRCH);
    return arguments->destination || !is_absent ||
           FAIL(error, "there is no process %llu; see vhud list", (unsigned long long)pid);
}

int tool_serve(const struct tool_arguments *arguments, struct error *error) {
    char own[PATH_MAX];
    if (!check(arguments, error) || !preload_find_command(own, error)) {
        return TOOL_BAD_INPUT;
    }
    char server[PATH_MAX + sizeof "vhud-serve"];
    char pid[24];
    char port[24];
    text_format(server, sizeof server, "%.*svhud-serve", (int)(file_name_part(own) - own), own);
    text_format(pid, sizeof pid, "%llu", (unsigned long long)arguments->pid);
    text_format(port, sizeof port, "%llu", (unsigned long long)arguments->port);
    const char *remote = arguments->remote_path ? arguments->remote_path : "vhud";
    execl(server, server, arguments->destination ? remote : own, pid, port, arguments->destination,
          NULL);
    error_format(error,
                 "cannot run '%.400s': %s. Build vhud with libmicrohttpd, or run "
                 "'vhud serve --ssh DESTINATION' on a desktop",
                 server, strerror(errno));
    return TOOL_BAD_INPUT;
}
