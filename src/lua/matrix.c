// Matrix operands and their layouts, as flat lists. lua/wavesh/matrix.lua gives them their shapes.
#include "lua/binding.h"

#include <math.h>
#include <string.h>
#include <wavesh/matrix.h>

static wsh_matrix_role check_role(lua_State *L, int index) {
    const char *name = luaL_checkstring(L, index);
    for (wsh_matrix_role role = 0; role < WSH_MATRIX_ROLE_COUNT; role++)
        if (strcmp(name, wsh_matrix_role_name(role)) == 0) return role;
    wsh_lua_fail(L, "there is no matrix operand '%s': use A, B, C, D, K, SA or SB", name);
}

static wsh_matrix_info check_matrices(lua_State *L, const wsh_inst *inst) {
    wsh_matrix_info info;
    wsh_diag diag;
    if (wsh_matrix_describe(inst, &info, &diag) != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    return info;
}

static void set_register(lua_State *L, const char *key, const wsh_inst *inst, wsh_reg reg) {
    if (!reg.dwords) return;
    wsh_lua_push_reg_name(L, wsh_inst_target(inst), reg);
    lua_setfield(L, -2, key);
}

static void push_operands(lua_State *L, const wsh_inst *inst, const wsh_matrix_info *info) {
    lua_newtable(L);
    for (wsh_matrix_role role = 0; role < WSH_MATRIX_ROLE_COUNT; role++) {
        const wsh_matrix_operand *operand = &info->operands[role];
        if (!operand->type) continue;
        lua_newtable(L);
        wsh_lua_set_string(L, "type", operand->type);
        wsh_lua_set_integer(L, "bits", operand->bits);
        wsh_lua_set_integer(L, "rows", operand->rows);
        wsh_lua_set_integer(L, "columns", operand->columns);
        wsh_lua_set_integer(L, "copies", operand->copies);
        wsh_lua_set_integer(L, "dwords", operand->reg.dwords);
        wsh_lua_set_integer(L, "alignment", operand->alignment);
        set_register(L, "registers", inst, operand->reg);
        lua_setfield(L, -2, wsh_matrix_role_name(role));
    }
}

static void push_modifiers(lua_State *L, const wsh_inst *inst) {
    lua_newtable(L);
    const wsh_matrix_modifier *modifier;
    for (size_t index = 0; (modifier = wsh_matrix_modifier_at(inst, index)); index++) {
        lua_newtable(L);
        wsh_lua_set_string(L, "name", modifier->name);
        wsh_lua_set_string(L, "description", modifier->description);
        wsh_lua_append(L, -2);
    }
}

static int describe(lua_State *L) {
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    wsh_matrix_info info;
    wsh_diag diag;
    if (wsh_matrix_describe(inst, &info, &diag) != WSH_OK) return wsh_lua_refuse(L, &diag, NULL);
    lua_newtable(L);
    wsh_lua_set_integer(L, "m", info.m);
    wsh_lua_set_integer(L, "n", info.n);
    wsh_lua_set_integer(L, "k", info.k);
    wsh_lua_set_integer(L, "blocks", info.blocks);
    wsh_lua_set_boolean(L, "sparse", info.sparse);
    wsh_lua_set_boolean(L, "layout_assumed", info.layout_assumed);
    if (info.scale_block) wsh_lua_set_integer(L, "scale_block", info.scale_block);
    wsh_lua_set_integer(L, "operations", info.operations);
    if (info.cycles) wsh_lua_set_integer(L, "cycles", info.cycles);
    wsh_lua_set_integer(L, "step", info.step);
    wsh_lua_set_string(L, "arithmetic", info.arithmetic);
    push_operands(L, inst, &info);
    lua_setfield(L, -2, "operands");
    push_modifiers(L, inst);
    lua_setfield(L, -2, "modifiers");
    return 1;
}

static void push_place(lua_State *L, const wsh_inst *inst, wsh_reg first, wsh_matrix_place place) {
    wsh_reg reg = {first.file, WSH_REG_WHOLE, first.index + place.reg, first.dwords > 0};
    lua_newtable(L);
    set_register(L, "register", inst, reg);
    reg.index++;
    if (place.low + place.width > 32) set_register(L, "next_register", inst, reg);
    wsh_lua_set_integer(L, "offset", place.reg);
    if (first.dwords && first.file != WSH_REG_SCALAR) wsh_lua_set_integer(L, "lane", place.lane);
    wsh_lua_set_integer(L, "low", place.low);
    wsh_lua_set_integer(L, "high", place.low + place.width - 1);
}

static unsigned check_index(lua_State *L, int index, lua_Integer value) {
    luaL_argcheck(L, value >= 0 && value <= UINT32_MAX, index, "out of range");
    return (unsigned)value;
}

static int locate(lua_State *L) {
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    wsh_matrix_role role = check_role(L, 2);
    wsh_matrix_element element = {.row = check_index(L, 3, luaL_checkinteger(L, 3)),
                                  .column = check_index(L, 4, luaL_checkinteger(L, 4)),
                                  .block = check_index(L, 5, luaL_optinteger(L, 5, 0))};
    wsh_matrix_operand operand = check_matrices(L, inst).operands[role];
    lua_newtable(L);
    unsigned copy = 0;
    do {
        wsh_matrix_place place;
        wsh_diag diag;
        if (wsh_matrix_locate(inst, role, element, copy, &place, &diag) != WSH_OK)
            wsh_lua_raise(L, &diag, NULL);
        push_place(L, inst, operand.reg, place);
        wsh_lua_append(L, -2);
    } while (++copy < operand.copies);
    return 1;
}

// The arguments that the wave's methods start with, and room for `lists` of the operand's values.
typedef struct call {
    wsh_wave *wave;
    const wsh_inst *inst;
    size_t count;
    bool is_whole; // the values are integers
    double *values;
} call;

static call begin_call(lua_State *L, wsh_matrix_role role, size_t lists) {
    call self = {.wave = wsh_lua_check_wave(L, 1)};
    self.inst = wsh_lua_check_inst_or_text(L, 2, wsh_wave_target(self.wave));
    wsh_matrix_info info = check_matrices(L, self.inst);
    const wsh_matrix_operand *operand = &info.operands[role];
    self.count = (size_t)info.blocks * operand->rows * operand->columns;
    self.is_whole = operand->type && !wsh_number_format_find(NULL, operand->type, NULL);
    self.values = lua_newuserdatauv(L, lists * self.count * sizeof(double), 0);
    return self;
}

static void push_values(lua_State *L, const double *values, size_t count, bool as_integers) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        if (as_integers && fabs(values[i]) < 0x1p63)
            lua_pushinteger(L, (lua_Integer)values[i]);
        else
            lua_pushnumber(L, values[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int get_matrix(lua_State *L) {
    wsh_matrix_role role = check_role(L, 3);
    call self = begin_call(L, role, 1);
    wsh_diag diag;
    if (wsh_matrix_read(self.wave, self.inst, role, self.values, &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    push_values(L, self.values, self.count, self.is_whole);
    return 1;
}

static int set_matrix(lua_State *L) {
    wsh_matrix_role role = check_role(L, 3);
    luaL_checktype(L, 4, LUA_TTABLE);
    call self = begin_call(L, role, 1);
    if (self.count && lua_rawlen(L, 4) != self.count)
        wsh_lua_fail(L, "%s has %zu elements, not %zu", wsh_matrix_role_name(role), self.count,
                     (size_t)lua_rawlen(L, 4));
    for (size_t i = 0; i < self.count; i++) {
        if (lua_rawgeti(L, 4, (lua_Integer)i + 1) != LUA_TNUMBER)
            wsh_lua_fail(L, "item %zu is not a number", i + 1);
        self.values[i] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    size_t rounded;
    wsh_diag diag;
    if (wsh_matrix_write(self.wave, self.inst, role, self.values, &rounded, &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    lua_pushinteger(L, (lua_Integer)rounded);
    return 1;
}

static int compare_matrix(lua_State *L) {
    call self = begin_call(L, WSH_MATRIX_D, 3);
    double *hardware = self.values, *exact = hardware + self.count, *distance = exact + self.count;
    wsh_diag diag;
    if (wsh_matrix_compare(self.wave, self.inst, hardware, exact, distance, &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    push_values(L, hardware, self.count, self.is_whole);
    push_values(L, exact, self.count, self.is_whole);
    push_values(L, distance, self.count, true);
    return 3;
}

void wsh_lua_open_matrix(lua_State *L) {
    static const luaL_Reg inst_methods[] = {{"matrix", describe}, {"locate", locate}, {NULL, NULL}};
    static const luaL_Reg wave_methods[] = {
        {"get_matrix", get_matrix},
        {"set_matrix", set_matrix},
        {"compare_matrix", compare_matrix},
        {NULL, NULL},
    };
    wsh_lua_add_methods(L, WSH_LUA_INST, inst_methods);
    wsh_lua_add_methods(L, WSH_LUA_WAVE, wave_methods);
}
