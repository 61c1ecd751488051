#include "cli/usage.h"

#include "cli/tool.h"
#include "frame_debugger/draw_view.h"
#include "hud/bindings.h"
#include "inject/launch/options.h"
#include "profiler/experiments.h"

#include <stdio.h>
#include <string.h>

static void print_row(const char *name, const char *separator, const char *argument,
                      const char *help) {
    const int help_column = 36;
    char left[128];
    text_format(left, sizeof left, "%s%s%s", name, separator, argument ? argument : "");
    int spare = help_column - (int)text_count_characters(left);
    printf("  %s%s%*s %s\n", left, spare < 0 ? "\n" : "", spare < 0 ? help_column + 2 : spare, "",
           help);
}

static void print_choices(const char *title, const struct choices *choices) {
    const int indent = 14;
    const int widest = 100;
    int column = printf("%-*s", indent - 1, title);
    for (size_t i = 0; i < choices->count; i++) {
        const char *name = choices_name(choices, i);
        if (column + (int)strlen(name) + 2 > widest) {
            column = printf("\n%*s", indent - 1, "") - 1;
        }
        column += printf(" %s%s", name, i + 1 < choices->count ? "," : "\n");
    }
}

static void print_setting(const struct setting *setting) {
    const size_t max_listed = 6;
    char values[128] = "";
    char help[256];
    if (setting->choices && setting->choices->count <= max_listed) {
        choices_list(setting->choices, values, sizeof values);
    } else if (setting->highest > 0) {
        text_format(values, sizeof values, "%g to %.0f", setting->lowest, setting->highest);
    }
    text_format(help, sizeof help, "%s%s%s", setting->help, values[0] ? ": " : "", values);
    print_row(setting->name, setting->usage ? "." : "=",
              setting->usage ? setting->usage : setting->default_value, help);
}

static void print_keys(void) {
    bindings_apply(&(struct key_settings){0});
    for (size_t i = 0; i < binding_count; i++) {
        const struct binding *row[BINDINGS_MAX_IN_A_ROW + 1];
        char actions[96] = "";
        binding_list_row(&bindings[i], row);
        for (size_t n = 0; row[n]; n++) {
            text_format_more(actions, sizeof actions, "%s%s", n ? " " : "", row[n]->name);
        }
        if (bindings[i].help || (bindings[i].flags & BINDING_UNLISTED)) {
            char help[160];
            text_format(help, sizeof help, "%-24s key.%s",
                        bindings[i].help ? bindings[i].help : bindings[i].commands, actions);
            print_row(binding_caps(row).text, "", NULL, help);
        }
    }
}

void usage_print(void) {
    puts("Usage: " USAGE_LINE
         "\n"
         "Runs APP with a graphics profiler and frame debugger drawn over it.\n"
         "\nOr, in place of an app:");
    for (size_t i = 0; i < tool_count; i++) {
        print_row(tools[i].name, " ", tools[i].usage, tools[i].help);
    }
    print_row("doctor", "", NULL, "say what works on this machine, and how to mend the rest");
    puts("\nFor the tools that read recordings:");
    print_row("--from", " ", "FRAME", "start at that frame");
    print_row("--to", " ", "FRAME", "stop after that frame");
    print_row("--surface", " ", "N", "take only that surface's frames");
    print_row("--json", "", NULL, "stutters, diff, check: print JSON, and nothing else");
    print_row("--sysroot", " ", "DIR", "stutters, report, export: find the app's files there");
    print_row("--vs", "", NULL, "diff, report: between the recordings of A and of B");
    print_row("--fail-over", " ", "PERCENT",
              "diff: exit 1 if B's median or p99 frame is that much slower");
    print_row("--all", "", NULL, "diff: also list what has not changed");
    puts("\nFor check and diff --fail-over, which otherwise refuse such a recording:");
    print_row("--allow-partial", "", NULL, "one that was cut short, or lacks some frames' counts");
    print_row("--allow-altered", "", NULL, "one with experiments, shader edits or another speed");
    print_row("--allow-stale", "", NULL, "one that a later run was to replace");
    puts("\nOptions:");
    for (size_t i = 0; i < option_type_count; i++) {
        print_row(option_types[i].name, " ", option_types[i].argument, option_types[i].help);
    }
    puts("\nCommands, for --at and ctl:");
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        print_row(command_types[i].name, " ", command_types[i].arguments, command_types[i].help);
    }
    puts("\nSettings, for --set and $XDG_CONFIG_HOME/vhud/config.ini:");
    for (size_t i = 0; i < setting_count; i++) {
        print_setting(&setting_table[i]);
    }
    puts("\nKeys, once F9 has taken the keyboard from the app:");
    print_keys();
    puts("");
    print_choices("Modes:", &mode_choices);
    print_choices("Panels:", &panel_choices);
    print_choices("Experiments:", &experiment_choices);
    print_choices("Counters:", &counter_choices);
    print_choices("Messages:", &message_kind_choices);
    print_choices("Inspectors:", &inspector_choices);
    print_choices("Attachments:", &frame_attachment_choices);
    print_choices("Channels:", &channel_choices);
}
