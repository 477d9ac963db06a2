// What the bindings of monitors and sessions share.
#ifndef WSH_LUA_DEBUG_H
#define WSH_LUA_DEBUG_H

#include "lua/binding.h"

#include <wavesh/session.h>

#define WSH_LUA_MONITOR "wavesh.Monitor"
#define WSH_LUA_SESSION "wavesh.Session"

void wsh_lua_open_session(lua_State *L);
void wsh_lua_open_findings(lua_State *L);
void wsh_lua_open_check(lua_State *L);

void wsh_lua_push_check_finding(lua_State *L, const wsh_check_finding *finding);

// The rules that the field `disable` of a table of options names.
wsh_rule_set wsh_lua_option_disabled(lua_State *L, int index);

// Each pushes one table, and returns 1.
int wsh_lua_push_findings(lua_State *L, const wsh_monitor *monitor);
int wsh_lua_push_statistics(lua_State *L, const wsh_monitor *monitor);

// Sets the fields `text` and `address` of the table on top of the stack.
void wsh_lua_set_instruction(lua_State *L, const wsh_inst *inst, uint64_t address);

// A Lua function as a hook or a condition. It is called with a wave and an instruction; in a session, also
// with the numbers of the wave and of its work-group.
typedef struct wsh_lua_callback {
    lua_State *L;               // the main thread, which outlives any coroutine
    const wsh_session *session; // null for a lone wave
    bool is_condition;          // then nil means no, where from a hook only false does
    bool is_running;
    bool *failed; // may be null; set when the function raises an error, which is then deferred
} wsh_lua_callback;

// Pushes a callback for the function at `function`, which the caller must keep alive. The table at `waves`
// has the handle of each wave, by its number from 0.
wsh_hook wsh_lua_push_callback(lua_State *L, int function, int waves, wsh_lua_callback settings);

// For the `save` and `restore` of a monitor or a session, which is at index 1. The first pushes an empty
// handle for a state of it; the second takes the state at index 2, and refuses another's.
wsh_lua_handle *wsh_lua_new_state(lua_State *L, const char *type, void (*destroy)(void *state));
const void *wsh_lua_check_state(lua_State *L, const char *type);

#endif
