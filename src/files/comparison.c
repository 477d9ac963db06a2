// lua/wavesh/equiv for C callers. Each comparison has a Lua state of its own.
#include "lua/binding.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>
#include <wavesh/files.h>

struct wsh_comparison {
    lua_State *L;
    size_t count;
};

// What stays on the stack between calls. The last verdict follows, and owns the strings that the caller has.
enum { OPTIONS = 1, PAIRS };

typedef struct request {
    const char *form; // the function of wavesh.equiv.pairing
    const char *paths[3];
    const wsh_comparison_options *options;
} request;

static void push_function(lua_State *L, const char *module, const char *name) {
    lua_getglobal(L, "require");
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

static void set_list(lua_State *L, const char *key, const char *const *words) {
    if (!words || !words[0]) return;
    lua_newtable(L);
    for (; *words; words++) {
        lua_pushstring(L, *words);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, key);
}

static void push_options(lua_State *L, const wsh_comparison_options *options) {
    if (!options->prefixes[0] != !options->prefixes[1]) wsh_lua_fail(L, "give two prefixes, or none");
    lua_newtable(L);
    if (options->target) {
        wsh_lua_push_target(L, options->target);
        lua_setfield(L, -2, "target");
    }
    if (options->time_limit > 0) {
        lua_pushnumber(L, options->time_limit);
        lua_setfield(L, -2, "time_limit");
    }
    wsh_lua_set_string(L, "ir", options->ir);
    set_list(L, "prefixes", (const char *const[]){options->prefixes[0], options->prefixes[1], NULL});
    set_list(L, "outputs", options->outputs);
    wsh_lua_set_string(L, "where", options->where);
    wsh_lua_set_integer(L, "ulps", options->ulps);
    wsh_lua_set_boolean(L, "ignore_nan", options->ignore_nan_payloads);
    wsh_lua_set_boolean(L, "ignore_zero_sign", options->ignore_zero_signs);
    wsh_lua_set_boolean(L, "every_mode", options->every_mode);
    wsh_lua_set_boolean(L, "aligned_loads", options->aligned_loads);
}

static int pair_functions(lua_State *L) {
    const request *asked = lua_touserdata(L, 1);
    luaL_openlibs(L);
    luaL_requiref(L, "wavesh", luaopen_wavesh, false);
    lua_settop(L, 0);
    push_options(L, asked->options ? asked->options : &(wsh_comparison_options){0});
    push_function(L, "wavesh.equiv.pairing", asked->form);
    for (const char *const *path = asked->paths; *path; path++) lua_pushstring(L, *path);
    lua_pushvalue(L, OPTIONS);
    lua_call(L, lua_gettop(L) - PAIRS, 1);
    return PAIRS;
}

static wsh_comparison *compare(request asked, wsh_diag *diag) {
    wsh_comparison *comparison = calloc(1, sizeof *comparison);
    lua_State *L = comparison ? comparison->L = luaL_newstate() : NULL;
    if (L) {
        lua_pushcfunction(L, pair_functions);
        lua_pushlightuserdata(L, &asked);
        if (wsh_lua_call_for_c(L, 1, PAIRS, diag) == WSH_OK) {
            comparison->count = lua_rawlen(L, PAIRS);
            return comparison;
        }
    } else if (diag) {
        *diag = (wsh_diag){.status = WSH_NO_MEMORY, .message = "out of memory"};
    }
    wsh_comparison_free(comparison);
    return NULL;
}

wsh_comparison *wsh_compare_files(const char *old_path, const char *new_path,
                                  const wsh_comparison_options *options, wsh_diag *diag) {
    return compare((request){"files", {old_path, new_path}, options}, diag);
}

wsh_comparison *wsh_compare_diff(const char *path, const wsh_comparison_options *options, wsh_diag *diag) {
    return compare((request){"diff", {path}, options}, diag);
}

wsh_comparison *wsh_compare_test(const char *path, const wsh_comparison_options *options, wsh_diag *diag) {
    return compare((request){"test", {path}, options}, diag);
}

void wsh_comparison_free(wsh_comparison *comparison) {
    if (comparison && comparison->L) lua_close(comparison->L);
    free(comparison);
}

size_t wsh_comparison_count(const wsh_comparison *comparison) { return comparison->count; }

static int settle(lua_State *L) {
    enum { INDEX = PAIRS + 1, RESULT, RECORD };
    const lua_Integer index = lua_tointeger(L, INDEX);
    wsh_function_verdict *verdict = lua_touserdata(L, RESULT);
    push_function(L, "wavesh.equiv.pair", "verdict");
    if (lua_rawgeti(L, PAIRS, index) == LUA_TNIL) wsh_lua_fail(L, "there is no function of that index");
    lua_pushvalue(L, OPTIONS);
    lua_call(L, 2, 1);
    push_function(L, "wavesh.util.json", "encode");
    lua_pushvalue(L, RECORD);
    lua_call(L, 1, 1);

    const char *word = wsh_lua_option_string(L, RECORD, "verdict", "");
    *verdict = (wsh_function_verdict){.name = wsh_lua_option_string(L, RECORD, "name", ""),
                                      .target = wsh_lua_option_string(L, RECORD, "target", NULL),
                                      .reason = wsh_lua_option_string(L, RECORD, "reason", NULL),
                                      .json = lua_tostring(L, RECORD + 1)};
    if (strcmp(word, "proved") == 0) verdict->conclusion = WSH_PROVED;
    if (strcmp(word, "refuted") == 0) verdict->conclusion = WSH_REFUTED;
    lua_settop(L, RECORD + 1);
    return 2;
}

wsh_status wsh_comparison_settle(wsh_comparison *comparison, size_t index, wsh_function_verdict *verdict,
                                 wsh_diag *diag) {
    lua_State *L = comparison->L;
    lua_settop(L, PAIRS);
    lua_pushcfunction(L, settle);
    lua_pushvalue(L, OPTIONS);
    lua_pushvalue(L, PAIRS);
    lua_pushinteger(L, index < comparison->count ? (lua_Integer)index + 1 : 0);
    lua_pushlightuserdata(L, verdict);
    return wsh_lua_call_for_c(L, 4, 2, diag);
}
