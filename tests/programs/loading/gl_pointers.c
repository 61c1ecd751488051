/* A loader library in the manner of gl3w: its variables are named like GL's functions. */
#include <stdio.h>

void (*glDrawArrays)(unsigned mode, int first, int count);
void (*eglSwapInterval)(void);
int glViewport = 7;

/* Not GL's, and with other parameters. */
const char *glPolygonOffset(const char *text);

const char *glPolygonOffset(const char *text) {
    return text + 1;
}

#ifndef IS_BARE
__attribute__((constructor)) static void start(void) {
    printf("the loader starts with %d %d %d\n", !glDrawArrays, !eglSwapInterval, glViewport++);
    eglSwapInterval = start;
}
#endif
