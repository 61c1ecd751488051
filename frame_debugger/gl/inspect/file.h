/* GL's part of the `inspect` file: one draw's arguments, state and calls. */
#pragma once

#include "base/json.h"
#include "frame_debugger/draw_view.h"
#include "frame_debugger/gl/replay.h"

/* Replays up to the draw. `issue` carries out each event. */
void inspect_write_draw(struct json *json, const struct frame *frame, size_t draw_number,
                        const struct draw_view *view, struct replay_visitor issue);

/* For file.c: the fields that say what state the draw has, once a replay has reached it. */
void inspect_write_state(struct json *json, const struct frame *frame,
                         const struct frame_event *event);
