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
        error_format(error,
                     "process %d does not answer; it may be stopped, and run this when it goes on",
                     pid);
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

static int print_answers(FILE *answers, bool is_endless, struct error *error) {
    int status = 0;
    bool has_failed = false;
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length;
    while ((length = getline(&line, &capacity, answers)) > 1 && line[length - 1] == '\n') {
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
    return print_answers(answers, is_endless, error);
}

static void print_overlay(pid_t pid) {
    char path[32];
    char program[PATH_MAX] = "";
    char answer[2 * PATH_MAX] = "";
    /* The name that a process gives itself may hold its arguments. */
    text_format(path, sizeof path, "/proc/%d/exe", pid);
    const char *name =
        readlink(path, program, sizeof program - 1) > 0 ? file_name_part(program) : "n/a";
    FILE *answers = send_request(pid, "status\n", LIST_TIMEOUT_MS, &(struct error){0});
    bool has_answered = answers && fgets(answer, sizeof answer, answers);
    if (answers) {
        fclose(answers);
    }
    double fps;
    char rate[32] = "n/a";
    if (text_parse_decimal(read_field(answer, "fps").text, &fps)) {
        text_format(rate, sizeof rate, "%.1f", fps);
    }
    bool is_recording = has_answered && strcmp(read_field(answer, "recording").text, "null") != 0;
    printf("%-8d %-16.15s %10s %8s  %s%s\n", pid, printable(name).text,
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
