#include "viewer/snapshot.h"

#include "base/number.h"
#include "base/real_time.h"
#include "frame_debugger/description.h"
#include "viewer/color_key.h"
#include "viewer/page.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_BYTES = SNAPSHOT_MAX_MIB << 20,
    SPARE_BYTES = 256 << 10,  /* for the fields of the last draw, which are no parts */
    STATE_BYTES = 4 << 20,    /* that pictures leave to the state of further draws */
    MIN_DRAW_BYTES = 8 << 20, /* that the events and the profile must leave */
    IMAGE_BYTES = 4 << 20,    /* for each of the selected draw's other images */
    COSTLIEST_DRAWS = 10,
};

/*
 * Each goes through the draws in order, so that a picture differs little from the one before. Those
 * with many to choose from skip some, to spread the ones that they keep over the whole frame.
 */
enum round {
    ROUND_SELECTED,
    ROUND_KEY,       /* the costliest draw, and the last */
    ROUND_LANDMARKS, /* the other costly draws whatever the time, and the ends of passes */
    ROUND_PASSES,
    ROUND_IMAGES, /* the selected draw's other attachments, and its textures */
    ROUND_SPREAD,
    ROUND_REST,
    ROUND_COUNT,
};

struct snapshot_job {
    struct debugger *debugger;
    unsigned experiments;
    size_t selected;
    struct viewer viewer;

    struct json json; /* with the array of draws left open */
    struct parts parts;
    size_t page_bytes;
    int64_t began_ns;

    enum round round;
    size_t next; /* a draw, or an image of the selected one */
    double used_before_round;
    size_t kept_count;
    size_t costliest;
    size_t draw_count;
    size_t texture_count; /* of the selected draw */
    struct {
        bool is_kept;
        bool is_costly;
    } draws[]; /* by number */
};

static void mark_costliest(struct snapshot_job *job, const struct profile *profile) {
    for (size_t place = 0; place < MIN_OF(profile->draw_count, COSTLIEST_DRAWS); place++) {
        size_t costliest = 0;
        for (size_t number = 1; number <= profile->draw_count; number++) {
            if (!job->draws[number].is_costly &&
                (!costliest ||
                 profile->draws[number - 1].cost.ms > profile->draws[costliest - 1].cost.ms)) {
                costliest = number;
            }
        }
        job->draws[costliest].is_costly = true;
        job->costliest = place == 0 ? costliest : job->costliest;
    }
}

static size_t bytes_outside_parts(const struct snapshot_job *job) {
    return job->page_bytes + job->json.text.length + SPARE_BYTES;
}

static void write_profile(struct snapshot_job *job, const struct snapshot_subject *subject) {
    const char *why_not = subject->why_no_profile;
    struct json profile = JSON_FOR_PAGE;
    if (subject->profile) {
        mark_costliest(job, subject->profile);
        profile_write(subject->profile, &profile);
        bool fits = bytes_outside_parts(job) + profile.text.length + MIN_DRAW_BYTES <= MAX_BYTES;
        why_not = fits ? NULL : "it is too large";
    }
    if (why_not) {
        text_finish(&profile.text);
        json_string(&job->json, "why_no_profile", why_not);
    } else {
        json_take(&job->json, "profile", &profile);
    }
}

struct snapshot_job *snapshot_job_create(const struct snapshot_subject *subject,
                                         struct error *error) {
    struct debugger *debugger = subject->debugger;
    size_t draw_count = debugger_summary(debugger)->draws.count;
    struct snapshot_job *job = calloc(1, sizeof *job + (draw_count + 1) * sizeof *job->draws);
    if (!job) {
        error_format(error, "out of memory");
        return NULL;
    }
    *job = (struct snapshot_job){debugger,
                                 subject->experiments,
                                 debugger_selected(debugger),
                                 *debugger_viewer(debugger),
                                 .json = JSON_FOR_PAGE,
                                 .parts = parts_begin(debugger_picture_bases(debugger)),
                                 .page_bytes = strlen(page_head) + strlen(page_tail),
                                 .draw_count = draw_count};
    json_begin_object(&job->json, NULL);
    json_string(&job->json, "app", subject->app);
    json_string(&job->json, "renderer", subject->renderer);
    json_integer(&job->json, "max_mib", SNAPSHOT_MAX_MIB);
    json_integer(&job->json, "max_seconds", SNAPSHOT_MAX_SECONDS);
    json_verbatim(&job->json, "conditions", subject->conditions);
    description_write_frame(&job->json, "frame", debugger);
    if (bytes_outside_parts(job) + MIN_DRAW_BYTES > MAX_BYTES) {
        error_format(error, "the frame has too many events for a page of %d MiB", SNAPSHOT_MAX_MIB);
        snapshot_job_destroy(job);
        return NULL;
    }
    write_profile(job, subject);
    json_begin_array(&job->json, "draws");
    job->began_ns = real_time_ns();
    return job;
}

static void show(struct snapshot_job *job, size_t draw_number, struct viewer viewer) {
    if (draw_number) {
        debugger_select(job->debugger, draw_number);
    }
    *debugger_viewer(job->debugger) = viewer;
}

void snapshot_job_destroy(struct snapshot_job *job) {
    show(job, job->selected, job->viewer);
    text_finish(&job->json.text);
    parts_finish(&job->parts);
    free(job);
}

static double share_of_time(const struct snapshot_job *job) {
    return (double)(real_time_ns() - job->began_ns) / NS_PER_SECOND / SNAPSHOT_MAX_SECONDS;
}

static double share_of_bytes(const struct snapshot_job *job, size_t max_bytes) {
    return (double)(bytes_outside_parts(job) + job->parts.json.text.length) / (double)max_bytes;
}

static double share_used(const struct snapshot_job *job) {
    return MAX_OF(share_of_time(job), share_of_bytes(job, MAX_BYTES - STATE_BYTES));
}

static void keep(struct snapshot_job *job, size_t draw_number, struct image_selector selector) {
    size_t room = MAX_BYTES - MIN_OF(bytes_outside_parts(job), MAX_BYTES);
    job->parts.max_bytes = room;
    job->parts.max_picture_bytes = room - MIN_OF(room, STATE_BYTES);
    if (job->round == ROUND_IMAGES) {
        job->parts.max_picture_bytes =
            MIN_OF(job->parts.max_picture_bytes, job->parts.json.text.length + IMAGE_BYTES);
    }
    show(job, draw_number,
         (struct viewer){INSPECTOR_ASSEMBLY, .selector = selector, .highlights = true, .zoom = 1});
    json_begin_object(&job->json, NULL);
    description_write_draw(&job->json, job->debugger, job->experiments, &job->parts);
    color_key_write(&job->json, &debugger_step(job->debugger)->legend, job->experiments);
    json_end_object(&job->json);
    if (draw_number == job->selected) {
        job->texture_count = debugger_step(job->debugger)->view.texture_count;
    }
    job->kept_count += !job->draws[draw_number].is_kept;
    job->draws[draw_number].is_kept = true;
}

/* A round may use a part of what is left at once, and more as it gets further into the frame. */
static bool is_on_pace(const struct snapshot_job *job, size_t draw_number) {
    const double at_once = 0.2;
    const double by_the_end = 0.7;
    double allowed =
        at_once + (by_the_end - at_once) * (double)draw_number / (double)job->draw_count;
    return share_used(job) <= job->used_before_round + allowed * (1 - job->used_before_round);
}

static bool is_wanted(const struct snapshot_job *job, size_t draw_number) {
    if (job->round == ROUND_SELECTED || !draw_number) {
        return draw_number == job->selected;
    }
    if (job->round == ROUND_KEY) {
        return draw_number == job->costliest || draw_number == job->draw_count;
    }
    if (job->draws[draw_number].is_costly || job->round == ROUND_REST) {
        return true;
    }
    return (job->round == ROUND_SPREAD ||
            frame_summary_ends_pass(debugger_summary(job->debugger), draw_number)) &&
           is_on_pace(job, draw_number);
}

/* These return false at the end of their round. */
static bool keep_next_draw(struct snapshot_job *job) {
    while (job->next <= job->draw_count) {
        size_t number = job->next++;
        if (!job->draws[number].is_kept && is_wanted(job, number)) {
            keep(job, number, (struct image_selector){FRAME_MAIN_ATTACHMENT});
            return true;
        }
    }
    return false;
}

static bool keep_next_image(struct snapshot_job *job) {
    const double most_used = 0.6;
    if (share_used(job) > most_used) {
        return false;
    }
    show(job, job->selected, job->viewer);
    while (job->next < FRAME_MAX_ATTACHMENTS) {
        int attachment = (int)job->next++;
        if (debugger_attachments(job->debugger) >> attachment & 1) {
            keep(job, job->selected, (struct image_selector){attachment});
            return true;
        }
    }
    size_t texture = ++job->next - FRAME_MAX_ATTACHMENTS;
    if (texture > job->texture_count) {
        return false;
    }
    keep(job, job->selected, (struct image_selector){FRAME_MAIN_ATTACHMENT, texture});
    return true;
}

double snapshot_job_run_next(struct snapshot_job *job) {
    if (job->round == ROUND_IMAGES ? !keep_next_image(job) : !keep_next_draw(job)) {
        job->round++;
        job->next = 0;
        job->used_before_round = share_used(job);
    }
    const double nearly_done = 0.99;
    double room_used = share_of_bytes(job, MAX_BYTES - SPARE_BYTES);
    if (job->round == ROUND_COUNT || room_used >= 1 ||
        (job->round > ROUND_LANDMARKS && share_of_time(job) >= 1)) {
        return 1;
    }
    double progress = (double)job->kept_count / (double)(job->draw_count + 1);
    return MIN_OF(MAX_OF(MAX_OF(share_of_time(job), room_used), progress), nearly_done);
}

void snapshot_job_make_page(struct snapshot_job *job, struct text *page) {
    json_end_array(&job->json);
    parts_write(&job->parts, &job->json);
    json_end_object(&job->json);
    text_append_bytes(page, page_head, strlen(page_head));
    page_put_snapshot(page, text_string(&job->json.text));
    text_append_bytes(page, page_tail, strlen(page_tail));
    page->failed |= job->json.text.failed;
}
