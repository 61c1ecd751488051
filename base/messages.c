#include "base/messages.h"

#include "base/id_map.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

const char *const message_kind_names[MESSAGE_KIND_COUNT] = {
    [MESSAGE_DRIVER] = "driver",     [MESSAGE_ERROR] = "error",   [MESSAGE_SHADER] = "shader",
    [MESSAGE_RESOURCE] = "resource", [MESSAGE_MARKER] = "marker", [MESSAGE_ADVICE] = "advice",
};

const struct choices message_kind_choices = CHOICES("kind", message_kind_names);

struct entry {
    struct message message;
    bool has_key;
    uint64_t key; /* else a hash of the text */
    size_t text_room;
    uint64_t seen_at_revision;
    uint64_t worded_at_revision;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct entry) kinds[MESSAGE_KIND_COUNT];
static uint64_t serials;
static uint64_t dropped;
static uint64_t revision;
static atomic_ulong current_frame = 1;
static atomic_bool takes_nothing;

static bool is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character < 0xa0);
}

/* Writes the plain form of the next character, at most 8 bytes, and returns its length. */
static size_t write_plain(const char **cursor, char *out) {
    static const char digits[] = "0123456789abcdef";
    const char *start = *cursor;
    uint32_t character = text_next_character(cursor);
    size_t size = (size_t)(*cursor - start);
    if (character == '\r' && **cursor == '\n') {
        return 0;
    }
    bool is_malformed = character == TEXT_REPLACEMENT_CHARACTER && size == 1;
    if (character == '\t') {
        start = " ";
    } else if (is_malformed || (is_control(character) && character != '\n')) {
        for (size_t i = 0; i < size; i++) {
            unsigned char byte = (unsigned char)start[i];
            memcpy(out + 4 * i, (char[]){'\\', 'x', digits[byte >> 4], digits[byte & 15]}, 4);
        }
        return 4 * size;
    }
    memcpy(out, start, size);
    return size;
}

static void make_plain(char plain[MESSAGE_MAX_BYTES], const char *raw) {
    static const char ellipsis[] = "…";
    const size_t longest_character = 8;
    size_t length = 0;
    while (*raw && length + longest_character + sizeof ellipsis <= MESSAGE_MAX_BYTES) {
        length += write_plain(&raw, plain + length);
    }
    while (length > 0 && (plain[length - 1] == '\n' || plain[length - 1] == ' ')) {
        length--;
    }
    plain[length] = '\0';
    if (*raw) {
        memcpy(plain + length, ellipsis, sizeof ellipsis);
    }
}

static struct entry *find(enum message_kind kind, bool has_key, uint64_t key,
                          const struct stack *stack, const char *text) {
    ARRAY_FOR_EACH (entry, &kinds[kind]) {
        if (entry->key == key && entry->has_key == has_key &&
            (has_key ||
             (entry->message.stack == stack && strcmp(entry->message.text, text) == 0))) {
            return entry;
        }
    }
    return NULL;
}

/* One that is pushed out still has its text. */
static struct entry *make_room(enum message_kind kind) {
    if (kinds[kind].count < MESSAGES_PER_KIND) {
        return ARRAY_PUSH(&kinds[kind]);
    }
    struct entry *stalest = kinds[kind].items;
    ARRAY_FOR_EACH (entry, &kinds[kind]) {
        stalest = entry->seen_at_revision < stalest->seen_at_revision ? entry : stalest;
    }
    dropped++;
    return stalest;
}

static void store(enum message_kind kind, bool has_key, uint64_t key, const struct stack *stack,
                  const char *text) {
    struct entry *entry = find(kind, has_key, key, stack, text);
    bool is_new_text = !entry || entry->message.stack != stack ||
                       (has_key && strcmp(entry->message.text, text) != 0);
    size_t size = strlen(text) + 1;
    /* A folded message is reworded as its figures change, which should cost no allocation. */
    size_t room = has_key ? size + size / 4 : size;
    char *space = !entry || entry->text_room < size ? malloc(room) : NULL;
    if (!entry && space && (entry = make_room(kind))) {
        struct message fresh = {kind, ++serials, .first_frame = current_frame,
                                .text = entry->message.text};
        *entry = (struct entry){fresh, has_key, key};
    }
    if (!entry) {
        free(space);
        return;
    }
    if (space) {
        free(entry->message.text);
        entry->message.text = space;
        entry->text_room = room;
    }
    if (is_new_text && size <= entry->text_room) {
        memcpy(entry->message.text, text, size);
        entry->message.stack = stack;
        entry->worded_at_revision = revision + 1;
    }
    entry->message.count++;
    entry->message.last_frame = current_frame;
    entry->seen_at_revision = ++revision;
}

static void add(enum message_kind kind, const uint64_t *key, const struct stack *stack,
                const char *format, va_list arguments) {
    if (takes_nothing) {
        return;
    }
    int app_errno = errno;
    /* Longer than what is kept, so that a cut here is not taken for malformed text. */
    char raw[MESSAGE_MAX_BYTES + 8];
    raw[0] = '\0';
    char plain[MESSAGE_MAX_BYTES];
    text_vformat(raw, sizeof raw, format, arguments);
    make_plain(plain, raw);
    uint64_t identity = key ? *key : id_hash(0, plain, strlen(plain));
    pthread_mutex_lock(&lock);
    store(kind, key != NULL, identity, stack, plain);
    pthread_mutex_unlock(&lock);
    errno = app_errno;
}

void messages_add(enum message_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(kind, NULL, NULL, format, arguments);
    va_end(arguments);
}

void messages_add_from(enum message_kind kind, const struct stack *stack, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(kind, NULL, stack, format, arguments);
    va_end(arguments);
}

void messages_add_folded(enum message_kind kind, uint64_t key, const struct stack *stack,
                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(kind, &key, stack, format, arguments);
    va_end(arguments);
}

void messages_set_frame(uint64_t frame) {
    current_frame = (unsigned long)frame;
}

void messages_set_stopped(bool is_stopped) {
    takes_nothing = is_stopped;
}

void messages_clear(void) {
    pthread_mutex_lock(&lock);
    for (size_t kind = 0; kind < MESSAGE_KIND_COUNT; kind++) {
        ARRAY_FOR_EACH (entry, &kinds[kind]) {
            free(entry->message.text);
        }
        kinds[kind].count = 0;
    }
    dropped = 0;
    revision++;
    pthread_mutex_unlock(&lock);
}

uint64_t messages_visit(uint64_t since, message_visitor *visit, void *data) {
    pthread_mutex_lock(&lock);
    uint64_t now = revision;
    for (size_t kind = 0; now != since && kind < MESSAGE_KIND_COUNT; kind++) {
        ARRAY_FOR_EACH (entry, &kinds[kind]) {
            if (entry->seen_at_revision > since) {
                visit(&entry->message, entry->worded_at_revision > since, data);
            }
        }
    }
    pthread_mutex_unlock(&lock);
    return now;
}

static int compare_serials(const void *left, const void *right) {
    uint64_t a = ((const struct message *)left)->serial;
    uint64_t b = ((const struct message *)right)->serial;
    return (a > b) - (a < b);
}

static void copy_message(struct message_list *list, const struct message *message) {
    char *text = strdup(message->text);
    struct message *copy = text ? ARRAY_PUSH(&list->all) : NULL;
    if (!copy) {
        free(text);
        return;
    }
    *copy = *message;
    copy->text = text;
}

void message_list_update(struct message_list *list) {
    pthread_mutex_lock(&lock);
    bool is_stale = list->revision != revision;
    if (is_stale) {
        message_list_finish(list);
        for (size_t kind = 0; kind < MESSAGE_KIND_COUNT; kind++) {
            ARRAY_FOR_EACH (entry, &kinds[kind]) {
                copy_message(list, &entry->message);
            }
        }
        list->dropped = dropped;
        list->revision = revision;
    }
    pthread_mutex_unlock(&lock);
    if (is_stale && list->all.count > 0) {
        qsort(list->all.items, list->all.count, sizeof *list->all.items, compare_serials);
    }
}

void message_list_finish(struct message_list *list) {
    ARRAY_FOR_EACH (message, &list->all) {
        free(message->text);
    }
    ARRAY_FINISH(&list->all);
    *list = (struct message_list){0};
}
