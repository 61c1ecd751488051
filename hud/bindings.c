#include "hud/bindings.h"

#include "base/array.h"

#include <xkbcommon/xkbcommon-keysyms.h>

enum {
    STEPS = BINDING_REPEATS | BINDING_FROZEN
};

const struct binding bindings[] = {
    {XKB_KEY_1, "mode dashboard", 0, "1", "dashboard"},
    {XKB_KEY_3, "mode debugger", 0, "3", "debugger"},
    {XKB_KEY_4, "mode profiler", 0, "4", "profiler"},
    {XKB_KEY_0, "mode compact", 0, "0", "compact"},
    {XKB_KEY_h, "mode hidden toggle", 0, "H", "hide or show"},
    {XKB_KEY_b, "panel batches toggle", BINDING_REVEALS, "B", "batch sizes"},
    {XKB_KEY_u, "panel units toggle", BINDING_REVEALS, "U", "unit loads"},
    {XKB_KEY_t, "experiment 2x2 toggle", 0, "T", "2x2 textures"},
    {XKB_KEY_v, "experiment null-viewport toggle", 0, "V", "null viewport"},
    {XKB_KEY_n, "experiment no-draws toggle", 0, "N", "no draws"},
    {XKB_KEY_f, "experiment flat-shader toggle", 0, "F", "flat shader"},
    {XKB_KEY_z, "speed next", 0, "Z", "slow down, pause"},
    {XKB_KEY_space, "freeze toggle", BINDING_RESUMES, "Space", "freeze or resume"},
    {XKB_KEY_p, "freeze; profile; rank first", BINDING_REVEALS, "P", "profile the frame"},
    {XKB_KEY_d, "resume; diagnose", BINDING_REVEALS, "D", "find the bottleneck"},
    {XKB_KEY_g, "panel verdict toggle", BINDING_REVEALS, "G", "its verdict"},
    {XKB_KEY_Left, "draw prev", STEPS, "← →", "step one draw"},
    {XKB_KEY_Right, "draw next", STEPS},
    {XKB_KEY_Page_Up, "draw prev 10", STEPS, "PgUp PgDn", "step ten draws"},
    {XKB_KEY_Page_Down, "draw next 10", STEPS},
    {XKB_KEY_Home, "draw first", BINDING_FROZEN, "Home End", "first or last draw"},
    {XKB_KEY_End, "draw last", BINDING_FROZEN},
    {XKB_KEY_comma, "pass prev", STEPS, ", .", "step one pass"},
    {XKB_KEY_period, "pass next", STEPS},
    {XKB_KEY_Tab, "inspector next", BINDING_FROZEN, "Tab", "next inspector"},
    {XKB_KEY_ISO_Left_Tab, "inspector prev", BINDING_FROZEN},
    {XKB_KEY_Up, "scroll prev", STEPS, "↑ ↓", "move in the list"},
    {XKB_KEY_Down, "scroll next", STEPS},
    {XKB_KEY_bracketleft, "bucket prev", STEPS, "[ ]", "step one bucket"},
    {XKB_KEY_bracketright, "bucket next", STEPS},
    {XKB_KEY_5, "bucket-by program toggle", BINDING_FROZEN, "5-8", "regroup the buckets"},
    {XKB_KEY_6, "bucket-by textures toggle", BINDING_FROZEN},
    {XKB_KEY_7, "bucket-by raster toggle", BINDING_FROZEN},
    {XKB_KEY_8, "bucket-by target toggle", BINDING_FROZEN},
    {XKB_KEY_y, "what-if", BINDING_FROZEN | BINDING_REVEALS, "Y", "what if, for a bucket"},
    {XKB_KEY_a, "attachment next", BINDING_FROZEN, "A", "colour, depth, stencil"},
    {XKB_KEY_x, "texture next", BINDING_FROZEN, "X", "view a texture"},
    {XKB_KEY_l, "level next", BINDING_FROZEN, "L K", "its level, its layer"},
    {XKB_KEY_k, "layer next", BINDING_FROZEN},
    {XKB_KEY_c, "channel next", BINDING_FROZEN, "C", "view one channel"},
    {XKB_KEY_plus, "zoom in", BINDING_FROZEN, "+ -", "zoom"},
    {XKB_KEY_minus, "zoom out", BINDING_FROZEN},
    {XKB_KEY_KP_Add, "zoom in", BINDING_FROZEN},
    {XKB_KEY_KP_Subtract, "zoom out", BINDING_FROZEN},
    {XKB_KEY_i, "highlight toggle", BINDING_FROZEN, "I", "outline the draw"},
    {BINDING_SHIFT | XKB_KEY_Left, "cursor left", STEPS, "Shift+←→↑↓", "move the cursor"},
    {BINDING_SHIFT | XKB_KEY_Right, "cursor right", STEPS},
    {BINDING_SHIFT | XKB_KEY_Up, "cursor up", STEPS},
    {BINDING_SHIFT | XKB_KEY_Down, "cursor down", STEPS},
    {XKB_KEY_Return, "pixel here", BINDING_FROZEN, "Enter", "pixel history"},
    {XKB_KEY_e, "shader save vhud-shaders", BINDING_FROZEN, "E", "edit the shaders"},
    {XKB_KEY_BackSpace, "shader reset", 0, "Backspace", "undo shader edits"},
    {XKB_KEY_s, "screenshot vhud-{n}.png", 0, "S", "screenshot"},
    {XKB_KEY_question, "panel help toggle", BINDING_REVEALS, "?", "this help"},
    {XKB_KEY_Escape, "keyboard off", 0, "F9 Esc", "give the keys back"},
};
const size_t binding_count = COUNT_OF(bindings);

const struct binding *binding_find(uint32_t keysym) {
    for (size_t i = 0; i < binding_count; i++) {
        if (bindings[i].keysym == keysym) {
            return &bindings[i];
        }
    }
    return NULL;
}
