/*
 * `freeze when`. While it is armed every frame is captured, and one that meets the condition is
 * frozen before its present.
 */
#pragma once

#include "inject/api/surface.h"
#include "inject/session/parts/queue.h"

/* Takes the place of an earlier one, and holds back the commands that follow `queued`. */
bool freeze_condition_arm(const struct queued *queued, struct error *error);

/* Drops the commands of its batch that count on the freeze, and lets the others run. */
void freeze_condition_cancel(void);

/* The viewer that armed it; 0 for none. */
uint64_t freeze_condition_viewer(void);

/* For a process that turns out not to follow the script. It only stores. */
void freeze_condition_forget(void);

/* NULL unless it is armed. */
const char *freeze_condition_text(void);

/* For each frame, in this order. */
void freeze_condition_plan(struct frame_plan *plan);
void freeze_condition_judge(struct surface *surface);
void freeze_condition_publish(struct surface *surface, const struct frame_duration *time);

/* The texts hold until the next of those. */
struct hud_condition freeze_condition_describe(void);

/* As the app ends: says so if it is still armed. True if the script's files are missing for that.
 */
bool freeze_condition_report_end(void);
