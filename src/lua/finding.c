// Findings and rules, as tables.
#include "lua/debug.h"

static void set_rule(lua_State *L, const char *key, const wsh_check_rule *rule) {
    static const char *const kinds[] = {
        [WSH_FINDING_WAIT] = "wait",
        [WSH_FINDING_WAIT_STATES] = "wait_states",
        [WSH_FINDING_RACE] = "race",
        [WSH_FINDING_UNWRITTEN] = "unwritten",
        [WSH_FINDING_ALLOCATION] = "allocation",
        [WSH_FINDING_LDS_RANGE] = "lds_range",
    };
    wsh_lua_set_string(L, key, rule->name);
    wsh_lua_set_string(L, "kind", kinds[rule->kind]);
    wsh_lua_set_string(L, "severity", rule->severity == WSH_SEVERITY_FAULT ? "fault" : "advice");
}

static void set_culprit(lua_State *L, const char *key, const wsh_culprit *culprit) {
    lua_createtable(L, 0, 3);
    wsh_lua_set_instruction(L, culprit->inst, culprit->address);
    wsh_lua_set_integer(L, "wave", culprit->wave);
    lua_setfield(L, -2, key);
}

void wsh_lua_push_check_finding(lua_State *L, const wsh_check_finding *finding) {
    lua_createtable(L, 0, 10);
    set_rule(L, "rule", finding->rule);
    wsh_lua_set_string(L, "message", finding->message);
    wsh_lua_set_string(L, "fix", finding->fix);
    wsh_lua_set_integer(L, "count", finding->count);
    wsh_lua_set_integer(L, "leader", finding->leader + 1);
    set_culprit(L, "first", &finding->first);
    set_culprit(L, "second", &finding->second);
}

wsh_rule_set wsh_lua_option_disabled(lua_State *L, int index) {
    wsh_rule_set set = 0;
    int top = lua_gettop(L);
    if (lua_istable(L, index) && lua_getfield(L, index, "disable") != LUA_TNIL) {
        bool is_list = lua_istable(L, top + 1);
        for (lua_pushnil(L); is_list && lua_next(L, top + 1); lua_pop(L, 1)) {
            wsh_diag diag;
            is_list = lua_isinteger(L, -2) && lua_type(L, -1) == LUA_TSTRING;
            if (is_list && wsh_rule_set_add(&set, lua_tostring(L, -1), &diag) != WSH_OK)
                wsh_lua_raise(L, &diag, NULL);
        }
        if (!is_list) wsh_lua_fail(L, "disable is a list of the names of rules, such as { \"wait-states\" }");
    }
    lua_settop(L, top);
    return set;
}

static int check_rules(lua_State *L) {
    lua_newtable(L);
    const wsh_check_rule *rule;
    for (size_t index = 0; (rule = wsh_check_rule_at(index)); index++) {
        lua_createtable(L, 0, 4);
        set_rule(L, "name", rule);
        wsh_lua_set_string(L, "summary", rule->summary);
        wsh_lua_append(L, -2);
    }
    return 1;
}

static int check_rule(lua_State *L) {
    wsh_rule_set set = 0;
    wsh_diag diag;
    if (wsh_rule_set_add(&set, luaL_checkstring(L, 1), &diag) != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    check_rules(L);
    lua_rawgeti(L, -1, __builtin_ctzll(set) + 1);
    return 1;
}

void wsh_lua_open_findings(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"check_rules", check_rules}, {"check_rule", check_rule}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    wsh_lua_set_integer(L, "max_findings", WSH_MAX_FINDINGS);
}
