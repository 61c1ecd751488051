#include "inject/control/request.h"

#include "base/log.h"

#include <stdlib.h>

static atomic_int alive;
static _Atomic(struct request *) posted; /* newest first, so that posting needs no lock */
static struct request *taken;            /* oldest first; under the taker's lock */

static struct request *create(const command_list *commands, struct error *error) {
    if (commands->count > REQUEST_MAX_COMMANDS || alive >= MAX_REQUESTS) {
        error_format(error, "up to %d lines of up to %d commands may wait", MAX_REQUESTS,
                     REQUEST_MAX_COMMANDS);
        return NULL;
    }
    struct request *request = calloc(1, sizeof *request + commands->count * sizeof(struct answer));
    if (!request) {
        error_format(error, "out of memory");
    }
    return request;
}

struct request *request_parse(const char *text, const char *directory, bool has_client,
                              struct error *error) {
    command_list commands = {0};
    struct request *request =
        command_list_parse(&commands, text, directory, error) ? create(&commands, error) : NULL;
    if (!request) {
        command_list_finish(&commands);
        return NULL;
    }
    alive++;
    request->commands = commands;
    request->has_client = has_client;
    request->references = commands.count + 1;
    for (size_t i = 0; i < commands.count; i++) {
        struct answer *answer = &request->answers[i];
        answer->request = request;
        answer->command = &commands.items[i];
        answer->details = JSON_ON_ONE_LINE;
        answer->details.needs_comma = true;
    }
    return request;
}

void request_discard(struct request *request) {
    for (size_t i = 0; i < request->commands.count; i++) {
        text_finish(&request->answers[i].line);
    }
    command_list_finish(&request->commands);
    free(request);
    alive--;
}

void request_release(struct request *request) {
    if (--request->references == 0) {
        request_discard(request);
    }
}

void request_post(struct request *request) {
    request->next = posted;
    while (!atomic_compare_exchange_weak(&posted, &request->next, request)) {
    }
}

struct request *request_take(void) {
    struct request *newest = taken || !posted ? NULL : atomic_exchange(&posted, NULL);
    while (newest) {
        struct request *older = newest->next;
        newest->next = taken;
        taken = newest;
        newest = older;
    }
    struct request *first = taken;
    taken = first ? first->next : NULL;
    return first;
}

static void write_line(struct text *line, const char *command, const char *details,
                       const char *failure) {
    struct json json = JSON_ON_ONE_LINE;
    json_begin_object(&json, NULL);
    json_bool(&json, "ok", !failure);
    json_string(&json, "command", command);
    if (failure) {
        json_string(&json, "error", failure);
    } else {
        text_append(&json.text, "%s", details);
    }
    json_end_object(&json);
    text_append(line, "%s\n", text_string(&json.text));
    line->failed |= json.text.failed;
    text_finish(&json.text);
}

void answer_give(struct answer *answer, const char *failure) {
    const char *name = command_types[answer->command->id].name;
    if (answer->request->has_client) {
        write_line(&answer->line, name, text_string(&answer->details.text),
                   failure || !answer->details.text.failed ? failure : "out of memory");
    } else if (failure) {
        log_message("vhud_command: %s: %s", name, failure);
    }
    text_finish(&answer->details.text);
    answer->has_succeeded = !failure;
    answer->is_given = true;
    request_release(answer->request);
}

void answer_write_refusal(struct text *line, const char *why) {
    write_line(line, NULL, "", why);
}

void request_forget_all(void) {
    posted = NULL;
    taken = NULL;
    alive = 0;
}
