/* Shells end without running destructors, and still owe the user an account of what vhud saw. */
#include "inject/hooks/export.h"
#include "inject/session/ending.h"

#include <stdlib.h>

_Noreturn static void hook_exit(int status) {
    ending_report_no_frame();
    ending_finish_files();
    /* Not through a lookup, which is unsafe in a signal handler and after vfork. */
    _Exit(status);
}
EXPORT_AS(_exit, hook_exit);
