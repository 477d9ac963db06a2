// What the files of the Lua module share. lua/meta describes the module as a script sees it.
#ifndef WSH_LUA_BINDING_H
#define WSH_LUA_BINDING_H

#include <lauxlib.h>
#include <lua.h>
#include <wavesh/wavesh.h>

WSH_API int luaopen_wavesh(lua_State *L);

// Each part's opener finds the module's table on top of the stack, and leaves it there.
void wsh_lua_open_diag(lua_State *L);
void wsh_lua_open_interrupt(lua_State *L);
void wsh_lua_open_target(lua_State *L);
void wsh_lua_open_inst(lua_State *L);
void wsh_lua_open_wave(lua_State *L);
void wsh_lua_open_number(lua_State *L);
void wsh_lua_open_pattern(lua_State *L);
void wsh_lua_open_system(lua_State *L);
void wsh_lua_open_source(lua_State *L);
void wsh_lua_open_matrix(lua_State *L);
void wsh_lua_open_kernel(lua_State *L);
void wsh_lua_open_debug(lua_State *L);
void wsh_lua_open_explore(lua_State *L);

// Handles: a userdata that holds a pointer of the library's. Its type is named "wavesh.Name", and the
// module's field Name is the table of its methods, to which Lua code may add.

#define WSH_LUA_TARGET "wavesh.Target"
#define WSH_LUA_INST "wavesh.Inst"
#define WSH_LUA_WAVE "wavesh.Wave"

typedef struct wsh_lua_handle {
    void *object;
    void (*destroy)(void *object); // null when the object is borrowed
    bool is_closed;
    bool is_lent; // to another handle's object, which keeps this handle alive
} wsh_lua_handle;

// For an opener. Any list may be null. A property is called with the handle when `handle.name` is read.
void wsh_lua_define_type(lua_State *L, const char *type, const luaL_Reg *methods, const luaL_Reg *properties,
                         const luaL_Reg *metamethods);
void wsh_lua_add_methods(lua_State *L, const char *type, const luaL_Reg *methods);
void wsh_lua_add_properties(lua_State *L, const char *type, const luaL_Reg *properties);

// Pushes an empty handle. Make it before the object, so that no Lua error can leak that. The object is
// destroyed when the handle is collected or closed (`local x <close>`).
wsh_lua_handle *wsh_lua_new_handle(lua_State *L, const char *type, void (*destroy)(void *object));
void *wsh_lua_check_handle(lua_State *L, int index, const char *type);

// The __close metamethod. An object that is lent may be in use, and so may any while a callback runs. Then
// the handle is closed to Lua, but the object is left to the collector.
int wsh_lua_close_handle(lua_State *L);

// lua_pcall, for a function that the library is calling.
int wsh_lua_call_back(lua_State *L, int arguments, int results);

// Pushes a table that lives as long as the handle at `index`: the place for whatever that must keep alive.
void wsh_lua_push_attachments(lua_State *L, int index);

// Tells the collector of memory that Lua did not allocate, so that dropped handles do not pile up.
void wsh_lua_account(lua_State *L, size_t bytes);

const wsh_target *wsh_lua_check_target(lua_State *L, int index);
void wsh_lua_push_target(lua_State *L, const wsh_target *target);

const wsh_inst *wsh_lua_check_inst(lua_State *L, int index);
void wsh_lua_push_inst(lua_State *L, wsh_inst *owned);
void wsh_lua_push_inst_copy(lua_State *L, const wsh_inst *inst);

// Sets its field of the table on top of the stack: a word, a number or true.
void wsh_lua_set_trait(lua_State *L, const wsh_trait_value *trait);

// An instruction for `target`, or its text, which is encoded strictly and replaced on the stack.
const wsh_inst *wsh_lua_check_inst_or_text(lua_State *L, int index, const wsh_target *target);

wsh_wave *wsh_lua_check_wave(lua_State *L, int index);
void wsh_lua_push_wave(lua_State *L, wsh_wave *owned);

// A wave that belongs to the value at `owner`, which the handle keeps alive. If the wave dies first, set the
// handle's `object` to null.
wsh_lua_handle *wsh_lua_push_borrowed_wave(lua_State *L, wsh_wave *wave, int owner);

// Refuses a lane that the wave lacks.
unsigned wsh_lua_check_lane(lua_State *L, lua_Integer lane, const wsh_wave *wave);

// The register that the string at `index` names.
wsh_reg wsh_lua_check_reg(lua_State *L, int index, const wsh_target *target);
void wsh_lua_push_reg_name(lua_State *L, const wsh_target *target, wsh_reg reg);
void wsh_lua_push_use(lua_State *L, const wsh_target *target, wsh_use use);
void wsh_lua_append_caveat(lua_State *L, const wsh_caveat *caveat); // to the list on top of the stack

// Diagnostics become wavesh.Diagnostic tables. `text` is the line that the span points into, or null.

void wsh_lua_push_diag(lua_State *L, const wsh_diag *diag, const char *text);
_Noreturn void wsh_lua_raise(lua_State *L, const wsh_diag *diag, const char *text);

// A Lua error must not unwind through the library. A callback pops it with this and asks the library to stop;
// wsh_lua_raise then raises it in place of the WSH_INTERRUPTED.
void wsh_lua_defer_error(lua_State *L);

// Raises a diagnostic of status "bad_input". The format is printf's.
_Noreturn void wsh_lua_fail(lua_State *L, const char *format, ...) __attribute__((format(printf, 2, 3)));

// For `return wsh_lua_refuse(...)`: nil and the diagnostic.
int wsh_lua_refuse(lua_State *L, const wsh_diag *diag, const char *text);

// The other way: lua_pcall for a caller in C, to whom an error becomes a status and a diagnostic.
wsh_status wsh_lua_call_for_c(lua_State *L, int arguments, int results, wsh_diag *diag);

// A Lua list that the library's callbacks append to.
typedef struct wsh_lua_list {
    lua_State *L;
    int index;
    const char *text; // for diagnostics
} wsh_lua_list;

wsh_lua_list wsh_lua_new_list(lua_State *L); // pushes it
wsh_reporter wsh_lua_reporter(wsh_lua_list *list);
wsh_name_sink wsh_lua_name_sink(wsh_lua_list *list);

// Pops a value, and appends it to the list at `index`.
void wsh_lua_append(lua_State *L, int index);

// Set a field of the table on top of the stack. A null or empty string leaves it nil.
void wsh_lua_set_string(lua_State *L, const char *key, const char *value);
void wsh_lua_set_integer(lua_State *L, const char *key, lua_Integer value);
void wsh_lua_set_boolean(lua_State *L, const char *key, bool value);

// Tables of options, which may be absent. The check refuses a key that is not in the null-terminated list.
void wsh_lua_check_options(lua_State *L, int index, const char *const *keys);
bool wsh_lua_option_boolean(lua_State *L, int index, const char *key, bool fallback);
lua_Integer wsh_lua_option_integer(lua_State *L, int index, const char *key, lua_Integer fallback);
const char *wsh_lua_option_string(lua_State *L, int index, const char *key, const char *fallback);

// Ctrl-C. The host's signal handler sets the flag and arms the hook, which raises a diagnostic of status
// "interrupted" in whatever Lua code runs next. A long call into the library watches the flag.

volatile sig_atomic_t *wsh_lua_interrupt_flag(lua_State *L);
void wsh_lua_interrupt_hook(lua_State *L, lua_Debug *event);

// Whether an interrupt was pending; it no longer is. A function that returns partial results calls this, or
// the hook would discard them. wsh_lua_raise does so for WSH_INTERRUPTED.
bool wsh_lua_take_interrupt(lua_State *L);

#endif
