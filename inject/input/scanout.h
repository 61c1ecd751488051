/* Whether the machine's own screen, and so its keyboard, is the app's. */
#pragma once

#include <stdbool.h>

struct scanout {
    int device;        /* the app's descriptor; -1 for none */
    char terminal[16]; /* the virtual terminal that was in front; empty for none */
};

/* The first of the process's descriptors that is a DRM master and is wanted, or -1. */
int scanout_find_master(bool (*is_wanted)(int fd, void *data), void *data);

/* False unless the process is a DRM master with framebuffers of its own. Fills in the terminal. */
bool scanout_find(struct scanout *scanout);

/* False while the user is on another virtual terminal, or another program has the screen. */
bool scanout_is_in_front(const struct scanout *scanout);
