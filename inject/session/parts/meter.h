/* Choosing what to measure of a surface's frames, and turning the reports into its history. */
#pragma once

#include "inject/api/surface.h"
#include "profiler/recording/frames.h"

/* One for each surface. NULL without memory. */
struct meter *meter_create(void);
void meter_destroy(struct meter *meter);

/* For each frame, in this order. The second takes the finished plan. */
void meter_plan(struct surface *surface, struct frame_plan *plan);
void meter_begin_frame(struct surface *surface, const struct frame_plan *plan);
struct report_request meter_request_report(struct surface *surface);
void meter_collect(struct surface *surface);
void meter_publish(struct surface *surface, uint64_t frame, const struct frame_duration *time);

/* Of the frame that was published last. It holds until the next plan. */
const struct frame_record *meter_record(const struct surface *surface);

/* Hands the newest frame's figures to `status` and `watch`. */
void meter_publish_status(const struct surface *surface, uint64_t frame, bool is_presented);

/* Has the costly counters read in the next frame, since a command may have opened their panel. */
void meter_poll_soon(void);

/* About what share of the busy time the newest frame's calls take; may be UNKNOWN. */
double meter_share_of_calls(const struct surface *surface);

/* Sets the model's measurements. */
void meter_describe(struct surface *surface, struct hud_model *model);
