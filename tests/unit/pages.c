/* Which page a small screen is at. */
#include "hud/command.h"
#include "hud/view.h"
#include "tests/unit/unit.h"

static enum page follow(struct view *view, struct page_facts facts) {
    pages_follow(view, &facts);
    return pages_find_open(view).page;
}

static struct open_page turn(struct view *view, enum movement movement) {
    assert_true(pages_turn(view, &(struct command){.movement = movement}, &(struct error){0}));
    return pages_find_open(view);
}

static struct view dashboard(void) {
    return view_default(MODE_DASHBOARD, PANEL_BIT(PANEL_TIMING) | PANEL_BIT(PANEL_UNITS));
}

TEST(the_pages_turn_through_the_parts_of_a_long_one_and_wrap_around) {
    struct view view = dashboard();
    struct error error;
    pages_note_look(&view, (struct page_look){2});
    assert_int_equal(turn(&view, MOVE_NEXT).part, 1);
    assert_int_equal(turn(&view, MOVE_NEXT).page, PAGE_UNITS);
    assert_int_equal(turn(&view, MOVE_NEXT).page, PAGE_TIMING);
    assert_int_equal(turn(&view, MOVE_PREVIOUS).page, PAGE_UNITS);
    assert_false(pages_turn(&view, &(struct command){.movement = MOVE_TO, .number = 3}, &error));
    assert_string_equal(error.text, "there is no page 3; this screen has 2");
}

TEST(the_page_turns_to_what_is_switched_on_and_back_when_that_is_gone) {
    struct view view = dashboard();
    turn(&view, MOVE_NEXT);
    assert_int_equal(follow(&view, (struct page_facts){.experiments = 1}), PAGE_NOTES);
    assert_int_equal(follow(&view, (struct page_facts){0}), PAGE_UNITS);
    view.panels |= PANEL_BIT(PANEL_MEMORY) | PANEL_BIT(PANEL_DIAGNOSIS);
    assert_int_equal(follow(&view, (struct page_facts){.diagnosed_frame = 5}), PAGE_DIAGNOSIS);
    turn(&view, MOVE_NEXT);
    assert_int_equal(follow(&view, (struct page_facts){.diagnosed_frame = 5}), PAGE_MEMORY);
    assert_int_equal(follow(&view, (struct page_facts){.diagnosed_frame = 9}), PAGE_DIAGNOSIS);
}

TEST(the_page_turns_to_what_is_opened_in_a_frozen_frame) {
    struct view view = view_default(MODE_DEBUGGER, 0);
    struct page_facts facts = {.frozen_frame = 3};
    assert_int_equal(follow(&view, facts), PAGE_EVENTS);
    facts.picture[1] = 1;
    assert_int_equal(follow(&view, facts), PAGE_PICTURE);
    facts.traced_pixel[0] = 'p';
    assert_int_equal(follow(&view, facts), PAGE_INSPECTOR);
    pages_note_look(&view, (struct page_look){1, .has_viewer = true});
    facts.picture[1] = 2;
    assert_int_equal(follow(&view, facts), PAGE_INSPECTOR);

    view_set_mode(&view, MODE_PROFILER);
    facts.profiled_frame = 3;
    assert_int_equal(follow(&view, facts), PAGE_RANKING);
    facts.what_if_ms = 2;
    facts.has_what_if = true;
    assert_int_equal(follow(&view, facts), PAGE_WHAT_IF);

    view_set_mode(&view, MODE_DEBUGGER);
    assert_int_equal(follow(&view, (struct page_facts){.frozen_frame = 8}), PAGE_EVENTS);
}
