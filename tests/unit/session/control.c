/* The control protocol, over the session's real socket. */
#include "base/real_time.h"
#include "inject/control/address.h"
#include "tests/unit/session/fake_api.h"

#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    TIMEOUT_S = 60
};

struct reply {
    char text[32768];
};

enum app_state {
    APP_IDLE,
    APP_PRESENTING,
};

static int connect_to_session(void) {
    FAKE_START("--mode", "hidden");
    fake_present(1);
    int fd = address_connect(getpid());
    assert_true(fd >= 0);
    return fd;
}

static void send_text(int fd, const char *text, size_t length) {
    assert_int_equal(send(fd, text, length, MSG_NOSIGNAL), length);
}

/* Up to the empty line that ends it. It is cut short on a timeout. */
static void read_reply(int fd, enum app_state app, struct reply *reply) {
    int64_t deadline_ns = real_time_ns() + TIMEOUT_S * NS_PER_SECOND;
    size_t length = 0;
    *reply = (struct reply){0};
    while (!strstr(reply->text, "\n\n") && real_time_ns() < deadline_ns) {
        if (poll(&(struct pollfd){fd, POLLIN}, 1, 1) > 0) {
            length += recv(fd, reply->text + length, length + 1 < sizeof reply->text, 0) == 1;
        } else if (app == APP_PRESENTING) {
            fake_present(1);
        }
    }
}

static const char *ask(int fd, const char *line, enum app_state app) {
    static struct reply reply;
    send_text(fd, line, strlen(line));
    read_reply(fd, app, &reply);
    return reply.text;
}

static size_t count_in(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

TEST(each_command_of_a_line_gets_a_line_of_json) {
    int fd = connect_to_session();
    const char *reply = ask(fd, "mode compact; draw 1; status\n", APP_PRESENTING);
    assert_int_equal(count_in(reply, "}\n"), 3);
    assert_contains(reply, " {\"ok\": true, \"command\": \"mode\"");
    assert_contains(reply, "\n{\"ok\": false, \"command\": \"draw\", \"error\": \"no frame is");
    assert_contains(reply, "\"mode\": \"compact\"");
    close(fd);
}

TEST(an_app_that_presents_nothing_still_answers) {
    int fd = connect_to_session();
    assert_contains(ask(fd, "status\n", APP_IDLE), "\"draws\": 3");
    assert_contains(ask(fd, "mode compact\n", APP_IDLE), "\"ok\": true");
    assert_contains(ask(fd, "status\n", APP_IDLE),
                    "\"frame\": 1, \"frozen\": false, \"mode\": \"compact\"");
    close(fd);
}

TEST(a_line_with_a_bad_command_runs_none_of_them) {
    int fd = connect_to_session();
    const char *reply = ask(fd, "mode compact; frobnicate\n", APP_PRESENTING);
    assert_int_equal(count_in(reply, "}\n"), 1);
    assert_contains(reply, "\"ok\": false");
    assert_contains(reply, "frobnicate");
    assert_contains(ask(fd, "status\n", APP_PRESENTING), "\"mode\": \"hidden\"");
    close(fd);
}

TEST(lines_may_come_together_or_in_pieces) {
    int fd = connect_to_session();
    assert_contains(ask(fd, "mode compact\nsta", APP_PRESENTING), "\"command\": \"mode\"");
    assert_contains(ask(fd, "tus\n", APP_PRESENTING), "\"mode\": \"compact\"");
    close(fd);
}

TEST(a_line_past_the_limit_is_refused) {
    int fd = connect_to_session();
    char line[CONTROL_MAX_LINE_BYTES + 2] = "";
    memset(line, 'x', sizeof line - 1);
    assert_contains(ask(fd, line, APP_IDLE), "the line is longer than 8192 bytes");
    close(fd);
}

TEST(watch_gives_a_line_for_each_frame) {
    int fd = connect_to_session();
    const char *reply = ask(fd, "watch 4\n", APP_PRESENTING);
    assert_int_equal(count_in(reply, "\"draws\": 3"), 4);
    assert_int_equal(count_in(reply, "\n"), 4 + 1);
    close(fd);
}

struct conversation {
    int fd;
    struct reply replies[3];
    atomic_bool is_over;
};

/* It asserts nothing, since cmocka's failures belong to the main thread. */
static void *converse(void *data) {
    static const char *const lines[] = {"freeze\n", "draw first\n", "resume\n"};
    struct conversation *talk = data;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        send(talk->fd, lines[i], strlen(lines[i]), MSG_NOSIGNAL);
        read_reply(talk->fd, APP_IDLE, &talk->replies[i]);
    }
    talk->is_over = true;
    return NULL;
}

TEST(a_client_keeps_the_app_frozen_between_its_lines) {
    static struct conversation talk;
    talk.fd = connect_to_session();
    pthread_t client;
    assert_int_equal(pthread_create(&client, NULL, converse, &talk), 0);
    while (!talk.is_over) {
        usleep(1000);
        fake_present(1);
    }
    pthread_join(client, NULL);
    assert_contains(talk.replies[0].text, "\"frozen\": true, \"draw\": 3");
    assert_contains(talk.replies[1].text, "\"frozen\": true, \"draw\": 1");
    assert_contains(talk.replies[2].text, "\"frozen\": false");
    assert_contains(text_string(&fake.calls), "open present_frozen ");
    assert_int_equal(fake.captures_planned, 1);
    close(talk.fd);
}
