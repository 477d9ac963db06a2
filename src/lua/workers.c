#include "lua/workers.h"

#include "lua/binding.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKERS "wavesh.Workers"

// Worker n makes pieces n, n + count, n + 2 * count ... and the parent reads from each in turn. A full pipe
// holds a worker back, so memory stays flat.
typedef struct workers {
    unsigned count;
    struct {
        pid_t process;
        int pipe;
    } each[WSH_MAX_THREADS];
} workers;

static void destroy_workers(void *object) {
    workers *self = object;
    for (unsigned i = 0; i < self->count; i++) {
        close(self->each[i].pipe);
        kill(-self->each[i].process, SIGKILL);
        while (waitpid(self->each[i].process, NULL, 0) < 0 && errno == EINTR) continue;
    }
    free(self);
}

static bool send_all(int pipe, const void *bytes, size_t size) {
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write(pipe, (const char *)bytes + sent, size - sent);
        if (count < 0) return false;
        sent += count;
    }
    return true;
}

static bool receive_all(int pipe, void *bytes, size_t size) {
    for (size_t received = 0; received < size;) {
        ssize_t count = read(pipe, (char *)bytes + received, size - received);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        received += count > 0 ? count : 0;
    }
    return true;
}

// `make` is at index 2. A worker that meets an error just ends.
static _Noreturn void work(lua_State *L, int pipe, lua_Integer first, lua_Integer last, lua_Integer step) {
    signal(SIGINT, SIG_IGN); // Ctrl-C is the parent's to act on
    for (lua_Integer piece = first; piece <= last; piece += step) {
        lua_pushvalue(L, 2);
        lua_pushinteger(L, piece);
        if (lua_pcall(L, 1, 1, 0) != LUA_OK || lua_type(L, -1) != LUA_TSTRING) break;
        size_t size;
        const char *text = lua_tolstring(L, -1, &size);
        if (!send_all(pipe, &size, sizeof size) || !send_all(pipe, text, size)) break;
        lua_pop(L, 1);
    }
    _exit(0);
}

static void start_worker(lua_State *L, workers *self, lua_Integer pieces, unsigned jobs) {
    int ends[2];
    if (pipe(ends) != 0) wsh_lua_fail(L, "cannot start a worker: %s", strerror(errno));
    pid_t process = fork();
    // Each has a process group, so that the solvers that it starts end with it.
    if (process >= 0) setpgid(process, 0);
    if (process == 0) {
        // With the reading ends closed here, a worker whose parent has died gets an error, and ends.
        close(ends[0]);
        for (unsigned i = 0; i < self->count; i++) close(self->each[i].pipe);
        work(L, ends[1], self->count + 1, pieces, jobs);
    }
    int cause = errno;
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        wsh_lua_fail(L, "cannot start a worker: %s", strerror(cause));
    }
    self->each[self->count].process = process;
    self->each[self->count++].pipe = ends[0];
}

static bool receive_piece(lua_State *L, int pipe) {
    size_t size;
    if (!receive_all(pipe, &size, sizeof size)) return false;
    luaL_Buffer buffer;
    bool whole = receive_all(pipe, luaL_buffinitsize(L, &buffer, size), size);
    luaL_pushresultsize(&buffer, whole ? size : 0);
    if (!whole) lua_pop(L, 1);
    return whole;
}

// The iterator. Its upvalues are the number of pieces and `make`.
static int next_piece(lua_State *L) {
    const workers *self = wsh_lua_check_handle(L, 1, WORKERS);
    lua_Integer done = luaL_checkinteger(L, 2);
    if (done >= lua_tointeger(L, lua_upvalueindex(1))) return 0;
    lua_pushinteger(L, done + 1);
    if (self->count && receive_piece(L, self->each[done % self->count].pipe)) return 2;
    // Making the piece here raises whatever error ended its worker.
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_pushinteger(L, done + 1);
    lua_call(L, 1, 1);
    return 2;
}

static int in_parallel(lua_State *L) {
    lua_Integer pieces = luaL_checkinteger(L, 1), wanted = luaL_optinteger(L, 3, 0);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    if (wanted < 0 || wanted > WSH_MAX_THREADS) wsh_lua_fail(L, "jobs must be from 1 to %d", WSH_MAX_THREADS);
    lua_settop(L, 2);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, next_piece, 2);

    wsh_lua_handle *handle = wsh_lua_new_handle(L, WORKERS, destroy_workers);
    workers *self = handle->object = calloc(1, sizeof *self);
    if (!self) wsh_lua_fail(L, "out of memory");
    lua_Integer jobs = wsh_thread_count(wanted);
    if (jobs > pieces) jobs = pieces;
    while (jobs > 1 && self->count < jobs) start_worker(L, self, pieces, jobs);

    lua_pushinteger(L, 0);
    lua_pushvalue(L, -2); // a `for` loop closes its fourth value, however it ends
    return 4;
}

void wsh_lua_open_workers(lua_State *L) {
    lua_pushcfunction(L, in_parallel);
    lua_setfield(L, -2, "in_parallel");
    wsh_lua_define_type(L, WORKERS, NULL, NULL, NULL);
}
