#include "inject/input/xinput.h"

#include <X11/extensions/XI2proto.h>
#include <stdlib.h>

enum {
    WORD_BYTES = 4,
    TOUCH_MINOR_VERSION = 2,
    MAX_DEVICES = 256,
};

/* XCB fills in the first word. With no extension named, `opcode` is the major one. */
static void *send_request(xcb_connection_t *connection, const struct xinput *xinput, void *request,
                          size_t size, bool has_reply) {
    struct iovec parts[3] = {[2] = {request, size}}; /* the first two are XCB's */
    const xcb_protocol_request_t kind = {1, NULL, xinput->opcode, !has_reply};
    unsigned sequence =
        x11.xcb_send_request(connection, has_reply ? XCB_REQUEST_CHECKED : 0, &parts[2], &kind);
    return has_reply && sequence ? x11.xcb_wait_for_reply(connection, sequence, NULL) : NULL;
}

struct xinput xinput_init(xcb_connection_t *connection) {
    static const char name[] = "XInputExtension";
    xcb_query_extension_reply_t *extension = x11.xcb_query_extension_reply(
        connection, x11.xcb_query_extension(connection, sizeof name - 1, name), NULL);
    struct xinput xinput = {extension && extension->present ? extension->major_opcode : 0};
    free(extension);
    xXIQueryVersionReq request = {
        .ReqType = X_XIQueryVersion, .major_version = 2, .minor_version = TOUCH_MINOR_VERSION};
    xXIQueryVersionReply *version =
        xinput.opcode ? send_request(connection, &xinput, &request, sizeof request, true) : NULL;
    xinput.is_usable = version != NULL;
    xinput.has_touch = version && version->minor_version >= TOUCH_MINOR_VERSION;
    free(version);
    return xinput;
}

struct xinput_event *xinput_event_of(const struct xinput *xinput,
                                     const xcb_generic_event_t *event) {
    struct xinput_event *device = (struct xinput_event *)event;
    bool is_xinput = event->response_type == XCB_GE_GENERIC && xinput->opcode &&
                     device->extension == xinput->opcode;
    return is_xinput ? device : NULL;
}

void xinput_select(xcb_connection_t *connection, const struct xinput *xinput, xcb_window_t window,
                   uint16_t device, uint32_t events) {
    struct {
        xXISelectEventsReq header;
        xXIEventMask mask;
        uint8_t bits[WORD_BYTES];
    } request = {{.ReqType = X_XISelectEvents, .win = window, .num_masks = 1},
                 {device, 1},
                 {events, events >> 8, events >> 16, events >> 24}};
    if (xinput->is_usable) {
        send_request(connection, xinput, &request, sizeof request, false);
    }
}

struct device {
    bool is_screen;
    uint16_t source; /* of a master's axes */
};

/* Moves `at` past the device and its classes. */
static struct device read_device(const char **at, const char *end) {
    const xXIDeviceInfo *info = (const xXIDeviceInfo *)*at;
    struct device device = {0};
    bool is_absolute = false;
    bool has_wheel = false;
    const xXITouchInfo *touch = NULL;
    *at += sizeof *info + (size_t)(info->name_len + WORD_BYTES - 1) / WORD_BYTES * WORD_BYTES;
    for (int i = 0; i < info->num_classes && *at < end; i++) {
        const xXIAnyInfo *any = (const xXIAnyInfo *)*at;
        const xXIValuatorInfo *axis = (const xXIValuatorInfo *)any;
        if (any->type == XIValuatorClass && axis->number == 0) {
            is_absolute = axis->mode == XIModeAbsolute;
            device.source = axis->sourceid;
        }
        has_wheel |= any->type == XIScrollClass;
        touch = any->type == XITouchClass ? (const xXITouchInfo *)any : touch;
        *at += (size_t)any->length * WORD_BYTES;
    }
    device.is_screen = info->use == XISlavePointer && info->enabled &&
                       (touch ? touch->mode == XIDirectTouch : is_absolute && !has_wheel);
    return device;
}

struct xinput_screens xinput_find_screens(xcb_connection_t *connection,
                                          const struct xinput *xinput) {
    xXIQueryDeviceReq request = {.ReqType = X_XIQueryDevice, .deviceid = XIAllDevices};
    xXIQueryDeviceReply *reply =
        xinput->is_usable ? send_request(connection, xinput, &request, sizeof request, true) : NULL;
    struct xinput_screens screens = {0};
    if (!reply) {
        return screens;
    }
    bool is_screen[MAX_DEVICES] = {0};
    uint16_t source = 0;
    const char *at = (const char *)(reply + 1);
    const char *end = at + (size_t)reply->length * WORD_BYTES;
    while (at < end) {
        const xXIDeviceInfo *info = (const xXIDeviceInfo *)at;
        struct device device = read_device(&at, end);
        is_screen[info->deviceid % MAX_DEVICES] = device.is_screen;
        screens.count += device.is_screen;
        source = !source && info->use == XIMasterPointer ? device.source : source;
    }
    screens.has_pointer = is_screen[source % MAX_DEVICES];
    free(reply);
    return screens;
}
