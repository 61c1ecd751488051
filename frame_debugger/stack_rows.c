#include "frame_debugger/stack_rows.h"

static void add_source(struct inspector_rows *table, const struct call_site *site) {
    if (site->symbol.source) {
        inspector_rows_add(table, INSPECTOR_ROW_SOURCE, "", "%s", site->symbol.source);
    }
}

static void add_field(struct inspector_rows *table, const char *label,
                      const struct call_site *site) {
    inspector_rows_add(table, INSPECTOR_ROW_FIELD, label, "%s", call_site_describe(site).text);
    add_source(table, site);
}

static void add_problem(void *table, const char *problem) {
    inspector_rows_add(table, INSPECTOR_ROW_TEXT, "", "%s", problem)->is_faint = true;
}

void stack_rows_add_summary(struct inspector_rows *table, const struct origin *origin) {
    if (!origin) {
        return;
    }
    add_field(table, "function", &origin->site);
    if (origin->has_caller) {
        add_field(table, "caller", &origin->caller);
    }
    const char *problem = symbols_problem(code_address_module(origin->site.address));
    if (problem && !origin->site.symbol.line) {
        add_problem(table, problem);
    }
}

void stack_rows_add_all(struct inspector_rows *table, const struct origin *origin) {
    if (!origin) {
        inspector_rows_add(table, INSPECTOR_ROW_TEXT, "", "This draw's stack could not be taken.");
        return;
    }
    struct call_stack resolved;
    call_stack_resolve(&resolved, origin->stack);
    for (size_t i = 0; i < resolved.count; i++) {
        const struct call_site *site = &resolved.sites[i];
        char number[24];
        inspector_rows_add(table, INSPECTOR_ROW_TEXT, text_format(number, sizeof number, "%3zu", i),
                           "%s", call_site_describe(site).text)
            ->is_faint = call_site_is_runtime(site);
        add_source(table, site);
    }
    struct id_map told = {0};
    origin_list_problems(origin, &told, add_problem, table);
    id_map_finish(&told, NULL);
}
