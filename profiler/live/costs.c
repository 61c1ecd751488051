#include "profiler/live/costs.h"

const struct limit_words limit_words[LIMIT_COUNT] = {
    [LIMIT_VERTEX] = {"vertex", "limited by vertices"},
    [LIMIT_FRAGMENT] = {"fragment", "limited by fragment shading"},
    [LIMIT_TEXTURE] = {"texture", "limited by textures"},
    [LIMIT_RASTER] = {"raster", "limited by raster operations"},
    [LIMIT_COMPUTE] = {"compute", "limited by compute shaders"},
    [LIMIT_TRANSFER] = {"transfer", "limited by transfers"},
    [LIMIT_CPU] = {"cpu", "limited by the app's CPU work"},
    [LIMIT_DRIVER] = {"driver", "limited by driver calls"},
    [LIMIT_BLOCKED] = {"blocked", "blocked outside GL"},
    [LIMIT_UNKNOWN] = {"unknown", "limited by something unknown"},
    [LIMIT_LIMITER] = {"limiter", "capped by the app's own limiter"},
    [LIMIT_VSYNC] = {"vsync", "capped by vsync"},
    [LIMIT_VHUD] = {"vhud"},
    [LIMIT_IDLE] = {"idle"},
};

const struct cost_type cost_types[COST_COUNT] = {
    [COST_VERTEX] =
        {LIMIT_VERTEX, "vertex", "vertex work",
         "Use simpler meshes or levels of detail, cull before drawing, or lighten the vertex shader."},
    [COST_FRAGMENT] =
        {LIMIT_FRAGMENT, "fragment", "fragment shading",
         "Simplify the fragment shader, draw front to back, or render at a lower resolution."},
    [COST_TEXTURE] =
        {LIMIT_TEXTURE, "texture", "texture sampling",
         "Add mipmaps, use smaller or compressed textures, take fewer samples, or filter less."},
    [COST_RASTER] = {LIMIT_RASTER, "raster", "writing pixels",
                     "Cut overdraw and blending, or use fewer samples or narrower formats."},
    [COST_COMPUTE] =
        {LIMIT_COMPUTE, "compute", "compute shaders",
         "Dispatch fewer groups, lighten the shader, or spread the work over several frames."},
    [COST_TRANSFER] =
        {LIMIT_TRANSFER, "transfer", "clears, blits and copies",
         "Clear, blit, resolve, read back and make mipmaps less often, or on smaller images."},
    [COST_COMMANDS] = {LIMIT_DRIVER, "commands", "the GPU's overhead for each draw",
                       "Merge or instance small draws, and sort them by state."},
    [COST_GPU] = {LIMIT_UNKNOWN, "other GPU", "the GPU"},
    [COST_UPLOADS] = {LIMIT_TRANSFER, "uploads", "uploads",
                      "Upload only what has changed, and in the format that it is stored in."},
    [COST_CALLS] = {LIMIT_DRIVER, "GL calls", "GL calls",
                    "Make the costliest calls less often. The panel 'calls' lists them."},
    [COST_PRESENT] =
        {LIMIT_DRIVER, "present", "the present",
         "The present copies the picture. Use a smaller window, or a display that flips buffers."},
    [COST_APP] = {LIMIT_CPU, "app's CPU", "the app's CPU work",
                  "Look at the app's own code with a CPU profiler, such as perf."},
    [COST_WORKERS] =
        {LIMIT_CPU, "its threads", "the app's other threads",
         "The presenting thread waits for a busy one. Look at that with a CPU profiler, such as perf."},
    [COST_BLOCKED] =
        {LIMIT_BLOCKED, "blocked", "the app waiting outside GL",
         "Find the sleep, lock or I/O, as with strace -T, and move it off the presenting thread."},
    [COST_WAITS] = {LIMIT_UNKNOWN, "other waits", "waits in GL"},
    [COST_LIMITER] = {LIMIT_LIMITER, "limiter", "the app's own limiter",
                      "Turn the app's frame limit off to see how fast it could run."},
    [COST_VSYNC] = {LIMIT_VSYNC, "vsync", "vsync",
                    "To see how fast the app could run, turn vsync off: experiment no-vsync."},
    [COST_HUD] = {LIMIT_VHUD, "vhud", "vhud's own HUD"},
    [COST_IDLE] = {LIMIT_IDLE, "idle", "idle"},
};
