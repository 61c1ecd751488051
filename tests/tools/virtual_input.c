/*
 * Usage: virtual_input LAYOUT. A keyboard and a pointer for a wlroots compositor. Each line of
 * input is an action and its numbers, and is answered once the compositor has handled it.
 */
#include "virtual-input-client.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <xkbcommon/xkbcommon.h>

static struct wl_seat *seat;
static struct zwp_virtual_keyboard_manager_v1 *keyboards;
static struct zwlr_virtual_pointer_manager_v1 *pointers;
static struct zwp_virtual_keyboard_v1 *keyboard;
static struct zwlr_virtual_pointer_v1 *pointer;
static struct xkb_state *state;

static void on_global(void *data, struct wl_registry *registry, uint32_t name,
                      const char *interface, uint32_t version) {
    (void)data;
    (void)version;
    if (strcmp(interface, wl_seat_interface.name) == 0) {
        seat = wl_registry_bind(registry, name, &wl_seat_interface, 1);
    } else if (strcmp(interface, zwp_virtual_keyboard_manager_v1_interface.name) == 0) {
        keyboards = wl_registry_bind(registry, name, &zwp_virtual_keyboard_manager_v1_interface, 1);
    } else if (strcmp(interface, zwlr_virtual_pointer_manager_v1_interface.name) == 0) {
        pointers = wl_registry_bind(registry, name, &zwlr_virtual_pointer_manager_v1_interface, 1);
    }
}

static void on_global_remove(void *data, struct wl_registry *registry, uint32_t name) {
    (void)data;
    (void)registry;
    (void)name;
}

static void send_keymap(const char *layout) {
    struct xkb_keymap *keymap = xkb_keymap_new_from_names(
        xkb_context_new(0), &(struct xkb_rule_names){.layout = layout}, 0);
    if (!keymap) {
        errx(1, "no keyboard layout '%s'", layout);
    }
    state = xkb_state_new(keymap);
    const char *text = xkb_keymap_get_as_string(keymap, XKB_KEYMAP_FORMAT_TEXT_V1);
    int fd = memfd_create("keymap", 0);
    ssize_t size = write(fd, text, strlen(text) + 1);
    zwp_virtual_keyboard_v1_keymap(keyboard, WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1, fd, size);
}

static void send_key(uint32_t time, int key, int is_down) {
    const int evdev_to_xkb = 8;
    zwp_virtual_keyboard_v1_key(keyboard, time, key, is_down);
    if (xkb_state_update_key(state, key + evdev_to_xkb, is_down ? XKB_KEY_DOWN : XKB_KEY_UP)) {
        zwp_virtual_keyboard_v1_modifiers(
            keyboard, xkb_state_serialize_mods(state, XKB_STATE_MODS_DEPRESSED), 0,
            xkb_state_serialize_mods(state, XKB_STATE_MODS_LOCKED), 0);
    }
}

static void act(const char *line) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint32_t time = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    int n[4];
    if (sscanf(line, "key %d %d", &n[0], &n[1]) == 2) {
        send_key(time, n[0], n[1]);
        return;
    }
    if (sscanf(line, "move %d %d %d %d", &n[0], &n[1], &n[2], &n[3]) == 4) {
        zwlr_virtual_pointer_v1_motion_absolute(pointer, time, n[0], n[1], n[2], n[3]);
    } else if (sscanf(line, "nudge %d %d", &n[0], &n[1]) == 2) {
        zwlr_virtual_pointer_v1_motion(pointer, time, wl_fixed_from_int(n[0]),
                                       wl_fixed_from_int(n[1]));
    } else if (sscanf(line, "button %d %d", &n[0], &n[1]) == 2) {
        zwlr_virtual_pointer_v1_button(pointer, time, n[0], n[1]);
    } else if (sscanf(line, "wheel %d", &n[0]) == 1) {
        zwlr_virtual_pointer_v1_axis(pointer, time, 0, wl_fixed_from_int(15 * n[0]));
    } else {
        errx(1, "unknown action: %s", line);
    }
    zwlr_virtual_pointer_v1_frame(pointer);
}

int main(int argc, char **argv) {
    static const struct wl_registry_listener listener = {on_global, on_global_remove};
    struct wl_display *display = wl_display_connect(NULL);
    if (argc != 2 || !display) {
        errx(1, "needs a layout and a compositor");
    }
    wl_registry_add_listener(wl_display_get_registry(display), &listener, NULL);
    wl_display_roundtrip(display);
    if (!seat || !keyboards || !pointers) {
        errx(1, "the compositor offers no virtual input");
    }
    keyboard = zwp_virtual_keyboard_manager_v1_create_virtual_keyboard(keyboards, seat);
    pointer = zwlr_virtual_pointer_manager_v1_create_virtual_pointer(pointers, seat);
    send_keymap(argv[1]);
    char line[128];
    while (wl_display_roundtrip(display) >= 0 && puts("done") >= 0 && fflush(stdout) == 0 &&
           fgets(line, sizeof line, stdin)) {
        act(line);
    }
    return 0;
}
