/*
 * The function that a call to one of the X libraries would have reached without vhud. Those may be
 * loaded late or privately, and a plug-in may bring a copy of its own, so it goes by the caller.
 */
#pragma once

#include "inject/preload/export.h"

struct forward {
    const char *name;
    _Atomic(struct forward_site *) sites;
};

void *forward_find(struct forward *forward, const void *caller);

#define FORWARD(name, caller)                                                                      \
    __extension__({                                                                                \
        static struct forward forward = {#name};                                                   \
        (__typeof__(name) *)forward_find(&forward, caller);                                        \
    })

/* Whether `address` is what a call reaches from a caller that does not link the library. */
bool forward_is_default(const char *name, const void *address);
