/*
 * Usage: names [--sysroot FOLDER] [--wait MS] < LINES
 * Each line is an id, an offset in hex and a path. Prints the names of each as JSON.
 */
#include "stacks/call_stack.h"

#include "base/array.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
    int timeout_ms = -1;
    for (int i = 1; i + 1 < count; i += 2) {
        if (strcmp(arguments[i], "--sysroot") == 0) {
            symbols_set_sysroot(arguments[i + 1]);
        } else {
            timeout_ms = (int)strtol(arguments[i + 1], NULL, 10);
        }
    }
    static ARRAY(code_address) addresses;
    for (char line[2 * PATH_MAX]; fgets(line, sizeof line, stdin);) {
        const char *id = strtok(line, " ");
        uint64_t offset = strtoull(strtok(NULL, " "), NULL, 16);
        code_address *address = ARRAY_PUSH(&addresses);
        if (!address) {
            return 1;
        }
        *address = code_address_make(modules_add(strtok(NULL, "\n"), id), offset);
        symbols_request(&(struct stack){address, 1});
    }
    struct json json = {0};
    json_begin_object(&json, NULL);
    json_bool(&json, "is_complete", symbols_wait(timeout_ms));
    json_begin_array(&json, "answers");
    ARRAY_FOR_EACH (address, &addresses) {
        static struct call_stack resolved;
        call_stack_resolve(&resolved, &(struct stack){address, 1});
        json_begin_object(&json, NULL);
        call_stack_write(&resolved, &json, "calls");
        json_string(&json, "text", call_site_describe(call_stack_main_site(&resolved)).text);
        json_string(&json, "problem", symbols_problem(code_address_module(*address)));
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    return puts(text_string(&json.text)) < 0;
}
