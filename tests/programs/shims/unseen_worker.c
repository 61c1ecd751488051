/* Starts a busy thread as NVIDIA's driver does. Its name is that of a work queue of Mesa's, lest
 * it pass for one of llvmpipe's own. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>

static void *work(void *data) {
    pthread_setname_np(pthread_self(), "test:worker");
    for (volatile bool is_busy = true; is_busy;) {
    }
    return data;
}

__attribute__((constructor)) static void start(void) {
    __typeof__(pthread_create) *create = dlsym(dlopen("libc.so.6", RTLD_LAZY), "pthread_create");
    create(&(pthread_t){0}, NULL, work, NULL);
}
