/*
 * In frame TEST_AT it installs a seccomp filter that kills it for any call that it does not make
 * itself. TEST_WAY is libseccomp, prctl, syscall, or probe, which only asks what the kernel has.
 * TEST_THEN=exec runs the program again under a filter that forbids only listen().
 */
#include "tests/programs/support/scene.h"

#include <err.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static const int rendering_calls[] = {
    SCMP_SYS(futex),
    SCMP_SYS(mmap),
    SCMP_SYS(munmap),
    SCMP_SYS(mprotect),
    SCMP_SYS(madvise),
    SCMP_SYS(mremap),
    SCMP_SYS(brk),
    SCMP_SYS(sched_yield),
    SCMP_SYS(ioctl),
    SCMP_SYS(exit_group),
    SCMP_SYS(clock_nanosleep),
    SCMP_SYS(exit),
    SCMP_SYS(getpid),
};

static const int display_calls[] = {
    SCMP_SYS(poll),   SCMP_SYS(recvmsg), SCMP_SYS(recvfrom), SCMP_SYS(sendmsg),
    SCMP_SYS(writev), SCMP_SYS(shmget),  SCMP_SYS(shmat),    SCMP_SYS(shmctl),
};

/* Mesa makes another buffer whenever the compositor is slow to release one. */
static const int wayland_calls[] = {
    SCMP_SYS(memfd_create), SCMP_SYS(ftruncate), SCMP_SYS(fallocate),
    SCMP_SYS(fcntl),        SCMP_SYS(close),
};

static void allow(scmp_filter_ctx filter, const int *calls, size_t count) {
    for (size_t i = 0; i < count; i++) {
        seccomp_rule_add(filter, SCMP_ACT_ALLOW, calls[i], 0);
    }
}

static scmp_filter_ctx build_filter(void) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_KILL_PROCESS);
    allow(filter, rendering_calls, COUNT_OF(rendering_calls));
    if (getenv("DISPLAY") || getenv("WAYLAND_DISPLAY")) {
        allow(filter, display_calls, COUNT_OF(display_calls));
    }
    if (getenv("WAYLAND_DISPLAY")) {
        allow(filter, wayland_calls, COUNT_OF(wayland_calls));
    }
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(write), 1,
                     SCMP_A0(SCMP_CMP_EQ, STDOUT_FILENO));
    return filter;
}

static long install_by_hand(scmp_filter_ctx filter) {
    static struct sock_filter code[BPF_MAXINSNS];
    FILE *file = tmpfile();
    seccomp_export_bpf(filter, fileno(file));
    rewind(file);
    struct sock_fprog program = {fread(code, sizeof *code, COUNT_OF(code), file), code};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return scene_is_told("TEST_WAY", "prctl")
               ? prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program)
               : syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program);
}

static void run_again_under_filter(void) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_KILL_PROCESS, SCMP_SYS(listen), 0);
    setenv("TEST_WAY", "probe", true);
    unsetenv("TEST_THEN");
    if (seccomp_load(filter) == 0) {
        execl("/proc/self/exe", "again", NULL);
    }
    err(1, "cannot run again");
}

static void install(void) {
    if (scene_is_told("TEST_THEN", "exec")) {
        run_again_under_filter();
    }
    if (scene_is_told("TEST_WAY", "probe")) {
        printf("level %u\n", seccomp_api_get());
        return;
    }
    scmp_filter_ctx filter = build_filter();
    seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    if (scene_is_told("TEST_WAY", "libseccomp") ? seccomp_load(filter) : install_by_hand(filter)) {
        errx(1, "the kernel takes no filter");
    }
}

/* vhud would otherwise write its sources to the disk. */
static void fetch_a_binary(void) {
    static char binary[1 << 16];
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glGetProgramBinary((GLuint)program, sizeof binary, NULL, &(GLenum){0}, binary);
}

static void draw(int frame) {
    paint_clear(0x102030);
    paint_fill((struct area){0.1F, 0.1F, 0.5F, 0.5F}, 0xff0000);
    if (frame == scene_told_number("TEST_AT", 5)) {
        glFinish();
        install();
        fetch_a_binary();
    }
    paint_fill((struct area){0.4F, 0.4F, 0.5F, 0.5F}, (unsigned)frame);
}

/* Closing the window would take more calls. */
static void present(int frame) {
    scene_swap();
    if (frame == scene_told_number("TEST_FRAMES", 8)) {
        _exit(0);
    }
}

/* The first output has stdio look at the file. */
static void set_up(void) {
    puts("started");
}

const struct scene scene = {set_up, draw, present};
