#include "stacks/remote_unwinder.h"

#include "base/fork.h"
#include "base/log.h"
#include "base/real_time.h"
#include "base/sandbox.h"
#include "stacks/protocol.h"
#include "stacks/symbolizer.h"
#include "stacks/vdso.h"

enum {
    ANSWER_MS = 2000,
    RETRY_MS = 5000,
#if defined(__x86_64__)
    MACHINE = EM_X86_64,
#elif defined(__i386__)
    MACHINE = EM_386,
#else
    MACHINE = EM_AARCH64,
#endif
};

static struct state {
    struct symbolizer symbolizer;
    uint64_t sent_mappings; /* their hash */
    int64_t deadline_ns;
    int64_t retry_ns;
} state;

static void reset_in_child(void) {
    symbolizer_forget(&state.symbolizer);
    state = (struct state){0};
}

static bool must_give_up(void) {
    return real_time_ns() > state.deadline_ns || sandbox_is_on();
}

static void put_bytes(struct text *request, const void *bytes, size_t size) {
    bytes_put_number(request, size);
    text_append_bytes(request, size ? bytes : "", size);
}

/* The vDSO has no file, and that of a 32-bit app is not the symbolizer's own. */
static void put_image(struct text *request, const struct mapping *mapping) {
    struct cursor vdso = vdso_image();
    put_bytes(request, vdso.at, (uintptr_t)vdso.at == mapping->start ? cursor_left(&vdso) : 0);
}

static void put_mappings_if_changed(struct text *request, const struct mapping_list *mappings) {
    uint64_t hash = 1;
    ARRAY_FOR_EACH (mapping, &mappings->all) {
        hash = (hash ^ code_address_make(mapping->module, mapping->start)) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    bool has_changed = hash != state.sent_mappings;
    state.sent_mappings = hash;
    bytes_put_number(request, has_changed ? mappings->all.count : 0);
    for (size_t i = 0; has_changed && i < mappings->all.count; i++) {
        const struct mapping *mapping = &mappings->all.items[i];
        const struct module *module = modules_get(mapping->module);
        bytes_put_text(request, module ? module->path : "");
        bytes_put_text(request, module ? module->id : "");
        bytes_put_number(request, mapping->bias);
        bytes_put_number(request, mapping->start);
        bytes_put_number(request, mapping->end);
        put_image(request, mapping);
    }
}

static bool exchange(const struct thread_state *thread, const struct mapping_list *mappings,
                     struct cursor *answer) {
    struct channel *channel = &state.symbolizer.channel;
    struct text *request = channel_begin(channel);
    bytes_put_number(request, REQUEST_UNWIND);
    bytes_put_number(request, MACHINE);
    put_mappings_if_changed(request, mappings);
    bytes_put_number(request, thread->pc);
    bytes_put_number(request, thread->sp);
    bytes_put_number(request, thread->known_registers);
    for (size_t i = 0; i < THREAD_STATE_REGISTERS; i++) {
        if (thread->known_registers >> i & 1) {
            bytes_put_number(request, thread->registers[i]);
        }
    }
    put_bytes(request, thread->stack, thread->stack_size);
    return channel_send(channel) && channel_receive(channel, answer);
}

static bool ask(const struct thread_state *thread, const struct mapping_list *mappings,
                struct cursor *answer) {
    state.deadline_ns = real_time_ns() + ANSWER_MS * NS_PER_MS;
    if (symbolizer_is_running(&state.symbolizer)) {
        if (exchange(thread, mappings, answer)) {
            return true;
        }
        /* The app may have closed the socket, so a new process gets what time is left. */
        symbolizer_stop(&state.symbolizer);
    }
    if (real_time_ns() < state.retry_ns) {
        return false;
    }
    fork_add_reset(reset_in_child);
    state.sent_mappings = 0;
    struct error error = {SYMBOLIZER_NAME " did not unwind a stack"};
    if (!must_give_up() && symbolizer_start(&state.symbolizer, must_give_up, &error) &&
        exchange(thread, mappings, answer)) {
        return true;
    }
    log_debug(LOG_VHUD, "%s", error.text);
    symbolizer_stop(&state.symbolizer);
    state.retry_ns = real_time_ns() + RETRY_MS * NS_PER_MS;
    return false;
}

size_t remote_unwinder_trace(const struct thread_state *thread, const struct mapping_list *mappings,
                             uintptr_t pcs[UNWINDER_MAX_DEPTH]) {
    size_t count = 0;
    pcs[count++] = (uintptr_t)thread->pc;
    if (!mappings->all.count || !sandbox_keep_out()) {
        return count;
    }
    struct cursor answer;
    bool is_answered = ask(thread, mappings, &answer);
    while (is_answered && cursor_left(&answer) && count < UNWINDER_MAX_DEPTH) {
        pcs[count++] = (uintptr_t)cursor_number(&answer);
    }
    sandbox_let_in();
    return count;
}

void remote_unwinder_close(void) {
    if (sandbox_keep_out()) {
        symbolizer_stop(&state.symbolizer);
        sandbox_let_in();
    }
}
