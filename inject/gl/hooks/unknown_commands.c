#include "inject/gl/hooks/unknown_commands.h"

#include "base/guest.h"
#include "base/log.h"
#include "gl/hazards.h"
#include "inject/gl/hooks/dispatch.h"
#include "inject/preload/stubs.h"
#include "profiler/gl/usage/usage.h"

#include <string.h>

/* As many as libglvnd has for the names that it does not know itself. */
#define MAX_COMMANDS 4096

static struct command {
    _Atomic(void *) real; /* set once the name is */
    atomic_bool is_noted;
    char name[96];
} commands[MAX_COMMANDS];
static atomic_size_t command_count;

STUBS(unknown_command_stubs, MAX_COMMANDS, note_unknown_command);

static void watch(void *data) {
    struct command *command = data;
    if (!atomic_exchange(&command->is_noted, true)) {
        gl_hazards_note_unknown(command->name);
    }
    dispatch_before_unknown(command->name);
}

void *note_unknown_command(unsigned number) {
    struct command *command = &commands[number];
    if (!command->is_noted || slow_path_is_on()) {
        guest_run(watch, command);
    }
    tally_add(TALLY_CALLS, 1);
    tally_add(TALLY_UNKNOWN_CALLS, 1);
    usage_forget_all();
    return command->real;
}

static void *stub_of(size_t number) {
    return (char *)unknown_command_stubs + number * STUB_BYTES;
}

/* Two threads that ask at once may get a stub each, which does no harm. */
void *unknown_command_wrap(const char *name, void *real) {
    size_t count = MIN_OF(atomic_load(&command_count), (size_t)MAX_COMMANDS);
    for (size_t i = 0; i < count; i++) {
        if (commands[i].real == real &&
            strncmp(commands[i].name, name, sizeof commands[i].name - 1) == 0) {
            return stub_of(i);
        }
    }
    size_t number = command_count++;
    if (number == MAX_COMMANDS) {
        log_message(
            "the app looks up too many unknown GL commands; calls of %s and later ones go unseen",
            name);
        gl_hazards_note_unknown(name);
    }
    if (number >= MAX_COMMANDS) {
        return real;
    }
    text_format(commands[number].name, sizeof commands[number].name, "%s", name);
    commands[number].real = real;
    return stub_of(number);
}
