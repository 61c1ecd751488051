/* How a driver behaves, where vhud must allow for it. Nothing else tests a driver's name. */
#pragma once

#include <stdbool.h>

struct gl_quirks {
    /*
     * llvmpipe and lavapipe read a fence as done without its lock, and may free it before a raster
     * thread has released that lock, which corrupts the heap. Every glFinish and every readback
     * waits for a fence, and so risks it.
     */
    bool frees_fences_early;

    /*
     * Mesa makes some tables at their first use, and registers an exit handler to free each. If
     * that use is vhud's, the handler runs before the app's own, whose GL calls then crash.
     */
    bool frees_tables_at_exit;

    /*
     * llvmpipe's timestamp queries do not measure the work of its raster threads. Under zink they
     * miss vertex work, and many of them can crash lavapipe.
     */
    bool has_false_timestamps;

    /*
     * A tiled GPU renders a whole pass one tile at a time. A timestamp inside the pass then covers
     * only the last tile (freedreno), or ends the pass there (v3d, panfrost).
     */
    bool renders_in_tiles;

    /* The driver's CPU time in a draw is the rendering itself. */
    bool renders_on_cpu;

    /* Threads of the driver's do all of its pixel work, and none of its vertex work. */
    bool shades_in_threads;

    /* llvmpipe finishes the frame anyway before the HUD is drawn, so glFinish adds no stall. */
    bool finish_is_free;

    /* llvmpipe waits for its raster threads at each copy from the window. */
    bool copies_stall;

    /* Mesa's software swap loops for ever on an X connection that is known to be broken. */
    bool swap_hangs_without_x_server;

    /*
     * Once an image has been copied, zink 22 may move the next upload to it ahead of an earlier
     * draw that reads it, unless a flush lies between them.
     */
    bool reorders_uploads;

    /* A fragment shader's writes to a storage buffer may be dropped, with no error. */
    bool loses_storage_writes;

    /*
     * NVIDIA gives every attached texture as many views as it has attached layers, and says that
     * real views are layered.
     */
    bool counts_layers_as_views;

    /*
     * On NVIDIA, once a sharing context has repeated the app's fixed-function draws and has been
     * destroyed, the app's next such draw makes the GPU read freed memory.
     */
    bool faults_after_shared_fixed_function;

    /* NVIDIA's driver gives the GPU's load through NVML, and not through DRM. */
    bool reports_load_by_nvml;
};

/* From a context's GL_VENDOR and GL_RENDERER. */
struct gl_quirks gl_quirks_detect(const char *vendor, const char *renderer, const char *version);
