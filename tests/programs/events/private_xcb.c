/*
 * A plug-in that brings its own copy of XCB, as Python's wheels do. With NAME defined, this file is
 * such a copy; with PLUG_IN, the plug-in; with neither, a host that loads and unloads each
 * argument.
 */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>

const char *xcb_poll_for_event(void *connection);
void run(void);

#if defined(NAME)
const char *xcb_poll_for_event(void *connection) {
    (void)connection;
    return NAME;
}
#elif defined(PLUG_IN)
void run(void) {
    puts(xcb_poll_for_event(NULL));
}
#else
int main(int argc, char **argv) {
    void *plug_ins[argc];
    printf("XCB is loaded: %d\n", dlsym(RTLD_DEFAULT, "xcb_poll_for_event") != NULL);
    for (int i = 1; i < argc; i++) {
        plug_ins[i] = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        if (!plug_ins[i]) {
            errx(1, "%s", dlerror());
        }
        ((__typeof__(run) *)dlsym(plug_ins[i], "run"))();
    }
    for (int i = 1; i < argc; i++) {
        dlclose(plug_ins[i]);
        printf("unloaded: %d\n", !dlopen(argv[i], RTLD_NOW | RTLD_NOLOAD));
    }
    return 0;
}
#endif
