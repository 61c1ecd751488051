#include "inject/launch/settings.h"

#include "profiler/frozen/profile.h"

#include <string.h>

static const char *const font_engine_names[] = {"auto", "freetype", "stb"};
static const struct choices font_engines = CHOICES("font engine", font_engine_names);
static const char *const clock_names[] = {"stop", "real"};
static const struct choices clocks = CHOICES("clock", clock_names);
static const char *const input_names[] = {"auto", "libinput", "none"};
static const struct choices inputs = CHOICES("input", input_names);
static const char *const units_names[] = {"ms", "percent"};
static const struct choices units = CHOICES("measure", units_names);

#define FIELD(name, help, default_value) #name, help, default_value, offsetof(struct settings, name)

const struct setting setting_table[] = {
    {FIELD(scale, "the size of the HUD", "1"), NULL, 0.5, 4},
    {FIELD(font_engine, "what draws the text", "auto"), &font_engines},
    {FIELD(timer, "what times the draws of a profile", "auto"), &timer_choices},
    {FIELD(units, "what the unit loads are shown in", "ms"), &units},
    {FIELD(clock, "whether a freeze and speed may alter the app's clock", "stop"), &clocks},
    {FIELD(input, "where the keys come from", "auto"), &inputs},
    {FIELD(freeze_budget_mib, "the most memory that a frozen frame may take", "1024"), NULL, 1,
     1048576},
};
const size_t setting_count = COUNT_OF(setting_table);

static bool assign(struct settings *settings, const struct setting *setting, const char *value,
                   struct error *error) {
    void *field = (char *)settings + setting->offset;
    if (setting->choices) {
        return choices_find(setting->choices, value, field, error);
    }
    double *number = field;
    return (text_parse_decimal(value, number) && *number >= setting->lowest &&
            *number <= setting->highest) ||
           FAIL(error, "%s takes a number from %g to %.0f, not '%.80s'", setting->name,
                setting->lowest, setting->highest, value);
}

struct settings settings_default(void) {
    struct settings settings = {0};
    struct error unused;
    for (size_t i = 0; i < setting_count; i++) {
        assign(&settings, &setting_table[i], setting_table[i].default_value, &unused);
    }
    return settings;
}

bool settings_assign(struct settings *settings, const char *assignment, struct error *error) {
    static const struct choices choices = CHOICES("setting", setting_table);
    size_t key_length = strcspn(assignment, "=");
    char key[96];
    int index;
    text_format(key, sizeof key, "%.*s", (int)key_length, assignment);
    if (!choices_find(&choices, key, &index, error)) {
        return false;
    }
    if (!assignment[key_length]) {
        return FAIL(error, "the value is missing; write %s=VALUE", key);
    }
    return assign(settings, &setting_table[index], assignment + key_length + 1, error);
}
