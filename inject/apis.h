/* The APIs that vhud hooks. Each list ends with NULL. */
#pragma once

/* Graphics APIs and window systems alike. See inject/preload/api_hooks.h. */
extern const struct api_hooks *const hooked_apis[];
