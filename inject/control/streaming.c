#include "inject/control/streaming.h"

#include "base/real_time.h"
#include "profiler/device/sensors.h"
#include "profiler/recording/stream.h"
#include "profiler/recording/system.h"

enum {
    SENSOR_INTERVAL_NS = 500 * NS_PER_MS
};

bool streaming_begin(struct streaming *streaming, struct text *out) {
    streaming->slot = stream_request();
    streaming->is_on = streaming->slot >= 0;
    if (streaming->is_on) {
        struct entries system = {0};
        system_describe(&system);
        text_append_bytes(out, text_string(&system.bytes), system.bytes.length);
        entries_finish(&system);
    }
    return streaming->is_on;
}

void streaming_end(struct streaming *streaming) {
    if (streaming->is_on) {
        stream_release(streaming->slot);
    }
    streaming->is_on = false;
}

bool streaming_refill(const struct streaming *streaming, struct text *out) {
    static int64_t next_poll_ns;
    if (real_time_ns() >= next_poll_ns) {
        next_poll_ns = real_time_ns() + SENSOR_INTERVAL_NS;
        sensors_poll();
    }
    return stream_read(streaming->slot, out);
}
