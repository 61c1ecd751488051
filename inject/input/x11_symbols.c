#include "inject/input/x11_symbols.h"

#include "base/array.h"
#include "base/symbol.h"

void *x11_look_up(const char *name) {
    /* The first row that matches decides. */
    static struct {
        const char *prefix;
        struct app_library library;
    } libraries[] = {
        {"xcb_input_", {"libxcb-xinput.so.0"}},
        {"xcb_", {"libxcb.so.1"}},
        {"XGetXCBConnection", {"libX11-xcb.so.1"}},
        {"XIQuery", {"libXi.so.6"}},
        {"XIWarp", {"libXi.so.6"}},
        {"X", {"libX11.so.6"}},
    };
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        if (text_starts_with(name, libraries[i].prefix)) {
            return symbol_in_app_library(&libraries[i].library, name);
        }
    }
    return NULL;
}
