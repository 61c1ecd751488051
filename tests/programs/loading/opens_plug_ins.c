/*
 * Opens, uses and closes TEST_PLUG_IN in each frame. TEST_OPEN is now, lazy or global. It is itself
 * a plug-in, so that GL is not in the global scope, where it would take the names even without
 * vhud.
 */
#include "tests/programs/support/scene.h"

#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>

static void draw(int frame) {
    int binding = scene_is_told("TEST_OPEN", "now") ? RTLD_NOW : RTLD_LAZY;
    int scope = scene_is_told("TEST_OPEN", "global") ? RTLD_GLOBAL : RTLD_LOCAL;
    void *plug_in = dlopen(getenv("TEST_PLUG_IN"), binding | scope);
    void (*use)(void) = plug_in ? (void (*)(void))dlsym(plug_in, "use_gl_pointers") : NULL;
    if (!use) {
        errx(1, "%s", dlerror());
    }
    use();
    paint_clear(frame);
    paint_fill((struct area){0.5F, 0.5F, 0.5F, 0.5F}, 0xffffff);
    dlclose(plug_in);
}

const struct scene scene = {NULL, draw};
