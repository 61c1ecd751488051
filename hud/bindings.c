#include "hud/bindings.h"

#include <assert.h>
#include <string.h>
#include <xkbcommon/xkbcommon-keysyms.h>

enum {
    FROZEN = BINDING_FROZEN,
    REVEALS = BINDING_REVEALS,
    CONSOLE = BINDING_CONSOLE,
    ON_BAR = BINDING_ON_BAR,
    STEPS = BINDING_REPEATS | BINDING_FROZEN,
};

#define SHIFT(key) (KEY_WITH_SHIFT | XKB_KEY_##key)

static const struct binding defaults[] = {
    {"controls", XKB_KEY_F9, "keyboard off", ON_BAR, "give the keys back"},
    {"back", XKB_KEY_Escape, "keyboard off", ON_BAR},
    {"help", XKB_KEY_question, "panel help toggle", REVEALS | ON_BAR, "this help"},
    {"freeze", XKB_KEY_space, "freeze toggle", BINDING_RESUMES | ON_BAR, "freeze or resume",
     "Freeze"},
    {"prev-page", XKB_KEY_less, "page prev", BINDING_PAGED | ON_BAR, "turn the page"},
    {"next-page", XKB_KEY_greater, "page next", BINDING_PAGED | ON_BAR},
    {"profile", XKB_KEY_p, "freeze; profile; rank first", REVEALS, "profile the frame"},
    {"diagnose", XKB_KEY_d, "resume; diagnose", REVEALS, "find the bottleneck"},
    {"diagnosis", XKB_KEY_g, "panel diagnosis toggle", REVEALS, "what that found"},
    {"dashboard", XKB_KEY_1, "mode dashboard", 0, "dashboard, console"},
    {"console", XKB_KEY_2, "mode console"},
    {"debugger", XKB_KEY_3, "mode debugger", 0, "debugger, profiler"},
    {"profiler", XKB_KEY_4, "mode profiler"},
    {"compact", XKB_KEY_0, "mode compact", 0, "compact, hidden"},
    {"hide", XKB_KEY_h, "mode hidden toggle"},
    {"batches", XKB_KEY_b, "panel batches toggle", REVEALS, "batch sizes", "batch sizes"},
    {"units", XKB_KEY_u, "panel units toggle", REVEALS, "unit loads", "unit loads"},
    {"memory", XKB_KEY_m, "panel memory toggle", REVEALS, "memory"},
    {"scopes", SHIFT(g), "panel scopes toggle", REVEALS, "GPU time by scope", "GPU scopes"},
    {"calls", SHIFT(c), "panel calls toggle", REVEALS, "GL calls", "GL calls"},
    {"sort", SHIFT(s), "sort next", 0, "sort them", "sort calls"},
    {"2x2", XKB_KEY_t, "experiment 2x2 toggle", 0, "2x2 textures", "2x2 textures"},
    {"null-viewport", XKB_KEY_v, "experiment null-viewport toggle", 0, "null viewport"},
    {"no-draws", XKB_KEY_n, "experiment no-draws toggle", 0, "no draws"},
    {"flat-shader", XKB_KEY_f, "experiment flat-shader toggle", 0, "flat shader"},
    {"wireframe", XKB_KEY_w, "experiment wireframe toggle", 0, "wireframe, overdraw"},
    {"overdraw", XKB_KEY_o, "experiment overdraw toggle"},
    {"shader-map", SHIFT(p), "experiment shader-map toggle", 0, "shader map"},
    {"mip-colors", SHIFT(m), "experiment mip-colors toggle", 0, "mip colours", "mip colours"},
    {"no-blend", SHIFT(b), "experiment no-blend toggle", 0, "no blending", "no blending"},
    {"no-filtering", SHIFT(f), "experiment no-filtering toggle", 0, "no filtering"},
    {"no-vsync", SHIFT(v), "experiment no-vsync toggle", 0, "no vsync"},
    {"speed", XKB_KEY_z, "speed next", 0, "slow down, pause"},
    {"screenshot", XKB_KEY_s, "screenshot vhud-{n}.png", 0, "screenshot"},
    {"record", XKB_KEY_r, "record toggle vhud-{n}.vhud", 0, "record, or stop"},
    {"save-last", SHIFT(r), "save-last vhud-{n}.vhud", 0, "save the last frames"},
    {"undo-edits", XKB_KEY_BackSpace, "shader reset", 0, "undo shader edits"},
    {"scroll-up", XKB_KEY_Up, "scroll prev", STEPS | CONSOLE, "move in the list"},
    {"scroll-down", XKB_KEY_Down, "scroll next", STEPS | CONSOLE},
    {"filter", XKB_KEY_j, "filter next", CONSOLE, "one kind of message"},
    {"stop", XKB_KEY_q, "console stop toggle", CONSOLE, "stop the messages", "stop messages"},
    {"clear", XKB_KEY_Delete, "console clear", CONSOLE, "clear them", "clear messages"},
    {"each-frame", SHIFT(Delete), "console each-frame toggle", CONSOLE, "clear each frame",
     "clear per frame"},
    {"prev-draw", XKB_KEY_Left, "draw prev", STEPS, "step one draw"},
    {"next-draw", XKB_KEY_Right, "draw next", STEPS},
    {"prev-ten", XKB_KEY_Page_Up, "draw prev 10", STEPS, "step ten draws", "back 10 draws"},
    {"next-ten", XKB_KEY_Page_Down, "draw next 10", STEPS, .label = "on 10 draws"},
    {"first-draw", XKB_KEY_Home, "draw first", FROZEN, "first or last draw"},
    {"last-draw", XKB_KEY_End, "draw last", FROZEN},
    {"prev-pass", XKB_KEY_comma, "pass prev", STEPS, "step one pass"},
    {"next-pass", XKB_KEY_period, "pass next", STEPS},
    {"next-inspector", XKB_KEY_Tab, "inspector next", FROZEN, "next inspector"},
    {"prev-inspector", SHIFT(Tab), "inspector prev", FROZEN | BINDING_UNLISTED},
    {"prev-bucket", XKB_KEY_bracketleft, "bucket prev", STEPS, "step one bucket"},
    {"next-bucket", XKB_KEY_bracketright, "bucket next", STEPS},
    {"by-program", XKB_KEY_5, "bucket-by program toggle", FROZEN, "regroup the buckets"},
    {"by-textures", XKB_KEY_6, "bucket-by textures toggle", FROZEN},
    {"by-raster", XKB_KEY_7, "bucket-by raster toggle", FROZEN},
    {"by-target", XKB_KEY_8, "bucket-by target toggle", FROZEN},
    {"by-function", XKB_KEY_9, "bucket-by function toggle", FROZEN},
    {"what-if", XKB_KEY_y, "what-if", FROZEN | REVEALS, "what if, for a bucket"},
    {"attachment", XKB_KEY_a, "attachment next", FROZEN, "colour, depth, stencil"},
    {"texture", XKB_KEY_x, "texture next", FROZEN, "view a texture"},
    {"level", XKB_KEY_l, "level next", FROZEN, "a level, a layer"},
    {"layer", XKB_KEY_k, "layer next", FROZEN},
    {"channel", XKB_KEY_c, "channel next", FROZEN, "view one channel"},
    {"zoom-in", XKB_KEY_plus, "zoom in", FROZEN, "zoom"},
    {"zoom-out", XKB_KEY_minus, "zoom out", FROZEN},
    {"pad-zoom-in", XKB_KEY_KP_Add, "zoom in", FROZEN | BINDING_UNLISTED},
    {"pad-zoom-out", XKB_KEY_KP_Subtract, "zoom out", FROZEN | BINDING_UNLISTED},
    {"highlight", XKB_KEY_i, "highlight toggle", FROZEN, "outline the draw", "outline"},
    {"cursor-left", SHIFT(Left), "cursor left", STEPS, "move the cursor"},
    {"cursor-right", SHIFT(Right), "cursor right", STEPS},
    {"cursor-up", SHIFT(Up), "cursor up", STEPS},
    {"cursor-down", SHIFT(Down), "cursor down", STEPS},
    {"pixel", XKB_KEY_Return, "pixel here", FROZEN, "pixel history", "pixel history"},
    {"edit", XKB_KEY_e, "shader save vhud-shaders", FROZEN, "edit the shaders", "edit shaders"},
};

_Static_assert(COUNT_OF(defaults) <= BINDINGS_MAX_ACTIONS, "each has a setting");

const struct choices action_choices = CHOICES("action", defaults);
struct binding bindings[COUNT_OF(defaults) + BINDINGS_MAX_SCRIPTS];
size_t binding_count;

void bindings_apply(const struct key_settings *settings) {
    assert(settings->script_count <= BINDINGS_MAX_SCRIPTS);
    unsigned serials[COUNT_OF(bindings)];
    for (binding_count = 0; binding_count < COUNT_OF(defaults); binding_count++) {
        struct binding *binding = &bindings[binding_count];
        *binding = defaults[binding_count];
        serials[binding_count] = settings->actions[binding_count].serial;
        binding->keysym =
            serials[binding_count] ? settings->actions[binding_count].keysym : binding->keysym;
    }
    for (size_t i = 0; i < settings->script_count; i++) {
        const struct key_script *script = &settings->scripts[i];
        serials[binding_count] = script->serial;
        bindings[binding_count++] =
            (struct binding){"", script->keysym, script->commands, 0, script->commands};
    }
    /* "controls" always keeps its key, or the HUD could not be reached. */
    serials[0] = UINT32_MAX;
    for (size_t i = 0; i < binding_count; i++) {
        for (size_t other = 0; other < binding_count; other++) {
            if (bindings[other].keysym == bindings[i].keysym && serials[other] > serials[i]) {
                bindings[i].keysym = 0;
            }
        }
    }
}

const struct binding *binding_find(uint32_t keysym) {
    for (size_t i = 0; keysym && i < binding_count; i++) {
        if (bindings[i].keysym == keysym) {
            return &bindings[i];
        }
    }
    return NULL;
}

const struct binding *binding_named(const char *action) {
    size_t index = 0;
    while (index + 1 < COUNT_OF(defaults) && strcmp(defaults[index].name, action) != 0) {
        index++;
    }
    assert(strcmp(defaults[index].name, action) == 0);
    return &bindings[index];
}

struct key_cap binding_cap(const char *action) {
    return key_cap_of(binding_named(action)->keysym);
}

struct binding_words binding_label(const struct binding *binding) {
    struct binding_words label;
    const char *name = binding->label ? binding->label : binding->name;
    text_format(label.text, sizeof label.text, "%s", name[0] ? name : binding->commands);
    for (char *dash = label.text; name[0] && (dash = strchr(dash, '-'));) {
        *dash = ' ';
    }
    return label;
}

struct binding_words binding_advice(const char *action, bool uses_touch) {
    const struct binding *binding = binding_named(action);
    struct binding_words advice;
    if (uses_touch) {
        text_format(advice.text, sizeof advice.text,
                    binding->flags & ON_BAR ? "tap %s" : "tap Menu and then '%s'",
                    binding_label(binding).text);
    } else if (binding->keysym) {
        text_format(advice.text, sizeof advice.text, "press %s", binding_cap(action).text);
    } else {
        text_format(advice.text, sizeof advice.text, "use '%s'", binding->commands);
    }
    return advice;
}

/* A run of keys with Shift says so once: "Shift+←→". */
struct key_cap binding_caps(const struct binding *const *list) {
    struct key_cap caps = {""};
    uint32_t last = 0;
    for (; *list; list++) {
        uint32_t keysym = (*list)->keysym;
        struct key_cap plain = key_cap_of(keysym & ~KEY_WITH_SHIFT);
        if ((last & keysym & KEY_WITH_SHIFT) && text_count_characters(plain.text) == 1) {
            text_format_more(caps.text, sizeof caps.text, "%s", plain.text);
        } else if (keysym) {
            text_format_more(caps.text, sizeof caps.text, "%s%s", last ? " " : "",
                             key_cap_of(keysym).text);
        }
        last = keysym ? keysym : last;
    }
    return caps;
}

void binding_list_row(const struct binding *first,
                      const struct binding *row[BINDINGS_MAX_IN_A_ROW + 1]) {
    size_t count = 0;
    do {
        row[count] = first + count;
        count++;
    } while (count < BINDINGS_MAX_IN_A_ROW && first + count < bindings + binding_count &&
             !first[count].help && !(first[count].flags & BINDING_UNLISTED));
    row[count] = NULL;
}
