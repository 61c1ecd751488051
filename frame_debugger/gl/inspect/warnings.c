#include "frame_debugger/gl/inspect/warnings.h"

#include "frame_debugger/gl/calls.h"
#include "frame_debugger/gl/inspect/rules.h"
#include "gl/names.h"

struct search {
    struct warnings *warnings;
    struct replay_visitor issue;
    struct rule_context draw;
    size_t next_call;
};

static void add_errors(struct search *search, const struct frame *frame, size_t end,
                       size_t draw_number) {
    for (; search->next_call < end; search->next_call++) {
        const struct frame_call *call = &frame->calls.items[search->next_call];
        char message[240];
        char text[320];
        if (call->error) {
            text_format(text, sizeof text, "%s raised GL_%s",
                        call_describe(call, message, sizeof message),
                        gl_short_name(gl_enum_name(call->error)));
            warnings_add(search->warnings,
                         (struct mistake){"gl-error", text, draw_number, call->origin, true});
        }
    }
}

static void visit(void *data, const struct frame *frame, const struct frame_event *event) {
    struct search *search = data;
    if (event->draw) {
        add_errors(search, frame, event->call_end, event->draw_number);
    }
    /* A list may set any state before it draws. */
    if (event->draw && !event->draw->legacy.is_list) {
        rule_context_open(&search->draw, frame, event);
        for (size_t i = 0; i < rule_count; i++) {
            struct error message;
            if (!rules[i].passes(&search->draw, &message)) {
                warnings_add(search->warnings, (struct mistake){rules[i].name, message.text,
                                                                event->draw_number, event->origin});
            }
        }
    }
    search->issue.visit(search->issue.data, frame, event);
}

void warnings_find(struct warnings *warnings, const struct frame *frame,
                   struct replay_visitor issue) {
    struct search search = {warnings, issue};
    replay_rewind(frame);
    replay_play(frame, REPLAY_WHOLE_FRAME, (struct replay_visitor){visit, &search});
    add_errors(&search, frame, frame->calls.count, frame->base.summary.draws.count);
    rule_context_finish(&search.draw);
}
