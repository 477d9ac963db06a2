// wavesh.NumberFormat: one float format. lua/wavesh/value.lua builds typed values on it.
#include "lua/binding.h"

#include <string.h>
#include <wavesh/number.h>

#define NUMBER_FORMAT "wavesh.NumberFormat"

static const wsh_number_format *check_format(lua_State *L) {
    return wsh_lua_check_handle(L, 1, NUMBER_FORMAT);
}

static void push_format(lua_State *L, const wsh_number_format *format) {
    wsh_lua_new_handle(L, NUMBER_FORMAT, NULL)->object = (void *)format;
}

static int find_format(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    const wsh_target *target = lua_isnoneornil(L, 2) ? NULL : wsh_lua_check_target(L, 2);
    wsh_diag diag;
    const wsh_number_format *format = wsh_number_format_find(target, name, &diag);
    if (!format) return wsh_lua_refuse(L, &diag, name);
    push_format(L, format);
    return 1;
}

static int formats(lua_State *L) {
    lua_newtable(L);
    for (size_t index = 0; wsh_number_format_at(index); index++) {
        push_format(L, wsh_number_format_at(index));
        wsh_lua_append(L, -2);
    }
    return 1;
}

static int to_bits(lua_State *L) {
    uint64_t bits;
    wsh_diag diag;
    if (wsh_number_from_double(check_format(L), luaL_checknumber(L, 2), &bits, &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    lua_pushinteger(L, (lua_Integer)bits);
    return 1;
}

static int to_number(lua_State *L) {
    lua_pushnumber(L, wsh_number_to_double(check_format(L), (uint64_t)luaL_checkinteger(L, 2)));
    return 1;
}

static int text(lua_State *L) {
    char digits[WSH_MAX_NUMBER_TEXT];
    lua_pushlstring(L, digits, wsh_number_text(check_format(L), (uint64_t)luaL_checkinteger(L, 2), digits));
    return 1;
}

static int classify(lua_State *L) {
    lua_pushstring(L, wsh_number_class(check_format(L), (uint64_t)luaL_checkinteger(L, 2)));
    return 1;
}

static int name(lua_State *L) {
    lua_pushstring(L, wsh_number_format_name(check_format(L)));
    return 1;
}

static int width(lua_State *L) {
    lua_pushinteger(L, wsh_number_format_width(check_format(L)));
    return 1;
}

// From a string of bytes and a wavesh.Type after it.
static wsh_elements check_elements(lua_State *L, int index, lua_Integer count) {
    size_t size;
    wsh_elements elements = {.bytes = luaL_checklstring(L, index, &size)};
    luaL_checktype(L, index + 1, LUA_TTABLE);
    if (lua_getfield(L, index + 1, "format") != LUA_TNIL)
        elements.format = wsh_lua_check_handle(L, -1, NUMBER_FORMAT);
    lua_pop(L, 1);
    lua_Integer width = wsh_lua_option_integer(L, index + 1, "width", 0);
    if (elements.format) width = wsh_number_format_width(elements.format);
    luaL_argcheck(L, width > 0 && width <= 64 && count >= 0 && (uint64_t)count <= 8 * (uint64_t)size / width,
                  index, "too few bytes");
    elements.width = (unsigned)width;
    elements.is_signed = strcmp(wsh_lua_option_string(L, index + 1, "kind", ""), "signed") == 0;
    return elements;
}

// (bytes, type, expected bytes, type, count, absolute, relative, ulps)
static int compare_elements(lua_State *L) {
    const lua_Integer count = luaL_checkinteger(L, 5);
    const wsh_elements found = check_elements(L, 1, count), expected = check_elements(L, 3, count);
    const wsh_closeness tolerance = {luaL_checknumber(L, 6), luaL_checknumber(L, 7),
                                     (uint64_t)luaL_checkinteger(L, 8)};
    const wsh_disagreement wrong = wsh_elements_compare(&found, &expected, (uint64_t)count, tolerance);
    if (!wrong.count) return 0;
    lua_createtable(L, 0, 4);
    wsh_lua_set_integer(L, "count", (lua_Integer)wrong.count);
    wsh_lua_set_integer(L, "first", (lua_Integer)wrong.first);
    wsh_lua_set_integer(L, "worst", (lua_Integer)wrong.worst);
    lua_pushnumber(L, wrong.distance);
    lua_setfield(L, -2, "distance");
    return 1;
}

static int layout(lua_State *L) {
    const wsh_number_layout found = wsh_number_format_layout(check_format(L));
    lua_newtable(L);
    wsh_lua_set_integer(L, "sign_bits", found.sign_bits);
    wsh_lua_set_integer(L, "exponent_bits", found.exponent_bits);
    wsh_lua_set_integer(L, "fraction_bits", found.fraction_bits);
    wsh_lua_set_integer(L, "bias", found.bias);
    return 1;
}

void wsh_lua_open_number(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"number_format", find_format},
        {"number_formats", formats},
        {"compare_elements", compare_elements},
        {NULL, NULL},
    };
    static const luaL_Reg methods[] = {
        {"to_bits", to_bits}, {"to_number", to_number}, {"text", text}, {"classify", classify}, {NULL, NULL},
    };
    static const luaL_Reg properties[] = {{"name", name}, {"width", width}, {"layout", layout}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    wsh_lua_define_type(L, NUMBER_FORMAT, methods, properties, NULL);
}
