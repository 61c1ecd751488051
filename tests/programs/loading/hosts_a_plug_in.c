/* Usage: hosts_a_plug_in NAME. Links no GL; finds the plug-in through RUNPATH and runs its main. */
#include <dlfcn.h>
#include <err.h>
#include <stddef.h>

int main(int argc, char **argv) {
    void *plug_in = dlopen(argv[argc - 1], RTLD_NOW | RTLD_LOCAL);
    int (*run)(void) = plug_in ? dlsym(plug_in, "main") : NULL;
    if (!run) {
        errx(1, "%s", dlerror());
    }
    int status = run();
    dlclose(plug_in);
    return status;
}
