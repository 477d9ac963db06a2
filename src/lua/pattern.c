// wavesh.Pattern: PCRE2, with a limit on backtracking.
#include "lua/binding.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define PATTERN "wavesh.Pattern"

enum { MATCH_LIMIT = 200000, HEAP_LIMIT_KIB = 16384, MAX_MESSAGE = 160 };

typedef struct pattern {
    pcre2_code *code;
    pcre2_match_context *context;
    pcre2_match_data *match;
} pattern;

static void destroy_pattern(void *object) {
    pattern *self = object;
    pcre2_match_data_free(self->match);
    pcre2_match_context_free(self->context);
    pcre2_code_free(self->code);
    free(self);
}

static _Noreturn void refuse_pattern(lua_State *L, const char *text, size_t length, int error,
                                     size_t offset) {
    PCRE2_UCHAR message[MAX_MESSAGE];
    pcre2_get_error_message(error, message, sizeof message);
    wsh_diag diag = {.status = WSH_BAD_INPUT,
                     .span = {(uint32_t)(offset == length && length > 0 ? length - 1 : offset), 1},
                     .note = "patterns are PCRE2: .* matches anything, and a backslash makes a symbol plain"};
    snprintf(diag.message, sizeof diag.message, "bad pattern: %s", (const char *)message);
    wsh_lua_raise(L, &diag, text);
}

static int compile(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length);
    wsh_lua_check_options(L, 2, (const char *const[]){"ignore_case", NULL});
    uint32_t flags = wsh_lua_option_boolean(L, 2, "ignore_case", false) ? PCRE2_CASELESS : 0;

    wsh_lua_handle *handle = wsh_lua_new_handle(L, PATTERN, destroy_pattern);
    pattern *self = handle->object = calloc(1, sizeof *self);
    if (!self) wsh_lua_fail(L, "out of memory");
    int error;
    PCRE2_SIZE offset;
    self->code = pcre2_compile((PCRE2_SPTR)text, length, flags, &error, &offset, NULL);
    if (!self->code) refuse_pattern(L, text, length, error, offset);
    self->context = pcre2_match_context_create(NULL);
    self->match = pcre2_match_data_create_from_pattern(self->code, NULL);
    if (!self->context || !self->match) wsh_lua_fail(L, "out of memory");
    pcre2_set_match_limit(self->context, MATCH_LIMIT);
    pcre2_set_heap_limit(self->context, HEAP_LIMIT_KIB);
    return 1;
}

// As string.find: the first and last positions, then the captures.
static int find(lua_State *L) {
    const pattern *self = wsh_lua_check_handle(L, 1, PATTERN);
    size_t length;
    const char *text = luaL_checklstring(L, 2, &length);
    int count = pcre2_match(self->code, (PCRE2_SPTR)text, length, 0, 0, self->match, self->context);
    if (count == PCRE2_ERROR_NOMATCH) {
        luaL_pushfail(L);
        return 1;
    }
    if (count < 0) {
        PCRE2_UCHAR message[MAX_MESSAGE];
        pcre2_get_error_message(count, message, sizeof message);
        wsh_diag diag = {.status = WSH_LIMIT,
                         .note = "a repeat inside a repeat, as in (a+)+, can backtrack without end"};
        snprintf(diag.message, sizeof diag.message, "the pattern was stopped: %s", (const char *)message);
        wsh_lua_raise(L, &diag, NULL);
    }
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(self->match);
    luaL_checkstack(L, count + 1, "too many captures");
    lua_pushinteger(L, (lua_Integer)offsets[0] + 1);
    lua_pushinteger(L, (lua_Integer)offsets[1]);
    for (int capture = 1; capture < count; capture++) {
        PCRE2_SIZE start = offsets[2 * capture], end = offsets[2 * capture + 1];
        if (start == PCRE2_UNSET)
            lua_pushboolean(L, false);
        else
            lua_pushlstring(L, text + start, end - start);
    }
    return count + 1;
}

void wsh_lua_open_pattern(lua_State *L) {
    static const luaL_Reg functions[] = {{"pattern", compile}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"find", find}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    wsh_lua_define_type(L, PATTERN, methods, NULL, NULL);
}
