/* The buffers that the app has locked from its GBM surfaces to show them. Safe on any thread. */
#pragma once

#include <stdbool.h>

struct gbm_bo;
struct gbm_surface;

/* A function of the libgbm that the app uses, or NULL. */
void *gbm_look_up(const char *name);

void gbm_note_locked(const struct gbm_surface *surface, struct gbm_bo *buffer);

/* NULL stands for all of the surface's buffers. */
void gbm_note_released(const struct gbm_surface *surface, const struct gbm_bo *buffer);

/* Whether the dma-buf is one that the app has locked from the surface. */
bool gbm_surface_owns(const struct gbm_surface *surface, int dma_buf);
