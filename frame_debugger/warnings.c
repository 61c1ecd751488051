#include "frame_debugger/warnings.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_WARNINGS = 1000
};

static struct warning *find_or_add(struct warnings *warnings, const struct mistake *mistake) {
    code_address place =
        mistake->is_of_call && mistake->origin ? mistake->origin->stack->frames[0] : 0;
    uint64_t key = id_hash(id_hash(0, &place, sizeof place), mistake->text, strlen(mistake->text));
    struct warning *warning = id_map_get(&warnings->by_text, key);
    if (warning || warnings->list.count == MAX_WARNINGS) {
        return warning;
    }
    warning = calloc(1, sizeof *warning);
    struct warning **slot = warning ? ARRAY_PUSH(&warnings->list) : NULL;
    if (!slot) {
        free(warning);
        return NULL;
    }
    *slot = warning;
    warning->rule = mistake->rule;
    warning->origin = mistake->origin;
    warning->is_of_call = mistake->is_of_call;
    text_format(warning->text, sizeof warning->text, "%s", mistake->text);
    id_map_put(&warnings->by_text, key, warning);
    return warning;
}

void warnings_add(struct warnings *warnings, struct mistake mistake) {
    size_t draw_number = mistake.draw_number;
    struct warning *warning = find_or_add(warnings, &mistake);
    if (!warning || !draw_number ||
        (warning->draws.count && warning->draws.items[warning->draws.count - 1] == draw_number)) {
        return;
    }
    size_t *slot = ARRAY_PUSH(&warning->draws);
    if (slot) {
        *slot = draw_number;
    }
}

static bool concerns(const struct warning *warning, size_t draw_number) {
    ARRAY_FOR_EACH (draw, &warning->draws) {
        if (*draw == draw_number) {
            return true;
        }
    }
    return false;
}

static void add_entry(struct inspector_rows *table, const struct warning *warning) {
    size_t first = warning->draws.count ? warning->draws.items[0] : 0;
    char where[64] = "the frame";
    if (first) {
        text_format(where, sizeof where, "draw %zu", first);
    }
    if (warning->draws.count > 1) {
        text_format_more(where, sizeof where, " and %zu more", warning->draws.count - 1);
    }
    struct inspector_row *row =
        inspector_rows_add(table, INSPECTOR_ROW_ENTRY, "", "%s: %s", where, warning->text);
    row->draw_number = first;
    row->origin = warning->origin;
}

void warnings_describe(const struct warnings *warnings, size_t draw_number,
                       struct inspector_rows *table) {
    ARRAY_FOR_EACH (warning, &warnings->list) {
        if (!draw_number) {
            add_entry(table, *warning);
        } else if (concerns(*warning, draw_number)) {
            struct inspector_row *row =
                inspector_rows_add(table, INSPECTOR_ROW_TEXT, "!", "%s", (*warning)->text);
            row->is_alarming = true;
            row->origin = (*warning)->is_of_call ? (*warning)->origin : NULL;
        }
    }
    if (!draw_number && warnings->list.count == 0) {
        inspector_rows_add(table, INSPECTOR_ROW_TEXT, "", "Nothing looks wrong in this frame.");
    }
}

void warnings_finish(struct warnings *warnings) {
    ARRAY_FOR_EACH (warning, &warnings->list) {
        ARRAY_FINISH(&(*warning)->draws);
        free(*warning);
    }
    ARRAY_FINISH(&warnings->list);
    id_map_finish(&warnings->by_text, NULL);
}
