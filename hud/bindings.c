#include "hud/bindings.h"

#include "base/array.h"

#include <xkbcommon/xkbcommon-keysyms.h>

const struct binding bindings[] = {
    {XKB_KEY_1, "mode dashboard", 0, "1", "dashboard"},
    {XKB_KEY_3, "mode debugger", 0, "3", "debugger"},
    {XKB_KEY_4, "mode profiler", 0, "4", "profiler"},
    {XKB_KEY_0, "mode compact", 0, "0", "compact"},
    {XKB_KEY_h, "mode hidden toggle", 0, "H", "hide or show"},
    {XKB_KEY_b, "panel batches toggle", BINDING_REVEALS, "B", "batch sizes"},
    {XKB_KEY_t, "experiment 2x2 toggle", 0, "T", "2x2 textures"},
    {XKB_KEY_v, "experiment null-viewport toggle", 0, "V", "null viewport"},
    {XKB_KEY_n, "experiment no-draws toggle", 0, "N", "no draws"},
    {XKB_KEY_space, "freeze toggle", 0, "Space", "freeze or resume"},
    {XKB_KEY_Left, "draw prev", BINDING_REPEATS, "← →", "step one draw"},
    {XKB_KEY_Right, "draw next", BINDING_REPEATS},
    {XKB_KEY_Page_Up, "draw prev 10", BINDING_REPEATS, "PgUp PgDn", "step ten draws"},
    {XKB_KEY_Page_Down, "draw next 10", BINDING_REPEATS},
    {XKB_KEY_Home, "draw first", 0, "Home End", "first or last draw"},
    {XKB_KEY_End, "draw last"},
    {XKB_KEY_p, "freeze; profile; rank first", BINDING_REVEALS, "P", "profile the frame"},
    {XKB_KEY_Up, "rank prev", BINDING_REPEATS, "↑ ↓", "move in the profile"},
    {XKB_KEY_Down, "rank next", BINDING_REPEATS},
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
