#include "gl/exit_handlers.h"

#include "base/elf_object.h"
#include "base/guest.h"
#include "base/sandbox.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): atexit calls it. */
int __cxa_atexit(void (*handler)(void *data), void *data, void *library);

/* Those that come this late only free memory. */
static int register_unless_guest(void (*handler)(void *data), void *data, void *library) {
    return guest_is_running() ? 0 : __cxa_atexit(handler, data, library);
}

static bool redirect_if_driver(const struct elf_object *object, void *data) {
    const struct elf_object *driver = data;
    if (object->dynamic == driver->dynamic) {
        elf_redirect(object, "__cxa_atexit", register_unless_guest);
    }
    return object->dynamic == driver->dynamic;
}

void gl_exit_handlers_guard(const char *vendor) {
    struct elf_object driver;
    if (!sandbox_is_on() && elf_find_by_address(vendor, &driver)) {
        elf_for_each_object(redirect_if_driver, &driver);
    }
}
