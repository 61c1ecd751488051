/* ctl and list. */
#include "base/file.h"
#include "base/log.h"
#include "cli/recording/printing.h"
#include "cli/tool.h"
#include "hud/command.h"
#include "inject/control/address.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CTL_TIMEOUT_MS = 5000,
    LIST_TIMEOUT_MS = 1000,
    PATIENCE_MS = 500,
};

/* Sends the line and waits for the acknowledgement. Returns the stream of answers, or NULL. */
static FILE *send_request(pid_t pid, const char *line, int timeout_ms, struct error *error) {
    int fd = address_connect(pid);
    if (fd < 0) {
        bool is_absent = errno == ENOENT || errno == ECONNREFUSED;
        error_format(error, "cannot reach process %d: %s", pid,
                     is_absent ? "it has no overlay running; see vhud list" : strerror(errno));
        return NULL;
    }
    FILE *answers = NULL;
    if (address_find_peer(fd) < 0) {
        error_format(error, "the socket of process %d is another user's", pid);
    } else if (!file_write_all(fd, line, strlen(line)) && errno != EPIPE) {
        error_format(error, "cannot reach process %d: %s", pid, strerror(errno));
    } else if (poll(&(struct pollfd){fd, POLLIN}, 1, timeout_ms) <= 0) {
        error_format(error, "process %d does not answer; it may be stopped", pid);
    } else if (fcntl(fd, F_SETFL, 0) != 0 || !(answers = fdopen(fd, "r"))) {
        error_format(error, "out of memory");
    }
    if (!answers) {
        close(fd);
    }
    return answers;
}

/* A field of an answer, with a string's quotes and escapes taken off; "" for none. */
static struct error read_field(const char *answer, const char *key) {
    struct error value = {""};
    char start[32];
    const char *at = strstr(answer, text_format(start, sizeof start, "\"%s\": ", key));
    at = at ? at + strlen(start) : "";
    bool is_string = *at == '"';
    at += is_string;
    for (size_t length = 0;
         *at && !strchr(is_string ? "\"" : ",}", *at) && length + 1 < sizeof value.text; at++) {
        bool is_escaped = at[0] == '\\' && at[1] && strchr("\"\\n", at[1]);
        at += is_escaped;
        value.text[length++] = (char)(is_escaped && *at == 'n' ? ' ' : *at);
    }
    return value;
}

/* False, with the answer empty, if the process gives none. */
static bool read_status(pid_t pid, char *answer, int size) {
    FILE *answers = send_request(pid, "status\n", LIST_TIMEOUT_MS, &(struct error){0});
    answer[0] = '\0';
    bool has_answered = answers && fgets(answer, size, answers);
    if (answers) {
        fclose(answers);
    }
    return has_answered;
}

static bool choose_overlay(uint64_t given, pid_t *pid, struct error *error) {
    *pid = given > INT_MAX ? INT_MAX : (pid_t)given;
    if (given) {
        return true;
    }
    pid_list pids = {0};
    address_list(&pids);
    if (pids.count == 1) {
        *pid = pids.items[0];
    } else if (pids.count == 0) {
        error_format(
            error,
            "no overlay is running for this user. One listens from the app's first frame on");
    } else {
        error_format(error, "%zu overlays are running; choose one with --pid:", pids.count);
        ARRAY_FOR_EACH (each, &pids) {
            text_format_more(error->text, sizeof error->text, " %d", *each);
        }
    }
    ARRAY_FINISH(&pids);
    return *pid != 0;
}

/* Sets `is_endless` for a `watch` with no count, whose answers end only when the app does. */
static bool join_commands(const struct tool_arguments *arguments, struct text *line,
                          bool *is_endless, struct error *error) {
    for (size_t i = 0; i < arguments->count; i++) {
        text_append(line, "%s%s", i ? " " : "", arguments->words[i]);
    }
    for (char *at = line->data; at && (at = strchr(at, '\n'));) {
        *at = ' ';
    }
    if (line->length > CONTROL_MAX_LINE_BYTES) {
        return FAIL(error, "the commands are longer than %d bytes", CONTROL_MAX_LINE_BYTES);
    }
    text_append(line, "\n");
    command_list commands = {0};
    bool is_valid = command_list_parse(&commands, text_string(line), "/", error);
    ARRAY_FOR_EACH (command, &commands) {
        *is_endless |= command->id == COMMAND_WATCH && !command->number;
    }
    command_list_finish(&commands);
    return is_valid;
}

/* Skips the acknowledgement. True too if the stream has ended. */
static bool has_answer(FILE *answers) {
    fcntl(fileno(answers), F_SETFL, O_NONBLOCK);
    int first;
    while ((first = getc(answers)) == ' ') {
    }
    bool has_nothing = first == EOF && !feof(answers) && errno == EAGAIN;
    fcntl(fileno(answers), F_SETFL, 0);
    clearerr(answers);
    ungetc(first, answers);
    return !has_nothing;
}

/* False if no command waits for a frame. */
static bool explain_delay(pid_t pid) {
    char status[2 * PATH_MAX];
    read_status(pid, status, sizeof status);
    struct error command = read_field(status, "waiting_for_frame");
    bool waits = command.text[0] && strcmp(command.text, "null") != 0;
    if (waits) {
        log_message("%s is waiting for the app's next frame; Ctrl+C cancels it", command.text);
    }
    return waits;
}

/* False once nobody reads the output, which is all that Ctrl+C does to a command run by ssh. */
static bool await_answer(FILE *answers, pid_t pid, bool *has_explained) {
    while (!has_answer(answers)) {
        struct pollfd polled[] = {{fileno(answers), POLLIN}, {STDOUT_FILENO}};
        if (poll(polled, COUNT_OF(polled), *has_explained ? -1 : PATIENCE_MS) == 0) {
            *has_explained = explain_delay(pid);
        } else if (polled[1].revents && !polled[0].revents) {
            return false;
        }
    }
    return true;
}

static int print_answers(FILE *answers, pid_t pid, bool is_endless, struct error *error) {
    int status = 0;
    bool has_failed = false;
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = 0;
    for (bool has_explained = is_endless;;) {
        if (!await_answer(answers, pid, &has_explained)) {
            error_format(error, "cannot write the output: %s", strerror(EPIPE));
            has_failed = true;
            break;
        }
        length = getline(&line, &capacity, answers);
        if (length <= 1 || line[length - 1] != '\n') {
            break;
        }
        const char *answer = line + strspn(line, " ");
        fputs(answer, stdout);
        if (fflush(stdout) != 0) {
            error_format(error, "cannot write the output: %s", strerror(errno));
            has_failed = true;
            break;
        }
        if (text_starts_with(answer, "{\"ok\": false")) {
            struct error command = read_field(answer, "command");
            log_message("%s: %s", strcmp(command.text, "null") ? command.text : "ctl",
                        read_field(answer, "error").text);
            status = TOOL_FAILED;
        }
    }
    if (!has_failed && !(length == 1 && line[0] == '\n') && !is_endless) {
        error_format(error, "the app ended before it had answered");
        has_failed = true;
    }
    free(line);
    fclose(answers);
    return has_failed ? TOOL_FAILED : status;
}

int tool_ctl(const struct tool_arguments *arguments, struct error *error) {
    struct text line = {0};
    bool is_endless = false;
    pid_t pid;
    FILE *answers = join_commands(arguments, &line, &is_endless, error) &&
                            choose_overlay(arguments->pid, &pid, error)
                        ? send_request(pid, text_string(&line), CTL_TIMEOUT_MS, error)
                        : NULL;
    text_finish(&line);
    if (!answers) {
        return TOOL_BAD_INPUT;
    }
    error->text[0] = '\0';
    return print_answers(answers, pid, is_endless, error);
}

static void print_overlay(pid_t pid) {
    char answer[2 * PATH_MAX];
    struct program_name name = address_name_program(pid);
    bool has_answered = read_status(pid, answer, sizeof answer);
    double fps;
    char rate[32] = "n/a";
    if (text_parse_decimal(read_field(answer, "fps").text, &fps)) {
        text_format(rate, sizeof rate, "%.1f", fps);
    }
    bool is_recording = has_answered && strcmp(read_field(answer, "recording").text, "null") != 0;
    printf("%-8d %-16.15s %10s %8s  %s%s\n", pid, printable(name.text).text,
           has_answered ? read_field(answer, "frame").text : "n/a", rate,
           !has_answered                                            ? "not answering"
           : strcmp(read_field(answer, "frozen").text, "true") == 0 ? "frozen"
                                                                    : "running",
           is_recording ? ", recording" : "");
}

int tool_list(const struct tool_arguments *arguments, struct error *error) {
    (void)arguments;
    (void)error;
    pid_list pids = {0};
    address_list(&pids);
    if (pids.count == 0) {
        log_message("no overlay is running for this user");
    } else {
        printf("%-8s %-16s %10s %8s  %s\n", "PID", "APP", "FRAME", "FPS", "STATE");
    }
    ARRAY_FOR_EACH (pid, &pids) {
        print_overlay(*pid);
    }
    ARRAY_FINISH(&pids);
    return 0;
}
