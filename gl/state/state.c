#include "gl/state/state.h"

#include "gl/context.h"

#include <assert.h>
#include <string.h>

static size_t query_count(const struct state_row *row) {
    size_t count = 1;
    while (count < COUNT_OF(row->queries) && row->queries[count]) {
        count++;
    }
    return count;
}

static size_t words_per_query(const struct state_row *row) {
    return strlen(row->types) / query_count(row);
}

static void read_item(struct state_item *item) {
    const struct state_row *row = item->row;
    memset(item->v, 0, sizeof item->v);
    for (size_t i = 0; i < query_count(row); i++) {
        row->read(item, row->queries[i], item->v + i * words_per_query(row));
    }
}

static GLuint index_count(const struct state_row *row, GLuint owner) {
    if (!gl_has(row->feature)) {
        return 0;
    }
    if (row->count) {
        return row->count(owner);
    }
    return row->limit ? (GLuint)gl_get_integer(row->limit) : 1;
}

bool state_capture(const struct state_table *table, unsigned tags, GLuint owner, state_set *set) {
    for (size_t r = 0; r < table->count; r++) {
        const struct state_row *row = &table->rows[r];
        unsigned row_tags = row->tags | (row->name ? STATE_NAMED : 0);
        GLuint count = tags == STATE_ALL || (row_tags & tags) ? index_count(row, owner) : 0;
        for (GLuint index = 0; index < count; index++) {
            struct state_item *item = ARRAY_PUSH(set);
            if (!item) {
                return false;
            }
            *item = (struct state_item){row, owner, index};
            read_item(item);
        }
    }
    return !table->more || state_capture(table->more, tags, owner, set);
}

static bool same_words(const struct state_item *first, const struct state_item *second) {
    for (size_t i = 0; i < STATE_MAX_WORDS; i++) {
        if (first->v[i].i != second->v[i].i) {
            return false;
        }
    }
    return true;
}

static void write_if_different(const struct state_item *wanted, const struct state_item *now) {
    if (!same_words(wanted, now)) {
        wanted->row->write(wanted, wanted->v);
    }
}

void state_restore(const state_set *set) {
    ARRAY_FOR_EACH (wanted, set) {
        struct state_item now = *wanted;
        read_item(&now);
        write_if_different(wanted, &now);
    }
}

void state_put_back(state_set *set) {
    state_restore(set);
    ARRAY_FINISH(set);
}

bool state_neutralize(const struct state_table *table, unsigned tags, state_set *saved) {
    if (!state_capture(table, tags, 0, saved)) {
        return false;
    }
    ARRAY_FOR_EACH (now, saved) {
        struct state_item neutral = *now;
        for (size_t i = 0; now->row->types[i]; i++) {
            neutral.v[i].i = now->row->neutral;
        }
        write_if_different(&neutral, now);
    }
    return true;
}

struct state_names state_names_of(const struct state_item *item) {
    return item->row->names ? item->row->names(item) : (struct state_names){.count = 0};
}

bool state_rename(state_set *set, struct gl_object object, GLuint name) {
    bool is_found = false;
    ARRAY_FOR_EACH (item, set) {
        struct state_names names = state_names_of(item);
        for (size_t i = 0; names.kind == object.kind && i < names.count; i++) {
            if (item->v[i].i == object.name) {
                item->v[i].i = name;
                is_found = true;
            }
        }
    }
    return is_found;
}

struct gl_object state_find_deleted(const state_set *set) {
    ARRAY_FOR_EACH (item, set) {
        struct state_names names = state_names_of(item);
        for (size_t i = 0; i < names.count; i++) {
            struct gl_object object = {names.kind, (GLuint)item->v[i].i};
            if (object.name && !gl_object_exists(object)) {
                return object;
            }
        }
    }
    return (struct gl_object){.name = 0};
}

bool state_forget(const struct state_table *table, struct gl_object deleted) {
    state_set bindings = {0};
    bool captured = state_capture(table, STATE_BINDING, 0, &bindings);
    if (state_rename(&bindings, deleted, 0)) {
        state_restore(&bindings);
    }
    ARRAY_FINISH(&bindings);
    return captured;
}

size_t state_list_switches(unsigned tags, struct state_switch *switches, size_t max) {
    size_t count = 0;
    for (const struct state_table *table = &state_of_context; table; table = table->more) {
        for (const struct state_row *row = table->rows; row < table->rows + table->count; row++) {
            bool is_wanted = row->read == state_read_switch && (row->tags & tags);
            GLuint indices = is_wanted ? index_count(row, 0) : 0;
            for (GLuint index = 0; index < indices; index++, count++) {
                if (count < max) {
                    switches[count] = (struct state_switch){row->queries[0] + index, row->neutral};
                }
            }
        }
    }
    return count;
}

bool state_is_enabled(GLenum capability) {
    for (const struct state_table *table = &state_of_context; table; table = table->more) {
        for (const struct state_row *row = table->rows; row < table->rows + table->count; row++) {
            if (row->queries[0] == capability && gl_has(row->feature)) {
                assert(row->read == state_read_switch);
                return gl_IsEnabled(capability);
            }
        }
    }
    return false;
}

void state_store_integers(const struct state_item *item, const GLint *values,
                          union state_word *words) {
    for (size_t i = 0; i < words_per_query(item->row); i++) {
        words[i].i = values[i];
    }
}

void state_store_floats(const struct state_item *item, const GLfloat *values,
                        union state_word *words) {
    for (size_t i = 0; i < words_per_query(item->row); i++) {
        words[i].f = values[i];
    }
}

void state_read_value(const struct state_item *item, GLenum query, union state_word *words) {
    if (item->row->types[0] == 'f') {
        GLfloat values[STATE_MAX_WORDS] = {0};
        gl_GetFloatv(query, values);
        state_store_floats(item, values, words);
    } else {
        GLint values[STATE_MAX_WORDS] = {0};
        gl_GetIntegerv(query, values);
        state_store_integers(item, values, words);
    }
}

void state_read_switch(const struct state_item *item, GLenum query, union state_word *words) {
    words->i = gl_IsEnabled(query + item->index);
}

void state_write_switch(const struct state_item *item, const union state_word *v) {
    gl_set_enabled(item->row->queries[0] + item->index, v[0].i);
}

void state_write_pixel_store(const struct state_item *item, const union state_word *v) {
    gl_PixelStorei(item->row->queries[0], v[0].i);
}

void state_write_hint(const struct state_item *item, const union state_word *v) {
    gl_Hint(item->row->queries[0], v[0].i);
}

void state_read_indexed(const struct state_item *item, GLenum query, union state_word *words) {
    GLint values[STATE_MAX_WORDS] = {0};
    gl_GetIntegeri_v(query, item->index, values);
    state_store_integers(item, values, words);
}

void state_read_range(const struct state_item *item, GLenum query, union state_word *words) {
    GLint64 value = 0;
    gl_GetInteger64i_v(query, item->index, &value);
    words->i = value;
}

void state_write_range(const struct state_item *item, const union state_word *v) {
    if (v[0].i && v[2].i) {
        gl_BindBufferRange(item->row->argument, item->index, v[0].i, v[1].i, v[2].i);
    } else {
        gl_BindBufferBase(item->row->argument, item->index, v[0].i);
    }
}

struct state_names state_names_a_buffer(const struct state_item *item) {
    (void)item;
    return (struct state_names){GL_OBJECT_BUFFER, 1};
}
