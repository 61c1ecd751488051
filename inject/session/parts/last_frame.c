#include "inject/session/parts/last_frame.h"

#include "base/number.h"
#include "base/real_time.h"
#include "inject/session/parts/diagnosing.h"
#include "inject/session/parts/hud_state.h"
#include "inject/session/parts/process.h"
#include "inject/session/parts/recording.h"
#include "inject/session/parts/script.h"
#include "render/software.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    IDLE_MS = 200
};

/* How many frames are copied. An app that draws all the time pays only for the first. */
struct allowance {
    unsigned at_start;
    unsigned after_idle;
};

static const struct allowance with_hud = {300, 3600};
static const struct allowance without_hud = {60, 600};
static const struct allowance for_measuring = {10, 10};

struct last_frame {
    struct surface *surface;
    struct last_frame *next;
    unsigned frames_to_keep;
    bool is_slow; /* the frame under way */
    bool was_slow;
    int64_t presented_ns;
    bool is_on_its_way; /* the driver's present has yet to return */
    pthread_t presenter;
    bool is_kept;
    struct image image;         /* read when it is first needed */
    ARRAY(struct rect) regions; /* of the HUD that it was presented with */
    bool is_covered;            /* by a picture of vhud's */
    uint64_t shown_revision;
};

static struct last_frame *latest;

/* A copy can take longer than a light frame, so it costs most where the HUD costs nothing. */
static struct allowance find_allowance(void) {
    if (hud_state_view()->mode != MODE_HIDDEN) {
        return with_hud;
    }
    const struct options *options = process_options();
    return options->log_path || options->record_path || recording_is_on() ? for_measuring
                                                                          : without_hud;
}

/* A run of a set number of frames is a measurement, and has no use for a copy. */
static unsigned count_frames_at_start(const struct surface *surface) {
    if (script_last_frame()) {
        return 0;
    }
    return surface->native.is_window ? find_allowance().at_start : for_measuring.at_start;
}

static void unlist(const struct last_frame *frame) {
    struct last_frame **link = &latest;
    while (*link && *link != frame) {
        link = &(*link)->next;
    }
    if (*link) {
        *link = frame->next;
    }
}

static struct last_frame *make_latest(struct surface *surface) {
    struct last_frame *frame = surface->last_frame;
    if (!frame && (frame = calloc(1, sizeof *frame))) {
        *frame = (struct last_frame){surface, .frames_to_keep = count_frames_at_start(surface)};
        surface->last_frame = frame;
    }
    if (frame && frame != latest) {
        unlist(frame);
        frame->next = latest;
        latest = frame;
    }
    return frame;
}

/*
 * An app that sleeps between its frames is not idle, but slow. One such frame alone is a hitch,
 * which setting up the copy and freeing it again would only lengthen.
 */
static void follow_pause(struct last_frame *frame) {
    frame->is_slow =
        frame->presented_ns && real_time_ns() - frame->presented_ns >= IDLE_MS * NS_PER_MS;
    if (!frame->is_slow) {
        return;
    }
    struct frame_duration time = frame_clock_peek(&frame->surface->clock);
    if (time.frame_ms - time.busy_ms >= IDLE_MS) {
        frame->frames_to_keep = find_allowance().after_idle;
    } else if (frame->was_slow || frame->is_kept) {
        frame->frames_to_keep = MAX_OF(frame->frames_to_keep, 1U);
    }
}

static bool is_worth_keeping(const struct last_frame *frame) {
    return frame->frames_to_keep > 0 && process_settings()->last_frame;
}

bool last_frame_plan(struct surface *surface) {
    struct last_frame *frame = surface->last_frame;
    if (frame) {
        follow_pause(frame);
    }
    return frame && is_worth_keeping(frame) && !diagnosing_times_calls(surface);
}

void last_frame_keep(struct surface *surface) {
    struct last_frame *frame = make_latest(surface);
    if (!frame) {
        return;
    }
    frame->was_slow = frame->is_slow;
    image_finish(&frame->image);
    frame->is_on_its_way = true;
    frame->presenter = pthread_self();
    frame->is_covered = false;
    frame->is_kept = false;
    if (!is_worth_keeping(frame)) {
        surface->ops->stop_keeping(surface);
    } else if (surface->width && !diagnosing_times_calls(surface)) {
        frame->frames_to_keep--;
        frame->is_kept = surface->ops->keep_frame(surface);
    }
}

static bool add_regions(struct last_frame *frame, const struct draw_list *hud) {
    ARRAY_FOR_EACH (region, &hud->regions) {
        struct rect *added = ARRAY_PUSH(&frame->regions);
        if (!added) {
            return false;
        }
        *added = *region;
    }
    return true;
}

void last_frame_note_hud(struct surface *surface, const struct draw_list *hud) {
    struct last_frame *frame = surface->last_frame;
    if (frame) {
        frame->shown_revision = hud_state_revision();
        frame->regions.count = 0;
        frame->is_kept &= !hud || add_regions(frame, hud);
    }
}

void last_frame_note_presented(void) {
    for (struct last_frame *frame = latest; frame; frame = frame->next) {
        if (frame->is_on_its_way && pthread_equal(frame->presenter, pthread_self())) {
            frame->is_on_its_way = false;
            frame->presented_ns = real_time_ns();
        }
    }
}

struct surface *last_frame_surface(size_t index) {
    const struct last_frame *frame = latest;
    for (; frame && index > 0; index--) {
        frame = frame->next;
    }
    return frame ? frame->surface : NULL;
}

bool last_frame_is_at_hand(struct surface *surface) {
    struct last_frame *frame = surface->last_frame;
    if (!frame->is_kept || frame->is_on_its_way) {
        return false;
    }
    frame->is_kept = frame->image.pixels || surface->ops->read_kept_frame(surface, &frame->image);
    return frame->is_kept;
}

bool last_frame_take_change(struct surface *surface) {
    struct last_frame *frame = surface->last_frame;
    if (frame->is_on_its_way || frame->shown_revision == hud_state_revision()) {
        return false;
    }
    frame->shown_revision = hud_state_revision();
    return true;
}

bool last_frame_paint(struct surface *surface, const struct draw_list *hud, struct image *image) {
    const struct image *bare = &surface->last_frame->image;
    if (!last_frame_is_at_hand(surface) ||
        (hud && (hud->width != bare->width || hud->height != bare->height)) ||
        !image_allocate(image, bare->width, bare->height)) {
        return false;
    }
    memcpy(image->pixels, bare->pixels, (size_t)bare->width * bare->height * 4);
    if (hud) {
        software_paint(image, hud);
    }
    return true;
}

bool last_frame_show(struct surface *surface, const struct draw_list *hud) {
    struct last_frame *frame = surface->last_frame;
    size_t presented_regions = frame->regions.count;
    if (!frame->is_covered && presented_regions + hud->regions.count == 0) {
        return true;
    }
    struct image image = {0};
    bool is_shown =
        last_frame_paint(surface, hud, &image) && add_regions(frame, hud) &&
        surface->ops->show_picture(
            surface, &(struct window_picture){&image, frame->regions.items, frame->regions.count});
    frame->regions.count = presented_regions;
    frame->is_covered |= is_shown;
    image_finish(&image);
    return is_shown;
}

void last_frame_forget(struct surface *surface) {
    struct last_frame *frame = surface->last_frame;
    if (frame) {
        surface->ops->leave_window(surface);
        unlist(frame);
        image_finish(&frame->image);
        ARRAY_FINISH(&frame->regions);
        free(frame);
        surface->last_frame = NULL;
    }
}

void last_frame_forget_all(void) {
    latest = NULL;
}
