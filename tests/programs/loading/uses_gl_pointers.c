/* Uses what gl_pointers.c defines, from its constructor on. It is a program and a plug-in. */
#include <stdio.h>

extern void (*glDrawArrays)(unsigned mode, int first, int count);
extern void (*eglSwapInterval)(void);
extern int glViewport;
const char *glPolygonOffset(const char *text);
void glXDestroyPbuffer(void) __attribute__((weak));
void use_gl_pointers(void);

static int *const volatile viewport_in_data = &glViewport;

static void draw_nothing(unsigned mode, int first, int count) {
    printf("its own draw %u %d %d\n", mode, first, count);
}

void use_gl_pointers(void) {
    printf("unset %d, set by the loader %d\n", !glDrawArrays, eglSwapInterval != NULL);
    glDrawArrays = draw_nothing;
    glDrawArrays(1, 2, 3);
    printf("viewport %d%s\n", (*viewport_in_data)++, glPolygonOffset("_ and its own function"));
    printf("GLX is linked %d\n", glXDestroyPbuffer != NULL);
}

#ifdef IS_PROGRAM
int main(void) {
    use_gl_pointers();
    return 0;
}
#endif

#ifndef IS_BARE
__attribute__((constructor)) static void start(void) {
    use_gl_pointers();
}
#endif
