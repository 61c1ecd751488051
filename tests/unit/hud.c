#include "hud/bindings.h"
#include "hud/command.h"
#include "hud/widgets.h"
#include "tests/unit/unit.h"

TEST(a_script_splits_at_semicolons_outside_quotes) {
    command_list list = {0};
    struct error error;
    assert_true(
        command_list_parse(&list, " freeze ;; target a b.png ; inspect 'c;d'", "/x", &error));
    assert_int_equal(list.count, 3);
    assert_string_equal(list.items[1].path, "/x/a b.png");
    assert_string_equal(list.items[2].path, "/x/c;d");
    command_list_finish(&list);
}

TEST(every_key_runs_a_valid_script) {
    bindings_apply(&(struct key_settings){0});
    for (size_t i = 0; i < binding_count; i++) {
        command_list list = {0};
        struct error error;
        assert_true(command_list_parse(&list, bindings[i].commands, "/", &error));
        assert_ptr_equal(binding_find(bindings[i].keysym), &bindings[i]);
        command_list_finish(&list);
    }
}

TEST(figures_read_well_and_unknown_is_not_zero) {
    assert_string_equal(figure_count(1234567).text, "1,234,567");
    assert_string_equal(figure_ms(16.66).text, "16.7 ms");
    assert_string_equal(figure_ms(0.0123).text, "0.012 ms");
    assert_string_equal(figure_ms(UNKNOWN).text, "n/a");
    assert_string_equal(figure_bytes(1536 * 1024).text, "1.50 MiB");
    assert_string_equal(figure_brief(1234567).text, "1.23M");
    assert_string_equal(figure_elapsed(3723).text, "1:02:03");
    assert_string_equal(figure_of(COUNTER_GPU_MS, 2).text, "≈2.00 ms");
    assert_string_equal(figure_of(COUNTER_GPU_MS, UNKNOWN).text, "n/a");
    assert_string_equal(figure_fps(0).text, "n/a");
}
