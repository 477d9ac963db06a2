// Fuzzes a parser that is written in Lua. libFuzzer sees only the C code's branches, so a hook counts the
// steps from one line of Lua to the next for it.
#ifndef WSH_FUZZ_LUA_PARSER_H
#define WSH_FUZZ_LUA_PARSER_H

#include "base/random.h"
#include "lua/binding.h"
#include "lua/embedded.h"

#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEP_COUNTERS = 1 << 15, MOST_LINES = 1 << 17 };

__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t step_counters[STEP_COUNTERS];
static uint64_t previous_place;
static unsigned lines_run;

// An input may rightly ask for a long job, such as a sweep of 2^32 rows, so that is stopped as by Ctrl-C.
static void count_step(lua_State *L, lua_Debug *event) {
    lua_getinfo(L, "S", event);
    uint64_t place = wsh_random_at(event->srclen << 20 | event->linedefined, event->currentline);
    step_counters[(place ^ previous_place) % STEP_COUNTERS]++;
    previous_place = place >> 1;
    if (++lines_run % MOST_LINES) return;
    *wsh_lua_interrupt_flag(L) = 1;
    wsh_lua_interrupt_hook(L, event);
    lua_sethook(L, count_step, LUA_MASKLINE, 0);
}

static inline _Noreturn void report_lua_error(lua_State *L) {
    fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
    abort();
}

// Gives the input to one of the functions of checks.lua.
static inline int fuzz_lua_parser(const char *check, const uint8_t *data, size_t size) {
    static lua_State *L;
    if (!L) {
        L = luaL_newstate();
        luaL_openlibs(L);
        luaL_requiref(L, "wavesh", luaopen_wavesh, false);
        wsh_lua_preload_shell(L);
        const char *path = lua_pushfstring(L, "%s/tests/fuzz/checks.lua", getenv("WAVESH_SOURCE"));
        if (luaL_dofile(L, path) != LUA_OK) report_lua_error(L);
        lua_sethook(L, count_step, LUA_MASKLINE, 0);
    }
    previous_place = lines_run = 0;
    wsh_lua_take_interrupt(L);
    lua_getfield(L, -1, check);
    lua_pushlstring(L, (const char *)data, size);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK) report_lua_error(L);
    return 0;
}

#endif
