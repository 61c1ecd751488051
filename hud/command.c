#include "hud/command.h"

#include "base/number.h"
#include "hud/arguments.h"

#include <stdlib.h>
#include <string.h>

#define SWITCHES "on|off|toggle"
#define STEPS "|next|prev"
#define PLACES "N|next|prev|first|last"

const struct command_type command_types[COMMAND_COUNT] = {
    [COMMAND_MODE] =
        {"mode", "MODE [toggle]", "switch the screen", NEEDS_NOTHING, {parse_mode, parse_toggle}},
    [COMMAND_PANEL] = {"panel",
                       "NAME " SWITCHES,
                       "show or hide a panel",
                       NEEDS_NOTHING,
                       {parse_panel, parse_switch}},
    [COMMAND_PAGE] =
        {"page", "N" STEPS, "turn the page of a small screen", NEEDS_NOTHING, {parse_index}},
    [COMMAND_EXPERIMENT] = {"experiment",
                            "NAME " SWITCHES,
                            "change every draw",
                            NEEDS_NOTHING,
                            {parse_experiment, parse_switch}},
    [COMMAND_SORT] =
        {"sort", "time|count|name" STEPS, "sort the calls panel", NEEDS_NOTHING, {parse_order}},
    [COMMAND_CONSOLE] = {"console",
                         "clear|each-frame SWITCH|stop SWITCH|select N|save FILE.json",
                         "empty, hold, select or save the messages",
                         NEEDS_NOTHING,
                         {parse_console}},
    [COMMAND_FILTER] = {"filter",
                        "KIND " SWITCHES STEPS,
                        "choose the console's kinds of message",
                        NEEDS_NOTHING,
                        {parse_filter}},
    [COMMAND_SPEED] =
        {"speed", "X|next|prev", "scale the app's clock; 0 pauses", NEEDS_NOTHING, {parse_speed}},
    [COMMAND_FREEZE] = {"freeze",
                        "[toggle|when CONDITION|when off]",
                        "hold this frame, or the first that meets the condition",
                        NEEDS_CAPTURED_FRAME,
                        {parse_freeze}},
    [COMMAND_RESUME] = {"resume", "", "carry on", NEEDS_NOTHING},
    [COMMAND_CANCEL] = {"cancel", "", "give up what waits for a frame or is under way",
                        NEEDS_NOTHING},
    [COMMAND_DRAW] =
        {"draw", PLACES, "show the frozen frame up to that draw", NEEDS_NOTHING, {parse_movement}},
    [COMMAND_PASS] = {"pass",
                      PLACES,
                      "go to the end of a run of draws with one target and group",
                      NEEDS_NOTHING,
                      {parse_movement}},
    [COMMAND_WARNING] =
        {"warning", PLACES, "go to the draw of a warning", NEEDS_NOTHING, {parse_movement}},
    [COMMAND_RANK] = {"rank",
                      PLACES,
                      "select an event by its place in the profile",
                      NEEDS_NOTHING,
                      {parse_movement}},
    [COMMAND_BUCKET] = {"bucket",
                        PLACES,
                        "select the costliest event of a bucket",
                        NEEDS_NOTHING,
                        {parse_movement}},
    [COMMAND_BUCKET_BY] = {"bucket-by",
                           "NAME " SWITCHES,
                           "choose what sets the buckets apart",
                           NEEDS_NOTHING,
                           {parse_criterion, parse_switch}},
    [COMMAND_INSPECTOR] =
        {"inspector", "NAME" STEPS, "switch the inspector", NEEDS_NOTHING, {parse_inspector}},
    [COMMAND_SCROLL] = {"scroll",
                        PLACES,
                        "move in the inspector, the profile or the console",
                        NEEDS_NOTHING,
                        {parse_movement}},
    [COMMAND_VIEW] = {"view",
                      "main|NAME|N [LEVEL [LAYER]]",
                      "view an attachment or texture, or the nearest that the draw has",
                      NEEDS_NOTHING,
                      {parse_image}},
    [COMMAND_ATTACHMENT] = {"attachment",
                            "NAME" STEPS,
                            "view another image of the target",
                            NEEDS_NOTHING,
                            {parse_attachment}},
    [COMMAND_TEXTURE] = {"texture",
                         "N" STEPS,
                         "view one of the draw's textures; 0 is its target",
                         NEEDS_NOTHING,
                         {parse_index}},
    [COMMAND_LEVEL] =
        {"level", "N" STEPS, "view a mip level of that texture", NEEDS_NOTHING, {parse_index}},
    [COMMAND_LAYER] = {"layer",
                       "N" STEPS,
                       "view a layer or face of the target or texture",
                       NEEDS_NOTHING,
                       {parse_index}},
    [COMMAND_CHANNEL] =
        {"channel", "NAME" STEPS, "view one channel", NEEDS_NOTHING, {parse_channel}},
    [COMMAND_ZOOM] =
        {"zoom", "N|in|out", "enlarge the view around the cursor", NEEDS_NOTHING, {parse_zoom}},
    [COMMAND_CURSOR] = {"cursor",
                        "X Y|left|right|up|down",
                        "read a pixel's value out",
                        NEEDS_NOTHING,
                        {parse_pixel}},
    [COMMAND_HIGHLIGHT] =
        {"highlight", SWITCHES, "outline the selected draw", NEEDS_NOTHING, {parse_switch}},
    [COMMAND_PIXEL] = {"pixel",
                       "X Y|here [FILE.json]",
                       "list the draws that touched a pixel",
                       NEEDS_CAPTURED_FRAME,
                       {parse_pixel, parse_optional_path}},
    [COMMAND_SHADER] = {"shader",
                        "save DIR|load DIR|set STAGE BASE64|reset",
                        "edit the selected draw's shaders",
                        NEEDS_CAPTURED_FRAME,
                        {parse_shader}},
    [COMMAND_SCREENSHOT] = {"screenshot",
                            "FILE.png",
                            "save what is seen, HUD included",
                            NEEDS_FINISHED_FRAME,
                            {parse_path}},
    [COMMAND_TARGET] = {"target",
                        "FILE.png",
                        "save the frame, or the selected draw's target",
                        NEEDS_FINISHED_FRAME,
                        {parse_path}},
    [COMMAND_PICTURE] = {"picture",
                         "FILE.png",
                         "save the image that the debugger views",
                         NEEDS_NOTHING,
                         {parse_path}},
    [COMMAND_INSPECT] = {"inspect",
                         "FILE.json",
                         "save the selected draw's state",
                         NEEDS_CAPTURED_FRAME,
                         {parse_path}},
    [COMMAND_DESCRIBE] = {"describe",
                          "frame|draw [ID...]|profile|shaders",
                          "the frozen frame as JSON, for the viewer",
                          NEEDS_NOTHING,
                          {parse_subject}},
    [COMMAND_SNAPSHOT] = {"snapshot",
                          "[FILE.html]",
                          "save the frame as a page to step through offline",
                          NEEDS_CAPTURED_FRAME,
                          {parse_optional_path}},
    [COMMAND_PROFILE] =
        {"profile", "[FILE.json]", "time every draw", NEEDS_CAPTURED_FRAME, {parse_optional_path}},
    [COMMAND_WHAT_IF] = {"what-if",
                         "[FILE.json]",
                         "time the frame with the selected bucket changed",
                         NEEDS_CAPTURED_FRAME,
                         {parse_optional_path}},
    [COMMAND_DIAGNOSE] = {"diagnose",
                          "[FILE.json]",
                          "name what limits the running app",
                          NEEDS_FINISHED_FRAME,
                          {parse_optional_path}},
    [COMMAND_MARK] =
        {"mark", "TEXT", "name this moment in recordings", NEEDS_NOTHING, {parse_mark}},
    [COMMAND_RECORD] = {"record",
                        "start FILE|stop|toggle FILE",
                        "record every frame's figures",
                        NEEDS_NOTHING,
                        {parse_record}},
    [COMMAND_SAVE_LAST] = {"save-last",
                           "FILE.vhud",
                           "save the flight recorder's latest frames",
                           NEEDS_NOTHING,
                           {parse_path}},
    [COMMAND_TRIGGER] = {"trigger",
                         "CONDITION|off",
                         "save them when a frame meets the condition",
                         NEEDS_NOTHING,
                         {parse_trigger}},
    [COMMAND_STATUS] = {"status", "", "the counters as JSON, for vhud ctl", NEEDS_NOTHING},
    [COMMAND_WATCH] = {"watch",
                       "[N]",
                       "the same for each frame, or for N of them",
                       NEEDS_NOTHING,
                       {parse_frame_count}},
    [COMMAND_KEYBOARD] = {"keyboard",
                          SWITCHES,
                          "take the keyboard from the app, as F9 does",
                          NEEDS_NOTHING,
                          {parse_switch}},
    [COMMAND_QUIT] = {"quit", "", "finish all files and end the app", NEEDS_FINISHED_FRAME},
};

static bool parse_command(struct command *command, struct command_words *words,
                          struct error *error) {
    static const struct choices choices = CHOICES("command", command_types);
    int index;
    if (!choices_find(&choices, words_next(words), &index, error)) {
        return false;
    }
    command->id = (enum command_id)index;
    const struct command_type *type = &command_types[index];
    bool parsed = true;
    for (size_t i = 0; parsed && i < COUNT_OF(type->parse) && type->parse[i]; i++) {
        parsed = type->parse[i](command, words, error);
    }
    if (parsed && !words_at_end(words)) {
        parsed = FAIL(error, "unexpected '%.80s'", words_next(words));
    }
    return parsed || FAIL(error, "%s (usage: %s%s%s)", error->text, type->name,
                          *type->arguments ? " " : "", type->arguments);
}

bool command_list_parse(command_list *list, const char *text, const char *directory,
                        struct error *error) {
    struct command_words words = {text + strspn(text, BLANKS ";"), directory};
    do {
        struct command *command = ARRAY_PUSH(list);
        if (!command) {
            return FAIL(error, "out of memory");
        }
        if (!parse_command(command, &words, error)) {
            return false;
        }
        words.cursor += strspn(words.cursor, BLANKS ";");
    } while (*words.cursor);
    return true;
}

void command_list_finish(command_list *list) {
    ARRAY_FOR_EACH (command, list) {
        free(command->path);
        free(command->text);
    }
    ARRAY_FINISH(list);
}

bool command_writes_file(const struct command *command) {
    return command->path && (command->id != COMMAND_SHADER || command->choice == SHADER_SAVE);
}

enum command_needs command_needs(const struct command *command) {
    bool lacks_folder = command->id == COMMAND_SHADER && command->choice >= SHADER_RESET;
    if (command->id == COMMAND_CONSOLE && command->choice == CONSOLE_SAVE) {
        return NEEDS_FINISHED_FRAME;
    }
    return lacks_folder || command_is_freeze_when(command) ? NEEDS_NOTHING
                                                           : command_types[command->id].needs;
}

bool switching_apply(enum switching switching, bool was_on) {
    return switching == SWITCH_TOGGLE ? !was_on : switching == SWITCH_ON;
}

unsigned command_switch_bit(const struct command *command, unsigned bits) {
    unsigned bit = 1U << command->choice;
    return switching_apply(command->switching, bits & bit) ? bits | bit : bits & ~bit;
}

size_t command_destination(const struct command *command, size_t from, size_t count) {
    if (count == 0) {
        return 0;
    }
    size_t steps = (size_t)MIN_OF(command->number, count);
    switch (command->movement) {
    case MOVE_NEXT:
        return MIN_OF(from + steps, count);
    case MOVE_PREVIOUS:
        return from > steps ? from - steps : 1;
    case MOVE_FIRST:
        return 1;
    case MOVE_LAST:
        return count;
    default:
        return command->number <= count ? steps : 0;
    }
}

int command_cycle(const struct command *command, int from, int count) {
    if (command->movement == MOVE_TO) {
        return command->number < (uint64_t)count ? (int)command->number : -1;
    }
    return (from + (command->movement == MOVE_NEXT ? 1 : count - 1)) % count;
}
