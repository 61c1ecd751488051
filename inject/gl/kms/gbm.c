#include "inject/gl/kms/gbm.h"

#include "base/array.h"
#include "base/symbol.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

int gbm_bo_get_fd(struct gbm_bo *buffer);

/* For the list alone, and never held across a call to libgbm. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct locked_buffer {
    const struct gbm_surface *surface;
    struct gbm_bo *buffer;
}) locked;

void *gbm_look_up(const char *name) {
    static struct app_library library = {"libgbm.so.1"};
    void *address = symbol_next_function(name);
    address = address ? address : symbol_in_app_library(&library, name);
    /* A vendor's may have another soname. */
    return address ? address : symbol_anywhere(name);
}

void gbm_note_locked(const struct gbm_surface *surface, struct gbm_bo *buffer) {
    gbm_note_released(surface, buffer);
    pthread_mutex_lock(&lock);
    struct locked_buffer *entry = ARRAY_PUSH(&locked);
    if (entry) {
        *entry = (struct locked_buffer){surface, buffer};
    }
    pthread_mutex_unlock(&lock);
}

void gbm_note_released(const struct gbm_surface *surface, const struct gbm_bo *buffer) {
    pthread_mutex_lock(&lock);
    for (size_t i = locked.count; i-- > 0;) {
        if (locked.items[i].surface == surface && (!buffer || locked.items[i].buffer == buffer)) {
            locked.items[i] = locked.items[--locked.count];
        }
    }
    pthread_mutex_unlock(&lock);
}

static bool is_same_file(int first, int second) {
    struct stat first_status;
    struct stat second_status;
    return fstat(first, &first_status) == 0 && fstat(second, &second_status) == 0 &&
           first_status.st_dev == second_status.st_dev &&
           first_status.st_ino == second_status.st_ino;
}

bool gbm_surface_owns(const struct gbm_surface *surface, int dma_buf) {
    bool owns = false;
    for (size_t i = 0; !owns; i++) {
        pthread_mutex_lock(&lock);
        struct locked_buffer entry = i < locked.count ? locked.items[i] : (struct locked_buffer){0};
        pthread_mutex_unlock(&lock);
        if (!entry.buffer) {
            break;
        }
        int fd =
            entry.surface == surface ? SYMBOL_ONCE(gbm_look_up, gbm_bo_get_fd)(entry.buffer) : -1;
        if (fd >= 0) {
            owns = is_same_file(fd, dma_buf);
            close(fd);
        }
    }
    return owns;
}
