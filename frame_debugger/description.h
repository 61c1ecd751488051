/* A frozen frame as the documents that the viewer's page shows. viewer/page/frame/types.d.ts has
 * their fields. */
#pragma once

#include "frame_debugger/debugger.h"

/* What holds for the whole frame. It finds the warnings. */
void description_write_frame(struct json *json, const char *key, struct debugger *debugger);

/* Adds the selected draw and the viewed image to an open object, outlined whatever the HUD shows.
 */
void description_write_draw(struct json *json, struct debugger *debugger, unsigned experiments,
                            struct parts *parts);

void description_write_shaders(struct json *json, struct draw_shaders *shaders);
