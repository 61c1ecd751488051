#include "profiler/advice/advice.h"
#include "base/messages.h"
#include "base/number.h"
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
