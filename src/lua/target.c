// wavesh.Target: a processor in one wave size, and what its assembler knows.
#include "lua/binding.h"

const wsh_target *wsh_lua_check_target(lua_State *L, int index) {
    return wsh_lua_check_handle(L, index, WSH_LUA_TARGET);
}

// A target has one handle, so that targets compare equal and serve as keys.
void wsh_lua_push_target(lua_State *L, const wsh_target *target) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "wavesh.targets");
    if (lua_rawgetp(L, -1, target) == LUA_TNIL) {
        lua_pop(L, 1);
        wsh_lua_new_handle(L, WSH_LUA_TARGET, NULL)->object = (void *)target;
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, target);
    }
    lua_remove(L, -2);
}

static int find_target(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    wsh_lua_check_options(L, 2, (const char *const[]){"wave", NULL});
    lua_Integer wave_size = wsh_lua_option_integer(L, 2, "wave", 0);
    if (wave_size != 0 && wave_size != 32 && wave_size != 64)
        wsh_lua_fail(L, "a wave has 32 or 64 lanes, not %lld", wave_size);
    wsh_diag diag;
    const wsh_target *target = wsh_target_find(name, (unsigned)wave_size, &diag);
    if (!target) wsh_lua_raise(L, &diag, name);
    wsh_lua_push_target(L, target);
    return 1;
}

static int push_targets(lua_State *L, const wsh_target *(*target_at)(size_t index)) {
    lua_newtable(L);
    for (size_t index = 0; target_at(index); index++) {
        wsh_lua_push_target(L, target_at(index));
        wsh_lua_append(L, -2);
    }
    return 1;
}

static int targets(lua_State *L) { return push_targets(L, wsh_target_at); }
static int generations(lua_State *L) { return push_targets(L, wsh_generation_at); }

static int name(lua_State *L) {
    lua_pushstring(L, wsh_target_name(wsh_lua_check_target(L, 1)));
    return 1;
}

static int family(lua_State *L) {
    lua_pushstring(L, wsh_target_family(wsh_lua_check_target(L, 1)));
    return 1;
}

static int aliases(lua_State *L) {
    lua_pushstring(L, wsh_target_aliases(wsh_lua_check_target(L, 1)));
    return 1;
}

static int wave_size(lua_State *L) {
    lua_pushinteger(L, wsh_target_wave_size(wsh_lua_check_target(L, 1)));
    return 1;
}

static bool any_target_has(const char *feature) {
    for (size_t index = 0; wsh_target_at(index); index++)
        if (wsh_target_has(wsh_target_at(index), feature)) return true;
    return false;
}

static int has(lua_State *L) {
    const char *feature = luaL_checkstring(L, 2);
    bool found = wsh_target_has(wsh_lua_check_target(L, 1), feature);
    if (!found && !any_target_has(feature))
        wsh_lua_fail(L, "no processor has a feature '%s'; for an instruction, ask isa:opcode(mnemonic)",
                     feature);
    lua_pushboolean(L, found);
    return 1;
}

static int mnemonics(lua_State *L) {
    const wsh_target *target = wsh_lua_check_target(L, 1);
    wsh_lua_list names = wsh_lua_new_list(L);
    wsh_list_mnemonics(target, wsh_lua_name_sink(&names));
    return 1;
}

static int modifiers(lua_State *L) {
    const wsh_target *target = wsh_lua_check_target(L, 1);
    const char *mnemonic = luaL_checkstring(L, 2);
    wsh_lua_list names = wsh_lua_new_list(L);
    wsh_list_modifiers(target, mnemonic, wsh_lua_name_sink(&names));
    return 1;
}

static int values(lua_State *L) {
    const wsh_target *target = wsh_lua_check_target(L, 1);
    const char *mnemonic = luaL_checkstring(L, 2), *modifier = luaL_optstring(L, 3, "");
    wsh_lua_list names = wsh_lua_new_list(L);
    wsh_list_values(target, mnemonic, modifier, wsh_lua_name_sink(&names));
    return 1;
}

static int special_registers(lua_State *L) {
    const wsh_target *target = wsh_lua_check_target(L, 1);
    wsh_lua_list names = wsh_lua_new_list(L);
    wsh_list_special_registers(target, wsh_lua_name_sink(&names));
    return 1;
}

static int opcode(lua_State *L) {
    const wsh_target *target = wsh_lua_check_target(L, 1);
    const char *mnemonic = luaL_checkstring(L, 2);
    wsh_opcode_info info;
    wsh_diag diag;
    if (wsh_opcode_describe(target, mnemonic, &info, &diag) != WSH_OK)
        return wsh_lua_refuse(L, &diag, mnemonic);
    lua_createtable(L, 0, 8);
    wsh_lua_set_string(L, "id", info.id);
    wsh_lua_set_string(L, "mnemonic", info.mnemonic);
    wsh_lua_set_string(L, "format", info.format);
    wsh_lua_set_integer(L, "number", info.number);
    wsh_lua_set_string(L, "encodings", info.encodings);
    wsh_lua_set_string(L, "signature", info.signature);
    wsh_lua_set_string(L, "source_modifiers", info.source_modifiers);
    wsh_lua_set_string(L, "example", info.example);
    wsh_lua_set_string(L, "formula", info.formula);
    wsh_lua_set_string(L, "glossary", info.glossary);
    lua_newtable(L);
    lua_newtable(L);
    wsh_trait_value trait;
    for (size_t index = 0; wsh_opcode_trait_at(target, mnemonic, index, &trait); index++) {
        wsh_lua_set_trait(L, &trait);
        if (!trait.is_rule) continue;
        lua_pushstring(L, trait.description);
        wsh_lua_append(L, -3);
    }
    lua_setfield(L, -3, "traits");
    lua_setfield(L, -2, "rules");
    return 1;
}

void wsh_lua_open_target(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"target", find_target},
        {"targets", targets},
        {"generations", generations},
        {NULL, NULL},
    };
    static const luaL_Reg methods[] = {
        {"has", has},
        {"mnemonics", mnemonics},
        {"modifiers", modifiers},
        {"values", values},
        {"special_registers", special_registers},
        {"opcode", opcode},
        {NULL, NULL},
    };
    static const luaL_Reg properties[] = {
        {"name", name}, {"family", family}, {"aliases", aliases}, {"wave_size", wave_size}, {NULL, NULL},
    };
    static const luaL_Reg metamethods[] = {{"__tostring", name}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    wsh_lua_define_type(L, WSH_LUA_TARGET, methods, properties, metamethods);
}
