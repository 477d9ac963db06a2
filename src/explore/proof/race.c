// Solvers as child processes. No one of them is best on all queries, so each that is installed joins the race
// once the one before it has had a head start; most queries are over by then. This is the only file of the
// library that starts processes.
#include "explore/proof/race.h"

#include "base/clock.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

#define HEAD_START 0.25 // seconds

enum { POLL_MILLISECONDS = 20, READ_SIZE = 1 << 14, MOST_OPTIONS = 3, SPARE_SECONDS = 2 };

// Each gets a time limit a little past ours, which ends it even if wavesh is killed.
typedef struct solver {
    const char *name;
    const char *limit_option;
    unsigned units_per_second;
    const char *options[MOST_OPTIONS];
} solver;

static const solver solvers[] = {
    {"bitwuzla", "--time-limit=", 1000, {"--lang=smt2"}},
    {"z3", "-T:", 1, {"-smt2", "-in"}},
    {"cvc5", "--tlimit=", 1000, {"--lang=smt2"}},
};

typedef struct runner {
    pid_t process; // 0 unless it is running
    int socket;    // its input and its output. Unlike a pipe, it can be written without risking SIGPIPE.
    size_t sent;
    wsh_chars output;
} runner;

// Returns an errno value, or 0.
static int spawn(pid_t *process, const solver *program, double seconds, int socket) {
    char limit[64];
    snprintf(limit, sizeof limit, "%s%.0f", program->limit_option,
             (ceil(fmin(seconds, 1e6)) + SPARE_SECONDS) * program->units_per_second);
    const char *words[MOST_OPTIONS + 3] = {program->name, limit};
    memcpy((void *)&words[2], (const void *)program->options, sizeof program->options);

    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && !error; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, socket, stream);
    if (!error) error = posix_spawnp(process, program->name, &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int start(runner *self, const solver *program, double seconds) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
    pid_t process = 0;
    const int error = spawn(&process, program, seconds, ends[1]);
    close(ends[1]);
    if (error)
        close(ends[0]);
    else
        *self = (runner){.process = process, .socket = ends[0]};
    return error;
}

static void stop(runner *self) {
    if (!self->process) return;
    kill(self->process, SIGKILL);
    close(self->socket);
    while (waitpid(self->process, NULL, 0) < 0 && errno == EINTR) continue;
    self->process = 0;
}

static bool should_retry(void) { return errno == EAGAIN || errno == EINTR; }

static void feed(runner *self, wsh_word script) {
    const ssize_t count =
        send(self->socket, script.text + self->sent, script.length - self->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0)
        self->sent += count;
    else if (!should_retry())
        self->sent = script.length; // it has stopped reading, and its output will say why
    if (self->sent == script.length) shutdown(self->socket, SHUT_WR);
}

// An answer counts only as the first line: z3 goes on after an error, without the command that it refused.
static bool has_said(const runner *self, const char *line) {
    return self->output.count &&
           wsh_word_starts_with((wsh_word){self->output.items, self->output.count}, line);
}

// Returns whether there is more to hear.
static bool listen_to(runner *self) {
    if (!WSH_RESERVE(self->output, READ_SIZE)) return false;
    const ssize_t count =
        recv(self->socket, self->output.items + self->output.count, READ_SIZE, MSG_DONTWAIT);
    const bool is_open = count > 0 || (count < 0 && should_retry());
    self->output.count += WSH_MAX(count, 0);
    self->output.items[self->output.count] = '\0';
    return is_open && !has_said(self, "unsat\n");
}

static wsh_race_result take_result(wsh_race *race, runner *self, const solver *program) {
    const wsh_race_result result = has_said(self, "unsat\n") ? WSH_RACE_UNSAT
                                   : has_said(self, "sat\n") ? WSH_RACE_SAT
                                                             : WSH_RACE_FAILED;
    stop(self);
    WSH_RELEASE(race->output);
    race->solver = program->name;
    race->output = self->output;
    self->output = (wsh_chars){0};
    return result;
}

static void wait_for_any(const runner *runners, size_t script_length) {
    struct pollfd watched[WSH_COUNT(solvers)];
    for (size_t i = 0; i < WSH_COUNT(solvers); i++)
        watched[i] = (struct pollfd){.fd = runners[i].process ? runners[i].socket : -1,
                                     .events = POLLIN | (runners[i].sent < script_length ? POLLOUT : 0)};
    poll(watched, WSH_COUNT(solvers), POLL_MILLISECONDS);
}

static bool is_any_running(const runner *runners) {
    for (size_t i = 0; i < WSH_COUNT(solvers); i++)
        if (runners[i].process) return true;
    return false;
}

static wsh_race_result run(wsh_race *race, runner *runners) {
    const double deadline = wsh_seconds() + race->seconds;
    double next_start = 0;
    for (size_t started = 0;;) {
        // This comes first because Ctrl-C reaches the solvers too, whose end is then no failure.
        if (race->keep_going && !race->keep_going(race->context)) return WSH_RACE_STOPPED;
        const double now = wsh_seconds();
        if (now >= deadline) return WSH_RACE_TIMED_OUT;
        for (; started < WSH_COUNT(solvers) && (now >= next_start || !is_any_running(runners)); started++) {
            const int error = start(&runners[started], &solvers[started], deadline - now);
            if (!error) next_start = now + HEAD_START;
            if (error && error != ENOENT && !race->solver) race->solver = solvers[started].name;
        }
        if (!is_any_running(runners)) return race->solver ? WSH_RACE_FAILED : WSH_RACE_NO_SOLVER;

        wait_for_any(runners, race->script.length);
        for (size_t i = 0; i < started; i++) {
            if (!runners[i].process) continue;
            if (runners[i].sent < race->script.length) feed(&runners[i], race->script);
            if (listen_to(&runners[i])) continue;
            const wsh_race_result result = take_result(race, &runners[i], &solvers[i]);
            if (result != WSH_RACE_FAILED) return result;
        }
    }
}

wsh_race_result wsh_run_race(wsh_race *race) {
    runner runners[WSH_COUNT(solvers)] = {0};
    const wsh_race_result result = run(race, runners);
    for (size_t i = 0; i < WSH_COUNT(solvers); i++) {
        stop(&runners[i]);
        WSH_RELEASE(runners[i].output);
    }
    return result;
}
