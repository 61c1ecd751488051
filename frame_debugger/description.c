#include "frame_debugger/description.h"

#include "frame_debugger/picture.h"

#include <stdlib.h>
#include <string.h>

/* A frame's events share few texts, so each is written once and then known by its place. */
struct texts {
    struct json json;
    struct id_map places;
};

static int64_t place_of(struct texts *texts, const char *text) {
    bool is_new = false;
    size_t *place =
        id_map_get_or_add(&texts->places, id_hash(0, text, strlen(text)), sizeof *place, &is_new);
    texts->json.text.failed |= !place;
    if (place && is_new) {
        *place = texts->places.count - 1;
        json_string(&texts->json, NULL, text);
    }
    return place ? (int64_t)*place : 0;
}

static void write_events(struct json *json, const struct frame_summary *summary) {
    struct texts texts = {JSON_FOR_PAGE};
    json_begin_array(&texts.json, NULL);
    json_begin_array(json, "events");
    ARRAY_FOR_EACH (event, &summary->events) {
        json_begin_array(json, NULL);
        json_integer(json, NULL, (int64_t)event->draw_number);
        json_integer(json, NULL, place_of(&texts, event->call));
        json_integer(json, NULL, place_of(&texts, frame_event_name(event).text));
        json_integer(json, NULL, place_of(&texts, event->groups));
        json_integer(json, NULL, (int64_t)event->target);
        json_integer(json, NULL, event->triangles);
        json_end_array(json);
    }
    json_end_array(json);
    json_end_array(&texts.json);
    json_take(json, "texts", &texts.json);
    id_map_finish(&texts.places, free);
}

static void write_targets(struct json *json, const struct frame_summary *summary) {
    json_begin_array(json, "targets");
    ARRAY_FOR_EACH (target, &summary->targets) {
        json_begin_object(json, NULL);
        json_string(json, "name", target->name);
        json_integer(json, "width", target->width);
        json_integer(json, "height", target->height);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_caveats(struct json *json, const struct frame_summary *summary) {
    struct error words;
    json_begin_array(json, "caveats");
    if (caveats_describe_refusal(&summary->caveats, summary->number, &words)) {
        json_string(json, NULL, words.text);
    }
    if (caveats_describe_left_out(&summary->caveats, summary->number, &words)) {
        json_string(json, NULL, words.text);
    }
    json_end_array(json);
}

static void write_warned_draws(struct json *json, const struct warnings *warnings) {
    json_integer(json, "warnings", (int64_t)warnings->list.count);
    json_begin_array(json, "warned_draws");
    ARRAY_FOR_EACH (warning, &warnings->list) {
        ARRAY_FOR_EACH (draw, &(*warning)->draws) {
            json_integer(json, NULL, (int64_t)*draw);
        }
    }
    json_end_array(json);
}

void description_write_frame(struct json *json, const char *key, struct debugger *debugger) {
    const struct frame_summary *summary = debugger_summary(debugger);
    debugger_find_warnings(debugger);
    json_begin_object(json, key);
    json_integer(json, "frame", (int64_t)summary->number);
    json_integer(json, "selected", (int64_t)debugger_selected(debugger));
    json_string(json, "replay", frame_summary_replay(summary));
    json_integer(json, "differing_pixels", (int64_t)summary->differing_pixels);
    parts_write_id(json, "names", summary->origins.names_hash);
    write_caveats(json, summary);
    write_warned_draws(json, debugger_warnings(debugger));
    write_targets(json, summary);
    write_events(json, summary);
    json_end_object(json);
}

static void write_row(struct json *json, const struct inspector_row *row) {
    static const char *const kinds[] = {[INSPECTOR_ROW_HEADING] = "heading",
                                        [INSPECTOR_ROW_FIELD] = "field",
                                        [INSPECTOR_ROW_TEXT] = "text",
                                        [INSPECTOR_ROW_SOURCE] = "source",
                                        [INSPECTOR_ROW_ENTRY] = "entry"};
    json_begin_object(json, NULL);
    json_string(json, "kind", kinds[row->kind]);
    json_string(json, "label", row->label);
    json_string(json, "value", row->value);
    if (row->is_changed) {
        json_string(json, "was", row->was);
    }
    if (row->is_alarming || row->is_faint) {
        json_string(json, "tone", row->is_alarming ? "alarming" : "faint");
    }
    if (row->origin) {
        json_string(json, "origin", origin_describe(row->origin).text);
    }
    if (row->draw_number) {
        json_integer(json, "draw", (int64_t)row->draw_number);
    }
    if (row->swatch) {
        json_integer(json, "swatch", row->swatch);
    }
    json_end_object(json);
}

/* Each heading starts a part, so that a shader's source is written once while its uniforms change.
 */
static void write_sections(struct json *json, const struct inspector_rows *table,
                           struct parts *parts) {
    json_begin_array(json, "sections");
    for (size_t at = 0; at < table->rows.count;) {
        struct json section = JSON_FOR_PAGE;
        json_begin_array(&section, NULL);
        do {
            write_row(&section, &table->rows.items[at++]);
        } while (at < table->rows.count && table->rows.items[at].kind != INSPECTOR_ROW_HEADING);
        json_end_array(&section);
        parts_write_id(json, NULL, parts_add_json(parts, &section));
    }
    json_end_array(json);
    json->text.failed |= table->has_failed;
}

static void write_inspectors(struct json *json, const struct draw_view *view, struct parts *parts) {
    json_begin_array(json, "inspectors");
    for (size_t i = 0; i < INSPECTOR_COUNT; i++) {
        json_begin_object(json, NULL);
        json_string(json, "name", inspector_names[i]);
        json_integer(json, "changes", (int64_t)view->inspectors[i].change_count);
        write_sections(json, &view->inspectors[i], parts);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_textures(struct json *json, const struct draw_view *view, struct parts *parts) {
    json_begin_array(json, "textures");
    for (const struct texture_card *card = view->textures;
         card < view->textures + view->texture_count; card++) {
        json_begin_object(json, NULL);
        json_string(json, "name", card->name);
        json_begin_array(json, "lines");
        for (size_t i = 0; i < COUNT_OF(card->lines); i++) {
            json_string(json, NULL, card->lines[i]);
        }
        json_end_array(json);
        parts_write_id(json, "thumbnail", parts_add_picture(parts, card->thumbnail));
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_choices(struct json *json, const struct debugger *debugger) {
    const struct draw_view *view = &debugger_step(debugger)->view;
    const struct image_selector *shown = &view->selector;
    json_string(json, "title", view->title);
    json_integer(json, "texture", (int64_t)shown->texture);
    json_string(json, "attachment",
                shown->texture ? NULL : frame_attachment_names[shown->attachment]);
    json_begin_array(json, "attachments");
    for (size_t i = 0; i < FRAME_MAX_ATTACHMENTS; i++) {
        if (debugger_attachments(debugger) >> i & 1) {
            json_string(json, NULL, frame_attachment_names[i]);
        }
    }
    json_end_array(json);
    json_integer(json, "level", shown->level);
    json_integer(json, "levels", view->level_count);
    json_integer(json, "layer", shown->layer);
    json_integer(json, "first_layer", view->first_layer);
    json_integer(json, "last_layer", view->last_layer);
    json_bool(json, "is_cube", view->is_cube);
}

/* The same for the pictures of one image, as the draws change it. */
static uint64_t series_of(const struct debugger *debugger) {
    const struct image_selector *shown = &debugger_step(debugger)->view.selector;
    size_t draw = debugger_selected(debugger);
    size_t target = draw ? frame_summary_draw(debugger_summary(debugger), draw)->target : 0;
    return shown->texture ? UINT64_MAX
                          : 1 + target * FRAME_MAX_ATTACHMENTS + (uint64_t)shown->attachment;
}

static void write_image(struct json *json, const struct debugger *debugger, struct parts *parts) {
    const struct step *step = debugger_step(debugger);
    const struct pixels *pixels = &step->pixels;
    struct image picture = {0};
    json->text.failed |= pixels->data && !picture_make(&picture, pixels, CHANNEL_RGB);
    uint64_t id = picture.pixels ? parts_add_to_series(parts, &picture, series_of(debugger)) : 0;
    json_begin_object(json, "image");
    write_choices(json, debugger);
    json_string(json, "values",
                pixels->format != PIXEL_RGBA8 ? "converted"
                : pixels->is_rounded          ? "rounded"
                                              : "exact");
    json_string(json, "problem", pixels->data ? NULL : step->problem.text);
    parts_write_id(json, "picture", id);
    parts_write_id(json, "outline", id ? parts_add_picture(parts, &step->outline) : 0);
    json_end_object(json);
}

void description_write_draw(struct json *json, struct debugger *debugger, unsigned experiments,
                            struct parts *parts) {
    debugger_update_step(debugger, (struct debugger_display){experiments, true});
    const struct draw_view *view = &debugger_step(debugger)->view;
    size_t number = debugger_selected(debugger);
    const struct origin *origin =
        number ? frame_summary_draw(debugger_summary(debugger), number)->origin : NULL;
    json_integer(json, "index", (int64_t)number);
    json_string(json, "origin", origin ? origin_describe(origin).text : NULL);
    json_string(json, "source", origin ? origin_telling_site(origin)->symbol.source : NULL);
    write_inspectors(json, view, parts);
    write_textures(json, view, parts);
    parts_write_id(json, "mesh", parts_add_picture(parts, &view->mesh));
    write_image(json, debugger, parts);
}

void description_write_shaders(struct json *json, struct draw_shaders *shaders) {
    json_begin_object(json, NULL);
    parts_write_id(json, "id", shaders->hash);
    json_bool(json, "is_edited", shaders->is_edited);
    json_begin_array(json, "stages");
    for (size_t stage = 0; stage < SHADER_STAGE_COUNT; stage++) {
        const char *source = draw_shaders_in_use(shaders)->of_stage[stage];
        if (source) {
            json_begin_object(json, NULL);
            json_string(json, "name", choices_name(&shader_stage_choices, stage));
            json_string(json, "source", source);
            json_end_object(json);
        }
    }
    json_end_array(json);
    json_end_object(json);
}
