/* Following which thread holds which display. */
#include "inject/session/display_lock.h"
#include "inject/hooks/export.h"

static void hook_XLockDisplay(void *display) {
    display_lock_take(display);
}
EXPORT_AS(XLockDisplay, hook_XLockDisplay);

static void hook_XUnlockDisplay(void *display) {
    display_lock_release(display);
}
EXPORT_AS(XUnlockDisplay, hook_XUnlockDisplay);
