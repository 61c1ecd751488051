/* Memory for the stb libraries, which do not check that they got it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Returns false if `work` was left midway for want of memory. Frees all that it allocated. */
bool bailout_run(void (*work)(void *data), void *data);

/* Only within bailout_run. It does not return without the memory. `old` may be NULL. */
void *bailout_realloc(const void *old, size_t old_size, size_t size);
