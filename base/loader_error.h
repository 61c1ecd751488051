/* Keeps the app's pending dlerror message across vhud's calls to the loader, and the driver's. */
#pragma once

/* Holds the message for the app, and afterwards drops any that has arisen since. They nest. */
void loader_error_hold(void);
void loader_error_restore(void);

/* As dlerror, for vhud's own calls. */
char *loader_error_read(void);

/* The same for the app. The text lasts until its next error, whatever vhud does meanwhile. */
char *loader_error_take(void);
