#include "gl/context.h"

#include "base/log.h"
#include "gl/edits.h"
#include "gl/exit_handlers.h"
#include "gl/fence_race.h"
#include "gl/lists.h"
#include "gl/object_record.h"
#include "gl/own_objects.h"
#include "gl/rebinding.h"

#include <stdlib.h>
#include <string.h>

THREAD_LOCAL struct gl_context *gl_current;
THREAD_LOCAL struct gl_binding gl_current_binding;

static struct gl_share_group *create_share_group(void) {
    struct gl_share_group *group = calloc(1, sizeof *group);
    if (group) {
        pthread_mutex_init(&group->lock, NULL);
        gl_own_table_init(&group->own);
    }
    return group;
}

struct gl_context *gl_context_create(struct gl_context *shared) {
    struct gl_context *context = calloc(1, sizeof *context);
    if (!context) {
        return NULL;
    }
    context->share_group = shared ? shared->share_group : create_share_group();
    if (!context->share_group) {
        free(context);
        return NULL;
    }
    gl_own_table_init(&context->own);
    static atomic_uint made;
    context->number = ++made;
    if (!shared) {
        context->share_group->number = context->number;
    }
    context->share_group->contexts++;
    return context;
}

void gl_context_destroy(struct gl_context *context) {
    gl_rebinding_set_due(context, false);
    struct gl_share_group *group = context->share_group;
    if (--group->contexts == 0) {
        id_map_finish(&group->records, gl_record_free);
        id_map_finish(&group->lists, gl_list_destroy);
        gl_own_table_finish(&group->own);
        free(group->composite);
        pthread_mutex_destroy(&group->lock);
        free(group);
    }
    gl_list_destroy(context->compiling.list);
    id_map_finish(&context->edited, gl_edits_forget);
    id_map_finish(&context->kept_variants, gl_program_variant_forget);
    id_map_finish(&context->records, gl_record_free);
    gl_own_table_finish(&context->own);
    free(context->composite);
    free(context->mip_color_textures);
    free(context->sampler_cache);
    free(context->sampled_draws);
    free(context->usage);
    free(context->pixel_flow);
    free(context);
}

bool gl_no_error_is_forced(void) {
    const char *value = getenv(GL_NO_ERROR_VARIABLE);
    return value && !strchr("0nNfF", value[0]);
}

/* A driver's own configuration may turn it on too. */
static bool has_no_error_flag(const struct gl_features *features) {
    if (features->version < (features->is_es ? 32 : 30)) {
        return gl_no_error_is_forced();
    }
    return gl_get_integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_NO_ERROR_BIT;
}

void gl_context_set_current(struct gl_context *context) {
    gl_current = context;
    if (context && context->features.version == 0) {
        gl_features_detect(&context->features);
        context->reports_no_errors |= has_no_error_flag(&context->features);
        const char *renderer = (const char *)gl_GetString(GL_RENDERER);
        text_format(context->renderer, sizeof context->renderer, "%s", renderer ? renderer : "n/a");
        const char *driver = (const char *)gl_GetString(GL_VERSION);
        text_format(context->driver, sizeof context->driver, "%s", driver ? driver : "");
        const char *vendor = (const char *)gl_GetString(GL_VENDOR);
        context->quirks =
            gl_quirks_detect(vendor ? vendor : "", context->renderer, context->driver);
        if (context->quirks.frees_tables_at_exit) {
            gl_exit_handlers_guard(vendor);
        }
        if (context->quirks.frees_fences_early) {
            gl_fence_race_close(vendor);
        }
        log_debug(LOG_DRIVER, "context %u is %s on %s", context->number, context->driver,
                  context->renderer);
    }
}
