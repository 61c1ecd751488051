/*
 * An app on KMS makes a fence before its swap, and the display waits for that alone. The HUD is
 * drawn later, so the descriptor that the app gets must wait for the HUD too. Safe on any thread.
 */
#pragma once

#include "inject/gl/windowing/egl_driver.h"

/* The app has made a fence that will follow the commands it has issued. */
void native_fence_note(EGLDisplay display, EGLSync sync);

/* With vhud's context current, once it has drawn: the app's `sync` is to wait for that too. */
void native_fence_extend(EGLDisplay display, EGLSync sync);

/* Stands for eglDupNativeFenceFDANDROID. */
EGLint native_fence_export(EGLDisplay display, EGLSync sync);
