#include "stacks/symbols.h"

#include "base/arena.h"
#include "base/array.h"
#include "base/fork.h"
#include "base/id_map.h"
#include "base/number.h"
#include "base/real_time.h"
#include "base/sandbox.h"
#include "base/thread.h"
#include "base/wakeup.h"
#include "stacks/plain_text.h"
#include "stacks/protocol.h"
#include "stacks/symbolizer.h"

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICK_MS = 100,
    IDLE_MS = 10000,
    DOWNLOAD_GRACE_MS = 1000,
    STOP_MS = 2000,
    ATTEMPTS = 3, /* the app may have closed the socket, or killed the process */
};

/* What has been asked about one module. */
struct inquiry {
    uint32_t module;
    ARRAY(uint64_t) offsets;
    size_t answered;  /* the first so many offsets */
    size_t settled;   /* those of them whose names no download can improve */
    int64_t check_ns; /* when to ask about the download again */
    bool has_crashed; /* the symbolizer has, on this module */
    bool is_provided; /* its names come from a recording */
    const char *problem;
};

static struct state {
    pthread_mutex_t lock;
    struct id_map names; /* a symbol_list for each address that has been requested */
    ARRAY(struct inquiry *) inquiries;
    int64_t download_began_ns; /* 0 while there is none */
    bool has_thread;
    struct wakeup requested;
    _Atomic pid_t thread_id;
} state = {PTHREAD_MUTEX_INITIALIZER};

/* Only the thread uses these. */
static struct worker {
    struct symbolizer symbolizer;
    struct arena memory;
    struct id_map texts;
} worker;

static const struct symbol_list no_names;
static struct symbol_list no_names_yet;
static _Atomic(const char *) sysroot;
static _Atomic uint64_t revision;
static atomic_bool is_stopped;

static void reset_in_child(void) {
    symbolizer_forget(&worker.symbolizer);
    worker = (struct worker){0};
    state = (struct state){PTHREAD_MUTEX_INITIALIZER};
}

static void lock(void) {
    fork_add_hook_reset(reset_in_child);
    pthread_mutex_lock(&state.lock);
}

static void unlock(void) {
    pthread_mutex_unlock(&state.lock);
}

static int64_t ms_since(int64_t ns) {
    return (real_time_ns() - ns) / NS_PER_MS;
}

/* Equal texts are kept once. NULL for an empty one. */
static const char *keep_text(struct cursor text) {
    size_t length = cursor_left(&text);
    uint64_t hash = id_hash(0, text.at, length);
    char *kept = id_map_get(&worker.texts, hash);
    if (kept && strlen(kept) == length && memcmp(kept, text.at, length) == 0) {
        return kept;
    }
    kept = length ? arena_alloc(&worker.memory, length + 1) : NULL;
    if (kept) {
        id_map_put(&worker.texts, hash, memcpy(kept, text.at, length));
    }
    return kept;
}

static const struct symbol_list *read_names(struct cursor *answer) {
    uint64_t count = cursor_number(answer);
    struct names {
        struct symbol_list list;
        struct symbol items[];
    } *names = count && count <= MAX_INLINED_CALLS
                   ? arena_alloc(&worker.memory, sizeof *names + count * sizeof *names->items)
                   : NULL;
    if (!names) {
        /* The rest of the answer would be read from the wrong place. */
        answer->at = count ? answer->end : answer->at;
        return &no_names;
    }
    for (struct symbol *symbol = names->items; symbol < names->items + count; symbol++) {
        symbol->function = keep_text(cursor_text(answer));
        symbol->file = keep_text(cursor_text(answer));
        symbol->line = (unsigned)cursor_number(answer);
        symbol->source = keep_text(cursor_text(answer));
    }
    names->list = (struct symbol_list){names->items, count};
    return &names->list;
}

static void describe(enum names_status status, struct cursor file, struct error *problem) {
    static const char *const endings[] = {
        [NAMES_WITHOUT_LINES] =
            "has no debug information, so its frames have no lines; build it "
            "with -g, or install its debug file.",
        [NAMES_MISMATCHED] =
            "is not the build that ran, so its frames have no names; put that "
            "build back, or name a folder that has it with --sysroot.",
        [NAMES_UNREADABLE] =
            "cannot be read as a program or a library, so its frames have no "
            "names; name a folder that has a good copy with --sysroot.",
        [NAMES_MISSING] =
            "is missing, so its frames have no names; put it back, or name a folder "
            "that has it with --sysroot.",
    };
    if (status < COUNT_OF(endings) && endings[status]) {
        error_format(problem, "'%.*s' %s", (int)MIN_OF(cursor_left(&file), 400), file.at,
                     endings[status]);
    }
}

static const char *keep_problem(const struct error *problem) {
    char plain[sizeof problem->text] = "";
    plain_text_add(plain, sizeof plain, problem->text, sizeof plain);
    return keep_text((struct cursor){plain, plain + strlen(plain)});
}

static bool must_give_up(void) {
    return is_stopped || thread_app_has_ended();
}

struct batch {
    struct inquiry *inquiry;
    uint64_t offsets[MAX_NAMES_BATCH];
    size_t count;
};

static bool exchange(const struct batch *batch, struct cursor *answer) {
    const struct module *module = modules_get(batch->inquiry->module);
    struct channel *channel = &worker.symbolizer.channel;
    struct text *request = channel_begin(channel);
    const char *folder = sysroot;
    bytes_put_number(request, REQUEST_NAMES);
    bytes_put_text(request, folder ? folder : "");
    bytes_put_text(request, module->path);
    bytes_put_text(request, module->id);
    for (size_t i = 0; i < batch->count; i++) {
        bytes_put_number(request, batch->offsets[i]);
    }
    return channel_send(channel) && channel_receive(channel, answer);
}

static bool ask(const struct batch *batch, struct cursor *answer, struct error *problem) {
    struct symbolizer *symbolizer = &worker.symbolizer;
    struct inquiry *inquiry = batch->inquiry;
    int crashes = inquiry->has_crashed ? ATTEMPTS : 0;
    for (int attempt = crashes; attempt < ATTEMPTS && !is_stopped; attempt++) {
        if (!symbolizer_is_running(symbolizer) &&
            !symbolizer_start(symbolizer, must_give_up, problem)) {
            continue;
        }
        if (exchange(batch, answer)) {
            *problem->text = '\0';
            return true;
        }
        crashes += descriptor_is_ours(&symbolizer->channel.socket);
        symbolizer_stop(symbolizer);
    }
    inquiry->has_crashed = crashes == ATTEMPTS;
    if (inquiry->has_crashed) {
        error_format(problem,
                     "'%.400s' seems to be damaged, since " SYMBOLIZER_NAME
                     " crashed on it, so "
                     "its frames have no names; build or install it again.",
                     modules_get(inquiry->module)->path);
    }
    return false;
}

static void resolve(const struct batch *batch) {
    struct inquiry *inquiry = batch->inquiry;
    const struct symbol_list *names[MAX_NAMES_BATCH];
    struct error problem = {""};
    struct cursor answer;
    bool is_downloading = false;
    bool is_answered = ask(batch, &answer, &problem);
    if (is_answered) {
        enum names_status status = (enum names_status)cursor_number(&answer);
        is_downloading = status == NAMES_DOWNLOADING;
        describe(status, cursor_text(&answer), &problem);
    }
    for (size_t i = 0; i < batch->count; i++) {
        names[i] = is_answered ? read_names(&answer) : &no_names;
    }
    bool is_apps = modules_get(inquiry->module)->kind == MODULE_APP;
    const char *sentence = is_apps ? keep_problem(&problem) : NULL;

    lock();
    for (size_t i = 0; i < batch->count; i++) {
        code_address address = code_address_make(inquiry->module, batch->offsets[i]);
        if (names[i]->count || id_map_get(&state.names, address) == &no_names_yet) {
            id_map_put(&state.names, address, (void *)names[i]);
        }
    }
    inquiry->problem = inquiry->is_provided ? inquiry->problem : sentence;
    if (is_downloading) {
        inquiry->answered += batch->count;
        inquiry->check_ns = real_time_ns() + TICK_MS * NS_PER_MS;
        state.download_began_ns =
            state.download_began_ns ? state.download_began_ns : real_time_ns();
    } else {
        /* After a download, those that were answered meanwhile are asked again. */
        inquiry->settled += inquiry->settled == inquiry->answered ? batch->count : 0;
        inquiry->answered = inquiry->settled;
    }
    revision += !is_downloading || batch->count;
    unlock();
}

/* With the lock. An empty batch asks how a download stands. */
static bool take_batch(struct batch *batch) {
    bool is_downloading = false;
    ARRAY_FOR_EACH (each, &state.inquiries) {
        struct inquiry *inquiry = *each;
        bool awaits_download = inquiry->settled < inquiry->answered;
        is_downloading |= awaits_download;
        batch->inquiry = inquiry;
        batch->count = MIN_OF(inquiry->offsets.count - inquiry->answered, MAX_NAMES_BATCH);
        if (batch->count || (awaits_download && real_time_ns() >= inquiry->check_ns)) {
            memcpy(batch->offsets, inquiry->offsets.items + inquiry->answered,
                   batch->count * sizeof *batch->offsets);
            return true;
        }
    }
    state.download_began_ns = is_downloading ? state.download_began_ns : 0;
    return false;
}

static void serve_until_idle(struct batch *batch) {
    int64_t worked_ns = real_time_ns();
    while (!must_give_up() && ms_since(worked_ns) < IDLE_MS) {
        lock();
        bool has_batch = take_batch(batch);
        unlock();
        if (has_batch) {
            resolve(batch);
            worked_ns = real_time_ns();
        } else {
            wakeup_wait(&state.requested, TICK_MS * NS_PER_MS);
        }
    }
    symbolizer_stop(&worker.symbolizer);
}

static void *run(void *unused) {
    state.thread_id = thread_own_id();
    for (bool goes_on = true; goes_on;) {
        struct batch batch;
        serve_until_idle(&batch);
        bool must_end = must_give_up();
        lock();
        goes_on = !must_end && take_batch(&batch);
        state.has_thread = goes_on;
        unlock();
    }
    return unused;
}

/* With the lock. */
static void wake_thread(void) {
    if (state.has_thread) {
        wakeup_send(&state.requested);
    } else {
        fork_add_reset(reset_in_child);
        state.has_thread = thread_start_detached("symbols", run, NULL);
    }
}

/* With the lock. */
static struct inquiry *find_inquiry(uint32_t module) {
    ARRAY_FOR_EACH (each, &state.inquiries) {
        if ((*each)->module == module) {
            return *each;
        }
    }
    return NULL;
}

/* With the lock. NULL without memory. */
static struct inquiry *open_inquiry(uint32_t module) {
    struct inquiry *inquiry = find_inquiry(module);
    if (inquiry) {
        return inquiry;
    }
    inquiry = calloc(1, sizeof *inquiry);
    struct inquiry **slot = inquiry ? ARRAY_PUSH(&state.inquiries) : NULL;
    if (!slot) {
        free(inquiry);
        return NULL;
    }
    inquiry->module = module;
    *slot = inquiry;
    return inquiry;
}

/* With the lock. Returns whether the address is a new one. */
static bool add_request(code_address address) {
    uint32_t module = code_address_module(address);
    if (id_map_get(&state.names, address) || !modules_get(module)) {
        return false;
    }
    struct inquiry *inquiry = open_inquiry(module);
    uint64_t *offset = inquiry ? ARRAY_PUSH(&inquiry->offsets) : NULL;
    if (offset) {
        *offset = code_address_offset(address);
        id_map_put(&state.names, address, &no_names_yet);
    }
    return offset != NULL;
}

void symbols_set_sysroot(const char *folder) {
    /* The symbolizer has another working directory. */
    sysroot = folder && *folder ? realpath(folder, NULL) : NULL;
}

void symbols_request(const struct stack *stack) {
    if (!stack || is_stopped || !sandbox_keep_out()) {
        return;
    }
    int app_errno = errno;
    lock();
    bool has_news = false;
    for (size_t i = 0; i < stack->count; i++) {
        has_news |= add_request(stack->frames[i]);
    }
    if (has_news && !is_stopped) {
        wake_thread();
    }
    unlock();
    errno = app_errno;
    sandbox_let_in();
}

bool symbols_wait(int timeout_ms) {
    for (int64_t began_ns = real_time_ns();; poll(NULL, 0, 1)) {
        bool is_answered = true;
        bool is_settled = true;
        lock();
        ARRAY_FOR_EACH (each, &state.inquiries) {
            is_answered &= (*each)->answered == (*each)->offsets.count;
            is_settled &= (*each)->settled == (*each)->offsets.count;
        }
        bool is_hopeless = !state.has_thread || is_stopped || sandbox_is_on();
        bool has_slow_server = is_answered && state.download_began_ns &&
                               ms_since(state.download_began_ns) >= DOWNLOAD_GRACE_MS;
        unlock();
        if (is_settled || is_hopeless ||
            (timeout_ms >= 0 && (has_slow_server || ms_since(began_ns) >= timeout_ms))) {
            return is_settled;
        }
    }
}

bool symbols_have_come(const struct stack *stack) {
    bool have_come = true;
    lock();
    for (size_t i = 0; state.has_thread && have_come && i < stack->count; i++) {
        have_come = id_map_get(&state.names, stack->frames[i]) != &no_names_yet;
    }
    unlock();
    return have_come;
}

/* An address without names is still looked up, in case this machine has a debug file. */
bool symbols_provide(code_address address, const struct symbol_list *names) {
    if (sysroot) {
        return true;
    }
    lock();
    struct inquiry *inquiry = open_inquiry(code_address_module(address));
    bool is_kept = inquiry && (!names->count || id_map_put(&state.names, address, (void *)names));
    if (inquiry) {
        inquiry->is_provided = true;
    }
    unlock();
    return is_kept;
}

bool symbols_provide_problem(uint32_t module, const char *problem) {
    if (sysroot) {
        return true;
    }
    lock();
    struct inquiry *inquiry = open_inquiry(module);
    if (inquiry) {
        inquiry->is_provided = true;
        inquiry->problem = problem;
    }
    unlock();
    return inquiry != NULL;
}

struct symbol_list symbols_find(code_address address) {
    lock();
    const struct symbol_list *names = id_map_get(&state.names, address);
    unlock();
    return names ? *names : no_names;
}

uint64_t symbols_revision(void) {
    return revision;
}

const char *symbols_problem(uint32_t module) {
    lock();
    const struct inquiry *inquiry = find_inquiry(module);
    const char *problem = inquiry ? inquiry->problem : NULL;
    unlock();
    return problem;
}

static bool thread_is_left(void) {
    lock();
    bool has_thread = state.has_thread;
    if (has_thread) {
        wake_thread();
    }
    unlock();
    return has_thread || (state.thread_id && thread_exists(state.thread_id));
}

void symbols_stop(void) {
    if (sandbox_is_on() || fork_skipped_resets()) {
        return;
    }
    is_stopped = true;
    /* The app's exit handlers run on whichever thread ends last. */
    bool is_own_thread = state.thread_id == thread_own_id();
    int64_t began_ns = real_time_ns();
    while (!is_own_thread && thread_is_left() && ms_since(began_ns) < STOP_MS) {
        poll(NULL, 0, 1);
    }
}
