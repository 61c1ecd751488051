/* What mock_kms.c offers to a test program, in place of a device node and libgbm. */
#pragma once

#include <stdint.h>

enum {
    MOCK_WIDTH = 800,
    MOCK_HEIGHT = 600,
    MOCK_BUFFERS = 2, /* of each surface */
};

struct gbm_bo;
struct gbm_surface;

struct gbm_surface *mock_create_surface(void);
struct gbm_bo *gbm_surface_lock_front_buffer(struct gbm_surface *surface);
void gbm_surface_release_buffer(struct gbm_surface *surface, struct gbm_bo *buffer);
int gbm_bo_get_fd(struct gbm_bo *buffer);

/* Shows the buffer on the plane, which is 0 to 2, and says whether `fence` covers all drawing. */
void mock_commit(int plane, struct gbm_bo *buffer, int fence);

/* The planes, and all else that the app's descriptor has open or set. */
void mock_print_state(void);
