#include "profiler/advice/advice.h"
#include "base/messages.h"
#include "base/number.h"
#include "base/real_time.h"
#include "tests/unit/unit.h"

static size_t count_advice(enum finding_id id, double share_of_calls) {
    static const struct tally tally;
    struct findings findings = {true};
    findings.items[id] = (struct finding){.count = 300, .call = "glDrawArrays"};
    struct advisor advisor = {0};
    messages_clear();
    for (uint64_t frame = 1; frame <= 3; frame++) {
        advisor_judge(&advisor,
                      (struct advised_frame){frame, 1, &tally, &findings, share_of_calls});
    }
    struct message_list list = {0};
    message_list_update(&list);
    size_t count = list.all.count;
    message_list_finish(&list);
    messages_clear();
    return count;
}

TEST(advice_that_only_saves_calls_is_withheld_where_they_cost_next_to_nothing) {
    assert_int_equal(count_advice(FINDING_SMALL_BATCH, UNKNOWN), 1);
    assert_int_equal(count_advice(FINDING_SMALL_BATCH, 0.2), 1);
    assert_int_equal(count_advice(FINDING_SMALL_BATCH, 0.005), 0);
    assert_int_equal(count_advice(FINDING_STALL, 0.005), 1);
}

TEST(a_stack_is_asked_for_only_in_the_frames_that_are_reported) {
    static const struct tally tally;
    static const struct stack stack;
    const int64_t frame_ns = 10 * NS_PER_MS;
    struct advisor advisor = {0};
    uint64_t stacks_taken = 0;
    messages_clear();
    for (int64_t frame = 1; frame <= 250; frame++) {
        struct stack_needs needs = advisor_plan(&advisor, frame * frame_ns);
        bool is_untraced = needs.untraced_findings >> FINDING_STALL & 1;
        struct findings findings = {true};
        findings.items[FINDING_STALL] = (struct finding){
            1, .call = "glFinish", .stack = is_untraced ? NULL : &stack, is_untraced};
        stacks_taken += !is_untraced;
        advisor_judge(&advisor,
                      (struct advised_frame){frame, frame * frame_ns, &tally, &findings, UNKNOWN});
    }
    struct message_list list = {0};
    message_list_update(&list);
    assert_int_equal(stacks_taken, 3);
    assert_int_equal(list.all.items[0].count, 3);
    assert_ptr_equal(list.all.items[0].stack, &stack);
    message_list_finish(&list);
    messages_clear();
}
