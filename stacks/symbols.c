#include "stacks/symbols.h"

void symbols_set_sysroot(const char *folder) {
    (void)folder;
}

void symbols_request(const struct stack *stack) {
    (void)stack;
}

bool symbols_wait(int timeout_ms) {
    (void)timeout_ms;
    return true;
}

struct symbol_list symbols_find(code_address address) {
    (void)address;
    return (struct symbol_list){0};
}

uint64_t symbols_revision(void) {
    return 0;
}

const char *symbols_problem(uint32_t module) {
    (void)module;
    return NULL;
}

void symbols_stop(void) {
}
