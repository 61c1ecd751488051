#include "cli/doctor/doctor.h"

#include "base/array.h"
#include "cli/doctor/checks.h"
#include "cli/launcher/preload.h"
#include "fonts/atlas.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void doctor_say(enum check_status status, const char *name, const char *format, ...) {
    static const char *const words[] = {"ok", "absent", "PROBLEM"};
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    printf("  %-8s %-15s %s\n", words[status], name, text);
}

static bool check_installation(void) {
    char folder[PATH_MAX];
    struct error error;
    if (!preload_find_folder(folder, &error)) {
        doctor_say(CHECK_PROBLEM, "library", "%s; install vhud again", error.text);
        return false;
    }
    doctor_say(CHECK_OK, "library", "in %s", folder);
    if (preload_has_32_bit_library()) {
        doctor_say(CHECK_OK, "32-bit apps", "in %s/i686", folder);
    } else if (sizeof(void *) > 4) {
        doctor_say(CHECK_ABSENT, "32-bit apps", PRELOAD_32_BIT_ADVICE);
    }
    struct atlas atlas;
    if (atlas_init(&atlas, FONT_CHOICE_FREETYPE, "", 13, &error)) {
        doctor_say(CHECK_OK, "text", "FreeType");
        atlas_finish(&atlas);
    } else {
        doctor_say(CHECK_OK, "text", "stb_truetype; install FreeType for sharper letters");
    }
    return true;
}

static bool check_drivers(void) {
    bool has_usable_api = false;
    for (const struct doctor_ops *const *api = doctor_apis; *api; api++) {
        has_usable_api |= (*api)->check_driver();
    }
    return has_usable_api;
}

/* A broken driver may crash or hang. */
static bool run_in_child(bool (*check)(void)) {
    const unsigned timeout_s = 60;
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        alarm(timeout_s);
        _exit(!check());
    }
    if (child < 0 || waitpid(child, &status, 0) != child) {
        return check();
    }
    if (WIFSIGNALED(status)) {
        doctor_say(CHECK_PROBLEM, "this check", "ended with a signal: %s",
                   strsignal(WTERMSIG(status)));
    }
    return status == 0;
}

int doctor_run(void) {
    static const struct {
        const char *title;
        bool (*check)(void);
    } sections[] = {
        {"vhud " VHUD_VERSION, check_installation},  {"Driver and timer", check_drivers},
        {"Input routes", doctor_check_input},        {"Counter sources", doctor_check_counters},
        {"Stacks and hitches", doctor_check_stacks},
    };
    bool can_work = true;
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        printf("%s%s\n", i ? "\n" : "", sections[i].title);
        can_work &= run_in_child(sections[i].check);
    }
    return !can_work;
}
