#include "base/messages.h"
#include "stacks/stack.h"
#include "tests/unit/unit.h"

#include <string.h>

TEST(repeats_fold_into_a_count) {
    struct message_list list = {0};
    messages_clear();
    for (int frame = 3; frame <= 5; frame++) {
        messages_set_frame(frame);
        messages_add(MESSAGE_ERROR, "same");
        messages_add_folded(MESSAGE_ADVICE, 7, NULL, "in frame %d", frame);
    }
    message_list_update(&list);
    assert_int_equal(list.all.count, 2);
    assert_int_equal(list.all.items[0].count, 3);
    assert_int_equal(list.all.items[0].first_frame, 3);
    assert_int_equal(list.all.items[0].last_frame, 5);
    assert_string_equal(list.all.items[1].text, "in frame 5");
    message_list_finish(&list);
}

TEST(equal_texts_with_different_stacks_stay_apart) {
    static const struct stack stacks[2];
    struct message_list list = {0};
    messages_clear();
    for (size_t i = 0; i < 3; i++) {
        messages_add_from(MESSAGE_ERROR, &stacks[i % 2], "same");
        messages_add_folded(MESSAGE_ADVICE, 7, &stacks[i / 2], "same");
    }
    message_list_update(&list);
    assert_int_equal(list.all.count, 3);
    assert_int_equal(list.all.items[0].count, 2);
    assert_ptr_equal(list.all.items[0].stack, &stacks[0]);
    assert_int_equal(list.all.items[1].count, 3);
    assert_ptr_equal(list.all.items[1].stack, &stacks[1]);
    assert_ptr_equal(list.all.items[2].stack, &stacks[1]);
    message_list_finish(&list);
}

static void note_text(const struct message *message, bool is_reworded, void *text) {
    assert_true(is_reworded);
    *(const char **)text = message->text;
}

TEST(a_message_is_reworded_in_place_unless_it_outgrows_its_room) {
    const char *before = NULL;
    const char *after = NULL;
    messages_clear();
    messages_add_folded(MESSAGE_ADVICE, 7, NULL, "in frame 99");
    uint64_t revision = messages_visit(0, note_text, &before);
    messages_add_folded(MESSAGE_ADVICE, 7, NULL, "in frame 100");
    revision = messages_visit(revision, note_text, &after);
    assert_ptr_equal(before, after);
    assert_string_equal(after, "in frame 100");
    messages_add_folded(MESSAGE_ADVICE, 7, NULL, "in frame 100, and in many another");
    messages_visit(revision, note_text, &after);
    assert_string_equal(after, "in frame 100, and in many another");
}

TEST(a_flood_of_one_kind_is_bounded_and_spares_the_others) {
    struct message_list list = {0};
    messages_clear();
    messages_add(MESSAGE_ERROR, "rare");
    for (int i = 0; i < 3 * MESSAGES_PER_KIND; i++) {
        messages_add(MESSAGE_MARKER, "marker %d", i);
    }
    message_list_update(&list);
    assert_int_equal(list.all.count, MESSAGES_PER_KIND + 1);
    assert_int_equal(list.dropped, 2 * MESSAGES_PER_KIND);
    assert_string_equal(list.all.items[0].text, "rare");
    assert_string_equal(list.all.items[MESSAGES_PER_KIND].text, "marker 599");
    message_list_finish(&list);
}

TEST(a_message_is_plain_text_of_bounded_length) {
    static char endless[3 * MESSAGE_MAX_BYTES + 1];
    struct message_list list = {0};
    for (size_t i = 0; i + 1 < sizeof endless; i++) {
        endless[i] = "€"[i % 3];
    }
    messages_clear();
    messages_add(MESSAGE_MARKER, "%s", "\x1b[2J é \xff\xc3 %s\r\n");
    messages_add(MESSAGE_MARKER, "%s", endless);
    message_list_update(&list);
    assert_string_equal(list.all.items[0].text, "\\x1b[2J é \\xff\\xc3 %s");
    const char *cut = list.all.items[1].text;
    assert_in_range(strlen(cut), MESSAGE_MAX_BYTES - 16, MESSAGE_MAX_BYTES - 1);
    assert_string_equal(cut + strlen(cut) - strlen("€…"), "€…");
    message_list_finish(&list);
}
