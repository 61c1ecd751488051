/* Parsing the arguments of commands. */
#pragma once

#include "hud/command.h"

#include <limits.h>

#define BLANKS " \t\r\n"

struct command_words {
    const char *cursor;
    const char *directory;
    char word[PATH_MAX];
};

bool words_at_end(struct command_words *words);

/* "" at the end of the command. */
const char *words_next(struct command_words *words);

argument_parser parse_mode;
argument_parser parse_panel;
argument_parser parse_experiment;
argument_parser parse_criterion;
argument_parser parse_switch;
argument_parser parse_toggle;
argument_parser parse_movement;
argument_parser parse_optional_path;
argument_parser parse_path;
argument_parser parse_inspector;
argument_parser parse_attachment;
argument_parser parse_image;
argument_parser parse_subject;
argument_parser parse_channel;
argument_parser parse_index;
argument_parser parse_zoom;
argument_parser parse_speed;
argument_parser parse_pixel;
argument_parser parse_shader;
argument_parser parse_order;
argument_parser parse_console;
argument_parser parse_filter;
argument_parser parse_mark;
argument_parser parse_record;
argument_parser parse_trigger;
argument_parser parse_freeze;
argument_parser parse_frame_count;
