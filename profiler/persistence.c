#include "profiler/persistence.h"

#include "base/array.h"
#include "base/id_map.h"
#include "base/log.h"
#include "base/symbol.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    RETEST_FRAMES = 32,
    MULTI_DRAW_RETEST_FRAMES = 256,
    MAX_IDLE_FRAMES = 3, /* of a ping-pong target, which alternates with others */
};

/* A part of an image that the app has started afresh: cleared, invalidated or wholly replaced. */
struct region {
    struct image_part part;
    bool is_fresh;   /* it holds nothing that an earlier frame drew */
    bool is_drawn;   /* since it was started */
    bool is_used;    /* drawn to in this frame, while fresh */
    unsigned streak; /* the frames in a row in which it was used */
    unsigned idle_frames;
    bool began_with_app;
    bool is_covered_by_many;     /* draws, so only the last shows if they cover it */
    uint64_t covering_signature; /* the signature of the draw that started it, if one did */
    const void *thread;
    const void *presenter;
};

struct image {
    uint64_t id;
    bool is_persistent;
    bool feeds_undecided;  /* it flows into an image that may yet prove persistent */
    bool has_stale_pixels; /* from a region that a frame has skipped */
    bool accumulates;      /* a draw was tried, and did not cover it */
    bool is_read;
    bool is_read_late; /* read back after the end of the frame that drew it */
    ARRAY(struct region) regions;
    /* The images whose pixels it holds, directly or not */
    ARRAY(struct source {
        uint64_t id;
        unsigned revision; /* of that image's own sources, when they were added */
    })
    sources;
    unsigned revision;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct id_map images;
static atomic_bool has_offscreen;
static bool are_queries_persistent; /* a persistent draw was conditional on one */
static THREAD_LOCAL char this_thread;

static void for_each_image(void (*visit)(struct image *image, const void *data), const void *data) {
    for (size_t slot = 0; slot < images.capacity; slot++) {
        if (images.slots[slot].value) {
            visit(images.slots[slot].value, data);
        }
    }
}

static bool is_whole(const struct image_part *part) {
    return memcmp(&part->area, &WHOLE_IMAGE, sizeof part->area) == 0;
}

static bool contains(const struct image_part *outer, const struct image_part *inner) {
    const struct image_area *big = &outer->area;
    const struct image_area *small = &inner->area;
    return outer->aspect == inner->aspect && outer->level == inner->level &&
           (outer->layer == inner->layer || outer->layer == IMAGE_ALL_LAYERS) &&
           !(inner->bits & ~outer->bits) && big->left <= small->left &&
           big->bottom <= small->bottom && big->right >= small->right && big->top >= small->top;
}

static bool overlaps(const struct image_part *one, const struct image_part *other) {
    bool shares_layer = one->layer == other->layer || one->layer == IMAGE_ALL_LAYERS ||
                        other->layer == IMAGE_ALL_LAYERS;
    return one->aspect == other->aspect && one->level == other->level && shares_layer &&
           one->area.left < other->area.right && other->area.left < one->area.right &&
           one->area.bottom < other->area.top && other->area.bottom < one->area.top;
}

static void mark_sources_persistent(const struct image *image) {
    ARRAY_FOR_EACH (source, &image->sources) {
        struct image *upstream = id_map_get(&images, source->id);
        if (upstream) {
            upstream->is_persistent = true;
        }
    }
}

static void mark_persistent(struct image *image) {
    image->is_persistent = true;
    mark_sources_persistent(image);
}

/*
 * At the launch there are no earlier frames to wait for. An offscreen image may first be read in
 * frame 2, and one that is not read at all may be a texture that the app is baking.
 */
static bool is_warm(const struct image *image, const struct region *region) {
    unsigned needed = PERSISTENCE_WARM_UP_FRAMES;
    if (region->part.is_disposable ||
        (region->began_with_app && (region->part.window || image->is_read))) {
        needed = region->is_covered_by_many ? PERSISTENCE_WARM_UP_FRAMES / 2
                 : region->part.window      ? 1
                                            : 2;
    }
    return region->streak >= needed;
}

static bool is_transient(const struct image *image, const struct region *region) {
    return region && !image->is_persistent && !image->feeds_undecided && is_warm(image, region);
}

static struct region *find_fresh(const struct image *image, const struct image_part *part) {
    if (!image || image->is_persistent) {
        return NULL;
    }
    ARRAY_FOR_EACH (region, &image->regions) {
        if (region->is_fresh && contains(&region->part, part)) {
            return region;
        }
    }
    return NULL;
}

static struct region *find_same(const struct image *image, const struct image_part *part) {
    ARRAY_FOR_EACH (region, &image->regions) {
        if (contains(&region->part, part) && contains(part, &region->part)) {
            return region;
        }
    }
    return NULL;
}

static struct image *find_or_add(const struct image_part *part) {
    struct image *image = id_map_get_or_add(&images, part->image, sizeof *image, &(bool){0});
    if (image) {
        image->id = part->image;
        image->is_persistent |= part->is_exposed;
    }
    if (!part->window) {
        has_offscreen = true;
    }
    return image;
}

static struct region *add_region(struct image *image) {
    struct region *region =
        image->regions.count < PERSISTENCE_MAX_REGIONS ? ARRAY_PUSH(&image->regions) : NULL;
    if (!region) {
        log_debug(LOG_APP, "it clears an image in too many parts, so draws to it are spared");
        mark_persistent(image);
    }
    return region;
}

static void mark_fresh(struct image *image, const struct image_part *part) {
    bool holds_pixels = false;
    ARRAY_FOR_EACH (region, &image->regions) {
        if (contains(part, &region->part)) {
            region->is_fresh = true;
            region->is_drawn = false;
        }
        holds_pixels |= region->is_drawn;
    }
    if (!holds_pixels) {
        image->sources.count = 0;
    }
    image->has_stale_pixels &= !is_whole(part);
}

/* Within a region that is fresh already, it is only one more draw. */
static struct region *start(struct image *image, const struct image_part *part) {
    if (!image || image->is_persistent) {
        return NULL;
    }
    struct image_part whole = *part;
    if (part->is_disposable && part->aspect == ASPECT_COLOR) {
        whole.area = WHOLE_IMAGE;
        whole.bits = ~0U;
        part = &whole;
    }
    struct region *region = find_same(image, part);
    struct region *outer = find_fresh(image, part);
    if (outer && (outer != region || part == &whole)) {
        return outer;
    }
    if (part->is_partly_repainted && !is_whole(part)) {
        return NULL;
    }
    region = region ? region : add_region(image);
    if (region) {
        region->part = *part;
        mark_fresh(image, part);
    }
    return region;
}

bool persistence_start(const struct image_part *part) {
    pthread_mutex_lock(&lock);
    struct image *image = find_or_add(part);
    struct region *region = start(image, part);
    if (region && is_whole(part)) {
        region->is_covered_by_many = false;
    }
    bool is_altered = is_transient(image, region);
    pthread_mutex_unlock(&lock);
    return is_altered;
}

static bool lacks_start(const struct image_part *part) {
    return part->aspect == ASPECT_COLOR && !find_fresh(id_map_get(&images, part->image), part);
}

static bool is_blank(const struct image_part *part) {
    const struct region *region = find_fresh(id_map_get(&images, part->image), part);
    return region && !region->is_drawn;
}

bool persistence_is_blank(const struct image_part *part) {
    pthread_mutex_lock(&lock);
    bool answer = is_blank(part);
    pthread_mutex_unlock(&lock);
    return answer;
}

static bool tests_may_reject(const struct pixel_operation *draw) {
    for (size_t i = 0; i < draw->read_count; i++) {
        if (!is_blank(&draw->read[i]) || draw->read[i].aspect == ASPECT_STENCIL) {
            return true;
        }
    }
    return false;
}

static enum covering expect_covering(const struct pixel_operation *draw,
                                     const struct image_part *part) {
    const struct image *image = id_map_get(&images, part->image);
    if (!is_whole(part) || part->is_exposed || tests_may_reject(draw) ||
        (image && (image->is_persistent || image->accumulates))) {
        return COVERING_NO;
    }
    const struct region *region = image ? find_same(image, part) : NULL;
    if (!region || region->covering_signature != draw->signature ||
        region->streak < PERSISTENCE_WARM_UP_FRAMES) {
        return COVERING_UNTRIED;
    }
    if (region->is_covered_by_many) {
        return region->streak % MULTI_DRAW_RETEST_FRAMES ? COVERING_PENDING : COVERING_UNTRIED;
    }
    return region->streak % RETEST_FRAMES ? COVERING_YES : COVERING_UNTRIED;
}

/* False if the draw must be tried first. */
static bool start_by_draw(const struct pixel_operation *draw, const struct image_part *part) {
    if (part->is_disposable) {
        start(find_or_add(part), part);
        return true;
    }
    enum covering covering = draw->signature ? expect_covering(draw, part) : COVERING_NO;
    if (covering == COVERING_NO) {
        return true;
    }
    covering = draw->covering == COVERING_UNTRIED ? covering : draw->covering;
    struct image *image = find_or_add(part);
    bool is_pending = covering == COVERING_PENDING;
    struct region *region = covering == COVERING_YES || is_pending ? start(image, part) : NULL;
    if (region) {
        /* It may have begun to accumulate, which the trial shows too late for these draws. */
        if (is_pending && !region->is_covered_by_many) {
            region->streak = 0;
        }
        region->is_covered_by_many = is_pending;
        region->covering_signature = draw->signature;
    } else if (image && covering == COVERING_NO) {
        image->accumulates = true;
    }
    return covering != COVERING_UNTRIED;
}

void persistence_refute_covering(uint64_t id) {
    pthread_mutex_lock(&lock);
    struct image *image = id_map_get(&images, id);
    bool was_pending = false;
    for (size_t i = 0; image && i < image->regions.count; i++) {
        was_pending |= image->regions.items[i].is_covered_by_many;
    }
    if (was_pending) {
        mark_sources_persistent(image);
        image->accumulates = true;
        image->regions.count = 0;
    }
    pthread_mutex_unlock(&lock);
}

/* A draw that makes one mip level from the others does not read those that are still to come. */
static bool is_later_mip_level(const struct pixel_operation *draw, const struct image_part *part) {
    for (size_t i = 0; i < draw->written_count; i++) {
        const struct image_part *target = &draw->written[i];
        if (target->image == part->image && part->level > target->level) {
            return true;
        }
    }
    return false;
}

/* `part` is NULL for a texture that is sampled, of which any part may be read. */
static void note_read(struct image *image, const struct image_part *part,
                      const struct pixel_operation *draw) {
    image->is_read = true;
    bool is_stale = image->has_stale_pixels;
    ARRAY_FOR_EACH (region, &image->regions) {
        is_stale |= !region->is_fresh && (part ? overlaps(&region->part, part)
                                               : !is_later_mip_level(draw, &region->part));
    }
    if (is_stale) {
        mark_persistent(image);
    }
}

/* An app may read a frame back just after its end, but no later. */
void persistence_read_back(uint64_t id) {
    pthread_mutex_lock(&lock);
    struct image *image = id_map_get(&images, id);
    for (size_t i = 0; image && i < image->regions.count; i++) {
        const struct region *region = &image->regions.items[i];
        image->is_read = true;
        image->is_read_late |= !region->is_fresh;
        if (!region->is_fresh && region->idle_frames > 0) {
            mark_persistent(image);
        }
    }
    pthread_mutex_unlock(&lock);
}

static struct source *find_source(struct image *image, uint64_t id) {
    ARRAY_FOR_EACH (source, &image->sources) {
        if (source->id == id) {
            return source;
        }
    }
    struct source *source = ARRAY_PUSH(&image->sources);
    if (source) {
        *source = (struct source){id, ~0U};
        image->revision++;
    }
    return source;
}

static void add_flow(struct image *from, struct image *to) {
    struct source *known = find_source(to, from->id);
    if (known && known->revision == from->revision) {
        return;
    }
    bool is_added = known != NULL;
    if (known) {
        known->revision = from->revision;
    }
    ARRAY_FOR_EACH (source, &from->sources) {
        is_added &= source->id == to->id || find_source(to, source->id);
    }
    if (!is_added) {
        mark_persistent(from);
    }
}

struct destinations {
    size_t count;
    struct image *images[PERSISTENCE_MAX_TARGETS];
    bool any_is_persistent;
    bool are_transient;
};

static struct destinations note_writes(const struct pixel_operation *operation) {
    struct destinations to = {.any_is_persistent = operation->writes_elsewhere,
                              .are_transient = !operation->writes_elsewhere};
    for (size_t i = 0; i < operation->written_count; i++) {
        const struct image_part *part = &operation->written[i];
        struct image *image = id_map_get(&images, part->image);
        struct region *region = find_fresh(image, part);
        if (region) {
            region->is_drawn = true;
            region->is_used = true;
            region->thread = &this_thread;
            to.images[to.count++] = image;
        }
        to.are_transient &= is_transient(image, region);
        /* An app may rely on a window's old depth, but textures rarely affect depth. */
        to.any_is_persistent |= !region && (!part->is_disposable || part->aspect == ASPECT_COLOR);
    }
    return to;
}

static void note_flow(struct image *from, const struct destinations *to) {
    if (to->any_is_persistent) {
        mark_persistent(from);
        return;
    }
    for (size_t i = 0; i < to->count; i++) {
        if (to->images[i] != from) {
            add_flow(from, to->images[i]);
        }
    }
}

static enum persistence add(const struct pixel_operation *operation) {
    struct image *read[COUNT_OF(operation->read) + PERSISTENCE_MAX_READS];
    size_t count = 0;
    for (size_t i = 0; i < operation->read_count + operation->sampled_count; i++) {
        const struct image_part *part = i < operation->read_count ? &operation->read[i] : NULL;
        read[count] =
            id_map_get(&images, part ? part->image : operation->sampled[i - operation->read_count]);
        if (read[count]) {
            note_read(read[count++], part, operation);
        }
    }
    for (size_t i = 0; i < operation->written_count; i++) {
        if (lacks_start(&operation->written[i]) &&
            !start_by_draw(operation, &operation->written[i])) {
            return PERSISTENCE_TRY_COVERING;
        }
    }
    struct destinations to = note_writes(operation);
    are_queries_persistent |= operation->is_conditional && to.any_is_persistent;
    if (operation->is_counted && are_queries_persistent) {
        to.any_is_persistent = true;
        to.are_transient = false;
    }
    for (size_t i = 0; i < count; i++) {
        note_flow(read[i], &to);
    }
    return to.are_transient ? PERSISTENCE_TRANSIENT : PERSISTENCE_PERSISTENT;
}

enum persistence persistence_add(const struct pixel_operation *operation) {
    pthread_mutex_lock(&lock);
    enum persistence answer = add(operation);
    pthread_mutex_unlock(&lock);
    return answer;
}

struct present {
    const void *presenter;
    bool is_first;
};

/* An offscreen region goes by the frames of the surface that its thread presents next. */
static bool belongs_to(const struct region *region, const void *presenter) {
    if (region->part.window) {
        return region->part.window == presenter;
    }
    return region->is_used ? region->thread == &this_thread : region->presenter == presenter;
}

static bool may_be_ping_pong(const struct image *image, const struct region *region) {
    return region->is_drawn && image->is_read && !image->is_read_late && !region->part.window &&
           is_whole(&region->part);
}

/* False if the region is to be dropped. */
static bool close_region(struct image *image, struct region *region,
                         const struct present *present) {
    if (region->is_used) {
        region->began_with_app = region->streak ? region->began_with_app : present->is_first;
        region->streak++;
        region->idle_frames = 0;
        region->presenter = present->presenter;
        region->is_used = false;
        region->is_fresh = !region->is_drawn;
        return true;
    }
    if (region->part.is_disposable) {
        return is_whole(&region->part);
    }
    if (may_be_ping_pong(image, region) && region->idle_frames++ < MAX_IDLE_FRAMES) {
        return true;
    }
    if (region->is_drawn) {
        image->has_stale_pixels = true;
        image->is_persistent |= region->part.window && region->part.aspect == ASPECT_COLOR;
        mark_sources_persistent(image);
    }
    region->streak = 0;
    return !region->is_drawn;
}

static void close_image(struct image *image, const void *data) {
    const struct present *present = data;
    image->feeds_undecided = false;
    for (size_t i = image->regions.count; i-- > 0;) {
        struct region *region = &image->regions.items[i];
        if (belongs_to(region, present->presenter) && !close_region(image, region, present)) {
            *region = image->regions.items[--image->regions.count];
        }
    }
}

static void mark_sources_undecided(struct image *image, const void *unused) {
    (void)unused;
    bool is_undecided = image->is_persistent;
    ARRAY_FOR_EACH (region, &image->regions) {
        is_undecided |= region->is_drawn && !is_warm(image, region);
    }
    for (size_t i = 0; is_undecided && i < image->sources.count; i++) {
        struct image *upstream = id_map_get(&images, image->sources.items[i].id);
        if (upstream) {
            upstream->feeds_undecided = true;
        }
    }
}

void persistence_end_frame(const void *presenter, bool is_first) {
    pthread_mutex_lock(&lock);
    for_each_image(close_image, &(struct present){presenter, is_first});
    for_each_image(mark_sources_undecided, NULL);
    pthread_mutex_unlock(&lock);
}

bool persistence_has_offscreen(void) {
    return has_offscreen;
}

static void release(void *data) {
    struct image *image = data;
    if (image) {
        ARRAY_FINISH(&image->regions);
        ARRAY_FINISH(&image->sources);
        free(image);
    }
}

void persistence_forget_image(uint64_t image) {
    pthread_mutex_lock(&lock);
    release(id_map_remove(&images, image));
    pthread_mutex_unlock(&lock);
}

/* The next surface may get its address. */
static void forget_streaks(struct image *image, const void *presenter) {
    ARRAY_FOR_EACH (region, &image->regions) {
        if (region->presenter == presenter) {
            region->streak = 0;
        }
    }
}

void persistence_forget_presenter(const void *presenter) {
    pthread_mutex_lock(&lock);
    for_each_image(forget_streaks, presenter);
    pthread_mutex_unlock(&lock);
}

void persistence_forget_all(void) {
    pthread_mutex_lock(&lock);
    id_map_finish(&images, release);
    has_offscreen = false;
    are_queries_persistent = false;
    pthread_mutex_unlock(&lock);
}
