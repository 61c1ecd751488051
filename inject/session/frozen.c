#include "inject/session/frozen.h"

#include "frame_debugger/describe.h"
#include "profiler/override.h"

void frozen_enter(struct frozen *frozen, const struct captured *captured) {
    frozen->captured = captured;
    frame_begin_guards(captured->frame);
    frozen->selected = captured->frame->summary.draws.count;
    frozen->image_is_valid = false;
    replay_verify(captured->frame, override_visitor(&captured->experiments));
}

void frozen_leave(struct frozen *frozen) {
    replay_hand_back(frozen->captured->frame, override_visitor(&frozen->captured->experiments));
    frame_end_guards(frozen->captured->frame);
    image_finish(&frozen->image);
    frozen->captured = NULL;
}

const struct frame_summary *frozen_summary(const struct frozen *frozen) {
    return &frozen->captured->frame->summary;
}

static void visit(void *data, const struct frame *frame, const struct frame_event *event) {
    struct frozen *frozen = data;
    if (event->draw_number && event->draw_number == frozen->selected) {
        describe_draw(frame, event, &frozen->details);
    }
    struct replay_visitor issue = override_visitor(&frozen->image_experiments);
    issue.visit(issue.data, frame, event);
}

bool frozen_update_image(struct frozen *frozen, unsigned experiment_mask) {
    if (!frozen->image_is_valid || frozen->image_draw != frozen->selected ||
        frozen->image_experiments != experiment_mask) {
        const struct frame *frame = frozen->captured->frame;
        frozen->image_is_valid = true;
        frozen->image_draw = frozen->selected;
        frozen->image_experiments = experiment_mask;
        frozen->image_revision++;
        frozen->details.count = 0;
        replay_rewind(frame);
        replay_play(frame, frozen->selected ? frozen->selected : REPLAY_WHOLE_FRAME,
                    (struct replay_visitor){visit, frozen});
        if (!replay_view_target(frame, frozen->selected, &frozen->image, &frozen->image_problem)) {
            image_finish(&frozen->image);
        }
    }
    return frozen->image.pixels != NULL;
}
