#include "inject/control/client.h"
#include "inject/control/greeting.h"
#include "tests/unit/unit.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Returns how many bytes the peer has received by the time that the client has no more to send. */
static size_t exchange(struct client *client, int peer, const char *line) {
    assert_int_equal(write(peer, line, strlen(line)), strlen(line));
    size_t total = 0;
    do {
        char chunk[64 << 10];
        client_serve(client, POLLIN);
        for (ssize_t size; (size = read(peer, chunk, sizeof chunk)) > 0;) {
            total += (size_t)size;
        }
    } while (client->out.length > 0);
    return total;
}

static int connect_viewer(struct client *client) {
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
    client_open(client, ends[0], NULL);
    exchange(client, ends[1], GREETING_FOR_COMMANDS "\n");
    assert_true(client->viewer);
    return ends[1];
}

TEST(a_viewers_connection_keeps_no_memory_of_a_large_answer) {
    const int answer_bytes = 4 << 20;
    struct client client;
    int peer = connect_viewer(&client);
    exchange(&client, peer, "describe draw\n");
    struct answer *answer = request_take()->answers;
    text_append(&answer->details.text, "%*s", answer_bytes, "");
    answer_give(answer, NULL);
    assert_in_range(exchange(&client, peer, ""), answer_bytes, answer_bytes + 100);
    assert_in_range(client.out.capacity, 0, 256 << 10);
    client_close(&client);
    close(peer);
}

TEST(refused_lines_leave_room_for_later_ones) {
    struct client client;
    int peer = connect_viewer(&client);
    for (int i = 0; i < MAX_REQUESTS; i++) {
        exchange(&client, peer, "mark a; screenshot a.png\n");
        assert_null(request_take());
    }
    exchange(&client, peer, "mark a\n");
    struct request *request = request_take();
    assert_non_null(request);
    answer_give(request->answers, NULL);
    client_close(&client);
    close(peer);
}
