#include "inject/input/x11_library.h"

#include "base/array.h"

struct x11_library x11;

#define X11_SLOT(name) {#name, &x11.name},

bool x11_load_library(struct error *error) {
    const struct symbol_slot xcb[] = {XCB_FUNCTIONS(X11_SLOT)};
    const struct symbol_slot xcb_xkb[] = {XCB_XKB_FUNCTIONS(X11_SLOT)};
    const struct symbol_slot xkb_x11[] = {XKB_X11_FUNCTIONS(X11_SLOT)};
    static bool is_loaded;
    is_loaded = is_loaded ||
                (symbol_load_library("libxcb.so.1", xcb, COUNT_OF(xcb), error) &&
                 symbol_load_library("libxcb-xkb.so.1", xcb_xkb, COUNT_OF(xcb_xkb), error) &&
                 symbol_load_library("libxkbcommon-x11.so.0", xkb_x11, COUNT_OF(xkb_x11), error));
    return is_loaded;
}
