#include "profiler/recording/stacks.h"

#include "profiler/hitch/log.h"
#include "profiler/recording/names.h"

uint32_t stacks_write_modules(struct entries *entries, uint32_t count) {
    for (const struct module *module; (module = modules_get(count + 1)); count++) {
        entries_put(entries, count + 1);
        entries_put_text(entries, module->path);
        entries_put_text(entries, module->id);
        entries_close(entries, ENTRY_MODULE);
    }
    return count;
}

static void put_stack(struct entries *entries, struct stack stack, struct stack previous) {
    size_t shared = 0;
    while (shared < stack.count && shared < previous.count &&
           stack.frames[stack.count - 1 - shared] == previous.frames[previous.count - 1 - shared]) {
        shared++;
    }
    entries_put(entries, shared);
    entries_put(entries, stack.count - shared);
    for (size_t i = 0; i < stack.count - shared; i++) {
        entries_put(entries, code_address_module(stack.frames[i]));
        entries_put(entries, code_address_offset(stack.frames[i]));
    }
}

static void write_samples(struct entries *entries, const struct slow_frame *frame) {
    struct stack previous = {0};
    entries_put(entries, frame->number);
    ARRAY_FOR_EACH (sample, &frame->samples) {
        entries_put(entries, sample->activity);
        entries_put(entries, names_number(sample->call, -1));
        entries_put(entries, (uint64_t)sample->offset_ns);
        entries_put(entries, (uint64_t)sample->ns);
        put_stack(entries, sample->stack, previous);
        previous = sample->stack;
    }
    entries_close(entries, ENTRY_SAMPLES);
}

static void write_frame(const struct slow_frame *frame, bool is_new, void *data) {
    struct entries *entries = data;
    if (is_new) {
        write_samples(entries, frame);
    }
    if (frame->is_hitch) {
        entries_put(entries, frame->number);
        entries_put(entries, frame->hitch.cause);
        entries_put(entries, frame->hitch.activity);
        entries_put_ms(entries, frame->hitch.ms);
        entries_put(entries, frame->hitch.is_estimate);
        entries_put_text(entries, frame->hitch.text);
        entries_close(entries, ENTRY_HITCH);
    }
}

void stacks_write_frames(struct entries *entries) {
    hitch_log_update(write_frame, entries);
}

void stacks_write_message(struct entries *entries, uint64_t serial, const struct stack *stack) {
    entries_put(entries, serial);
    put_stack(entries, *stack, (struct stack){0});
    entries_close(entries, ENTRY_MESSAGE_STACK);
}
