/* Prints what the loader says of names that are, and are not, in its scope. */
#include "tests/programs/support/scene.h"

#include <dlfcn.h>
#include <stdio.h>

static void look_up(const char *scope, void *handle, const char *name) {
    dlerror();
    bool is_found = dlsym(handle, name) != NULL;
    printf("%s %s found %d error %d\n", scope, name, is_found, dlerror() != NULL);
}

static void set_up(void) {
    static const char *const names[] = {
        "glClear",          "eglSwapBuffers", "eglQueryString", "glXSwapBuffers", "glBegin",
        "wl_proxy_destroy", "clock_gettime",  "no_such_name",   "log_message",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        look_up("default", RTLD_DEFAULT, names[i]);
        look_up("next", RTLD_NEXT, names[i]);
        look_up("program", dlopen(NULL, RTLD_NOW), names[i]);
    }
}

static void draw(int frame) {
    paint_clear(frame);
    paint_use_flat((struct area){0.5F, 0.5F, 0.5F, 0.5F}, 0xffffff);
    ((PFNGLDRAWARRAYSPROC)dlsym(RTLD_DEFAULT, "glDrawArrays"))(GL_TRIANGLES, 0, 3);
    glDrawArrays(GL_TRIANGLES, 1, 3);
}

const struct scene scene = {set_up, draw};
