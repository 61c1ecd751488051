#include "cli/usage.h"

#include "frame_debugger/shown.h"
#include "hud/bindings.h"
#include "inject/launch/options.h"
#include "profiler/experiments.h"

#include <stdio.h>

static void print_row(const char *name, const char *separator, const char *argument,
                      const char *help) {
    const int help_column = 36;
    char left[128];
    text_format(left, sizeof left, "%s%s%s", name, separator, argument ? argument : "");
    printf("  %s%*s %s\n", left, help_column - (int)text_count_characters(left), "", help);
}

static void print_choices(const char *title, const struct choices *choices) {
    char names[400];
    printf("%-13s %s\n", title, choices_list(choices, names, sizeof names));
}

static void print_setting(const struct setting *setting) {
    char values[128];
    char help[256];
    if (setting->choices) {
        choices_list(setting->choices, values, sizeof values);
    } else {
        text_format(values, sizeof values, "%g to %.0f", setting->lowest, setting->highest);
    }
    print_row(setting->name, "=", setting->default_value,
              text_format(help, sizeof help, "%s: %s", setting->help, values));
}

void usage_print(void) {
    puts("Usage: " USAGE_LINE
         "\n"
         "       vhud doctor\n"
         "Runs APP with a graphics profiler and frame debugger drawn over it.\n"
         "The doctor says what works on this machine, and how to mend the rest.\n"
         "\nOptions:");
    for (size_t i = 0; i < option_type_count; i++) {
        print_row(option_types[i].name, " ", option_types[i].argument, option_types[i].help);
    }
    puts("\nCommands, for --at:");
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        print_row(command_types[i].name, " ", command_types[i].arguments, command_types[i].help);
    }
    puts("\nSettings, for --set:");
    for (size_t i = 0; i < setting_count; i++) {
        print_setting(&setting_table[i]);
    }
    puts("\nKeys, once F9 has taken the keyboard from the app:");
    for (size_t i = 0; i < binding_count; i++) {
        if (bindings[i].help) {
            print_row(bindings[i].caps, "", NULL, bindings[i].help);
        }
    }
    puts("");
    print_choices("Modes:", &mode_choices);
    print_choices("Panels:", &panel_choices);
    print_choices("Experiments:", &experiment_choices);
    print_choices("Inspectors:", &inspector_choices);
    print_choices("Attachments:", &frame_attachment_choices);
    print_choices("Channels:", &channel_choices);
}
