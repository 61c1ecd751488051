#include "inject/launch/settings.h"

#include "base/file.h"
#include "hud/command.h"
#include "hud/view.h"
#include "profiler/replay/profile.h"

#include <stdlib.h>
#include <string.h>

#define NAMES(name, noun, ...)                                                                     \
    static const char *const name##_names[] = {__VA_ARGS__};                                       \
    static const struct choices name = CHOICES(noun, name##_names)

NAMES(font_engines, "font engine", "auto", "freetype", "stb");
NAMES(clocks, "clock", "monotonic", "stop", "real");
NAMES(inputs, "input", "auto", "libinput", "none");
NAMES(units, "measure", "ms", "percent");
NAMES(statistics_modes, "occasion", "graphed", "always");
NAMES(binary_policies, "policy", "allow", "recompile");
NAMES(no_error_modes, "treatment", "keep", "drop");
NAMES(switches, "switch", "off", "on");
NAMES(log_levels, "log level", "info", "debug");
NAMES(corners, "position", "top-left", "top-right", "bottom-left", "bottom-right");

#define ASSIGNER(name)                                                                             \
    static bool name(struct settings *settings, const struct setting *setting,                     \
                     struct assignment assignment, struct error *error)

static void *field_of(struct settings *settings, const struct setting *setting) {
    return (char *)settings + setting->offset;
}

ASSIGNER(assign_choice) {
    return choices_find(setting->choices, assignment.value, field_of(settings, setting), error);
}

ASSIGNER(assign_number) {
    double number = 0;
    bool is_number = text_parse_decimal(assignment.value, &number);
    double nearest = CLAMP(number, setting->lowest, setting->highest);
    if (is_number && number == nearest) {
        *(double *)field_of(settings, setting) = number;
        return true;
    }
    error_format(error, "%s takes a number from %g to %.0f, not '%.80s'", setting->name,
                 setting->lowest, setting->highest, assignment.value);
    return is_number && FAIL(error, "%s (nearest: %.7g)", error->text, nearest);
}

/* Names separated by commas or spaces, or "none". */
static bool parse_list(const struct choices *choices, const char *text, int *indices, size_t max,
                       size_t *count, struct error *error) {
    static const char separators[] = ", \t";
    text = text_equals_in_any_case(text, "none") ? "" : text;
    for (*count = 0; *(text += strspn(text, separators)); (*count)++) {
        char name[96];
        size_t length = strcspn(text, separators);
        text_format(name, sizeof name, "%.*s", (int)length, text);
        text += length;
        if (*count == max) {
            return FAIL(error, "'%s' is one too many: it takes up to %zu", name, max);
        }
        if (!choices_find(choices, name, &indices[*count], error)) {
            return false;
        }
    }
    return true;
}

ASSIGNER(assign_panels) {
    int panels[32];
    size_t count;
    if (!parse_list(setting->choices, assignment.value, panels, COUNT_OF(panels), &count, error)) {
        return false;
    }
    settings->panels = 0;
    while (count-- > 0) {
        settings->panels |= PANEL_BIT(panels[count]);
    }
    return true;
}

ASSIGNER(assign_graph) {
    uint64_t number = 0;
    int ids[GRAPH_MAX_COUNTERS];
    struct graph graph = {0};
    if (!text_parse_count(assignment.member, &number) || number - 1 >= STYLE_MAX_GRAPHS) {
        return FAIL(error, "the graphs are graph.1 to graph.%d", STYLE_MAX_GRAPHS);
    }
    if (!parse_list(setting->choices, assignment.value, ids, COUNT_OF(ids), &graph.count, error)) {
        return false;
    }
    for (size_t i = 0; i < graph.count; i++) {
        graph.counters[i] = (enum counter_id)ids[i];
    }
    settings->style.graphs[number - 1] = graph;
    return true;
}

ASSIGNER(assign_path) {
    const char *value = assignment.value;
    const char *home = getenv("HOME");
    char *path = home && text_starts_with(value, "~/")
                     ? file_absolute_path(home, value + 2)
                     : file_absolute_path(assignment.directory, value);
    bool fits = *value && path && strlen(path) < SETTINGS_PATH_SIZE;
    if (fits) {
        text_format(field_of(settings, setting), SETTINGS_PATH_SIZE, "%s", path);
    }
    free(path);
    return fits || FAIL(error, "%s: the path is %s", setting->name, *value ? "too long" : "empty");
}

/* A font that cannot be used is reported when it is first needed, and does not stop the app. */
ASSIGNER(assign_font) {
    settings->font[0] = '\0';
    return !*assignment.value ||
           text_equals_in_any_case(assignment.value, setting->default_value) ||
           assign_path(settings, setting, assignment, error);
}

ASSIGNER(assign_trigger) {
    return trigger_parse(field_of(settings, setting), assignment.value, error);
}

ASSIGNER(assign_key) {
    int action;
    uint32_t keysym;
    if (!choices_find(setting->choices, assignment.member, &action, error) ||
        !key_parse(assignment.value, &keysym, error)) {
        return false;
    }
    /* This key is intercepted by its key code, before any keymap applies. */
    if (strcmp(choices_name(setting->choices, (size_t)action), "controls") == 0 &&
        !key_fixed_code(keysym)) {
        return FAIL(error, "key.controls takes a key such as F12, Pause or Insert, without Shift");
    }
    settings->keys.actions[action].keysym = keysym;
    settings->keys.actions[action].serial = ++settings->keys.last_serial;
    return true;
}

ASSIGNER(assign_script) {
    struct key_settings *keys = &settings->keys;
    struct key_script script = {++keys->last_serial};
    command_list commands = {0};
    bool is_valid = key_parse(assignment.member, &script.keysym, error) &&
                    command_list_parse(&commands, assignment.value, "/", error);
    command_list_finish(&commands);
    if (!is_valid) {
        return false;
    }
    if (keys->script_count == BINDINGS_MAX_SCRIPTS ||
        strlen(assignment.value) >= sizeof script.commands) {
        return FAIL(error, "%s takes up to %d scripts of %zu bytes each", setting->name,
                    BINDINGS_MAX_SCRIPTS, sizeof script.commands - 1);
    }
    text_format(script.commands, sizeof script.commands, "%s", assignment.value);
    keys->scripts[keys->script_count++] = script;
    return true;
}

#define CHOICE(field, names) assign_choice, offsetof(struct settings, field), &(names)
#define NUMBER(field, lowest, highest)                                                             \
    assign_number, offsetof(struct settings, field), NULL, lowest, highest

const struct setting setting_table[] = {
    {"mode", "the screen to start on", "dashboard", CHOICE(mode, mode_choices)},
    {"panels", "the panels to start with", VIEW_USUAL_PANELS, assign_panels, 0, &panel_choices},
    {"graph", "add a graph of up to four counters", NULL, assign_graph, 0, &counter_choices,
     .usage = "N=COUNTER,..."},
    {"position", "the corner that the HUD starts from", "top-left",
     CHOICE(style.position, corners)},
    {"scale", "the size of the HUD", "1", NUMBER(scale, 0.5, 4)},
    {"opacity", "of the panels' background", "0.93", NUMBER(style.opacity, 0, 1)},
    {"font", "a monospaced font's file", "built-in", assign_font, offsetof(struct settings, font)},
    {"font_engine", "what draws the text", "auto", CHOICE(font_engine, font_engines)},
    {"composite", "whether compact may draw in the app's context", "on",
     CHOICE(composite, switches)},
    {"last_frame", "whether frames are copied for an app that may fall idle", "on",
     CHOICE(last_frame, switches)},
    {"log_level", "how much vhud says on standard error", "info", CHOICE(log_level, log_levels)},
    {"key", "give an action another key", NULL, assign_key, 0, &action_choices,
     .usage = "ACTION=KEY"},
    {"bind", "have a key run commands", NULL, assign_script, .usage = "KEY='CMD; CMD'"},
    {"timer", "what times the GPU", "auto", CHOICE(timer, timer_choices)},
    {"statistics", "when pipeline statistics are counted", "graphed",
     CHOICE(statistics, statistics_modes)},
    {"units", "what the unit loads are shown in", "ms", CHOICE(units, units)},
    {"clock", "which of the app's clocks a freeze and speed alter", "monotonic",
     CHOICE(clock, clocks)},
    {"input", "where the keys come from", "auto", CHOICE(input, inputs)},
    {"freeze_budget_mib", "the most memory that a frozen frame may take", "1024",
     NUMBER(freeze_budget_mib, 1, 1048576)},
    {"program_binaries", "whether the app may load one of unknown source", "allow",
     CHOICE(program_binaries, binary_policies)},
    {"source_cache_mib", "the most disk that their sources may take; 0 for none", "64",
     NUMBER(source_cache_mib, 0, 16384)},
    {"no_error", "what becomes of a request for KHR_no_error", "keep",
     CHOICE(no_error, no_error_modes)},
    {"record_exact", "finish the GPU in each recorded frame", "off",
     CHOICE(record_exact, switches)},
    {"record_calls", "count and time each GL function in them", "off",
     CHOICE(record_calls, switches)},
    {"record_arguments", "keep the app's arguments in them", "off",
     CHOICE(record_arguments, switches)},
    {"flight_seconds", "how far the flight recorder reaches back", "30",
     NUMBER(flight_seconds, 0, 3600)},
    {"flight_mib", "the most memory that it may take", "4", NUMBER(flight_mib, 0.1, 1024)},
    {"trigger", "a condition that saves it, such as 'frame_ms > 50'", "off", assign_trigger,
     offsetof(struct settings, trigger)},
    {"trigger_file", "where that goes", "vhud-trigger-{n}.vhud", assign_path,
     offsetof(struct settings, trigger_file)},
    {"hitches", "whether slow frames are explained", "on", CHOICE(hitches, switches)},
    {"control", "whether vhud ctl is let in", "on", CHOICE(control, switches)},
};
const size_t setting_count = COUNT_OF(setting_table);

void settings_init(struct settings *settings, const char *directory) {
    memset(settings, 0, sizeof *settings);
    for (const struct setting *setting = setting_table; setting < setting_table + setting_count;
         setting++) {
        if (setting->default_value) {
            setting->assign(settings, setting,
                            (struct assignment){"", setting->default_value, directory},
                            &(struct error){0});
        }
    }
}

/* Cuts `text` at the first `mark`, and returns what follows it, or NULL. */
static char *split(char *text, char mark) {
    char *rest = strchr(text, mark);
    if (rest) {
        *rest = '\0';
    }
    return rest ? text_trim(rest + 1) : NULL;
}

static bool assign_copy(struct settings *settings, char *key, const char *directory,
                        struct error *error) {
    static const struct choices choices = CHOICES("setting", setting_table);
    const char *value = split(key, '=');
    const char *member = split(key, '.');
    int index;
    if (!choices_find(&choices, text_trim(key), &index, error)) {
        return false;
    }
    const struct setting *setting = &setting_table[index];
    if (setting->usage ? !member || !value : member != NULL) {
        return FAIL(error, "write %s%s%s", setting->name, setting->usage ? "." : "=",
                    setting->usage ? setting->usage : "VALUE");
    }
    if (!value) {
        return FAIL(error, "the value is missing; write %s=VALUE", setting->name);
    }
    return setting->assign(settings, setting, (struct assignment){member, value, directory}, error);
}

bool settings_assign(struct settings *settings, const char *text, const char *directory,
                     struct error *error) {
    char *copy = strdup(text);
    bool is_assigned =
        copy ? assign_copy(settings, copy, directory, error) : FAIL(error, "out of memory");
    free(copy);
    return is_assigned;
}

const char *settings_find_path(struct settings *settings, const char *name) {
    for (const struct setting *setting = setting_table; setting < setting_table + setting_count;
         setting++) {
        if (text_equals_in_any_case(setting->name, name) &&
            (setting->assign == assign_path || setting->assign == assign_font)) {
            return field_of(settings, setting);
        }
    }
    return NULL;
}

bool settings_want_statistics(const struct settings *settings) {
    bool is_wanted = settings->statistics == STATISTICS_SETTING_ALWAYS;
    for (enum counter_id id = COUNTER_VERTEX_INVOCATIONS; id <= COUNTER_COMPUTE_INVOCATIONS; id++) {
        is_wanted |= style_graphs(&settings->style, id);
    }
    return is_wanted;
}
