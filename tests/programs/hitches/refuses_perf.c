/* Runs a command as under a kernel that allows no perf events. */
#include <err.h>
#include <errno.h>
#include <seccomp.h>
#include <unistd.h>

int main(int argc, char **argv) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (argc < 2 ||
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(perf_event_open), 0) != 0 ||
        seccomp_load(filter) != 0) {
        errx(1, "usage: refuses_perf COMMAND..., on a kernel with seccomp");
    }
    execv(argv[1], argv + 1);
    err(1, "%s", argv[1]);
}
