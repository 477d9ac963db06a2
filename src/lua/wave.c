// wavesh.Wave: registers as raw bits, and running instructions on them.
#include "lua/binding.h"
#include "lua/kernel.h"
#include "lua/source.h"

#include <ctype.h>
#include <string.h>

enum { MAX_DWORDS = 32 }; // of the widest tuple

static void destroy_wave(void *wave) { wsh_wave_free(wave); }

wsh_wave *wsh_lua_check_wave(lua_State *L, int index) { return wsh_lua_check_handle(L, index, WSH_LUA_WAVE); }

void wsh_lua_push_wave(lua_State *L, wsh_wave *owned) {
    wsh_lua_new_handle(L, WSH_LUA_WAVE, destroy_wave)->object = owned;
    wsh_lua_account(L, WSH_LUA_TYPICAL_WAVE_BYTES);
}

wsh_lua_handle *wsh_lua_push_borrowed_wave(lua_State *L, wsh_wave *wave, int owner) {
    owner = lua_absindex(L, owner);
    wsh_lua_handle *handle = wsh_lua_new_handle(L, WSH_LUA_WAVE, NULL);
    handle->object = wave;
    wsh_lua_push_attachments(L, -1);
    lua_pushvalue(L, owner);
    lua_setfield(L, -2, "owner");
    lua_pop(L, 1);
    return handle;
}

wsh_reg wsh_lua_check_reg(lua_State *L, int index, const wsh_target *target) {
    const char *name = luaL_checkstring(L, index);
    wsh_reg reg;
    wsh_diag diag;
    if (wsh_reg_find(target, name, &reg, &diag) != WSH_OK) wsh_lua_raise(L, &diag, name);
    if (reg.dwords > MAX_DWORDS) wsh_lua_fail(L, "%s is more than %d registers", name, MAX_DWORDS);
    return reg;
}

void wsh_lua_push_reg_name(lua_State *L, const wsh_target *target, wsh_reg reg) {
    char name[WSH_MAX_REG_NAME];
    wsh_reg_name(target, reg, name);
    lua_pushstring(L, name);
}

static unsigned bits_of(wsh_reg reg) {
    if (reg.file == WSH_REG_SCC) return 1;
    return reg.part == WSH_REG_WHOLE ? reg.dwords * 32U : 16;
}

static unsigned lanes_of(const wsh_wave *wave) { return wsh_target_wave_size(wsh_wave_target(wave)); }

void wsh_lua_push_use(lua_State *L, const wsh_target *target, wsh_use use) {
    static const char *const files[] = {[WSH_REG_SCALAR] = "scalar",
                                        [WSH_REG_VGPR] = "vgpr",
                                        [WSH_REG_AGPR] = "agpr",
                                        [WSH_REG_SCC] = "scc",
                                        [WSH_REG_MODE] = "mode"};
    wsh_reg reg = use.reg;
    lua_createtable(L, 0, 8);
    wsh_lua_set_string(L, "type", use.type);
    wsh_lua_push_reg_name(L, target, reg);
    lua_setfield(L, -2, "name");
    wsh_lua_set_string(L, "file", files[reg.file]);
    wsh_lua_set_string(L, "kind", wsh_reg_kind(reg));
    wsh_lua_set_integer(L, "index", reg.index);
    wsh_lua_set_integer(L, "dwords", reg.dwords);
    wsh_lua_set_integer(L, "bits", bits_of(reg));
    wsh_lua_set_boolean(L, "vector", wsh_reg_has_lanes(reg));
}

static int describe_register(lua_State *L) {
    const wsh_target *target = wsh_lua_check_target(L, 1);
    const char *name = luaL_checkstring(L, 2);
    wsh_reg reg;
    wsh_diag diag;
    if (wsh_reg_find(target, name, &reg, &diag) != WSH_OK) return wsh_lua_refuse(L, &diag, name);
    wsh_lua_push_use(L, target, (wsh_use){.reg = reg});
    return 1;
}

static int mode_fields(lua_State *L) {
    const wsh_target *target = wsh_lua_check_target(L, 1);
    lua_newtable(L);
    const wsh_mode_field *field;
    for (size_t index = 0; (field = wsh_mode_field_at(target, index)); index++) {
        lua_createtable(L, 0, 5);
        wsh_lua_set_string(L, "name", field->name);
        wsh_lua_set_string(L, "description", field->description);
        wsh_lua_set_integer(L, "low", field->low);
        wsh_lua_set_integer(L, "width", field->width);
        lua_newtable(L);
        for (size_t value = 0; value < sizeof field->values / sizeof *field->values && field->values[value];
             value++) {
            lua_pushstring(L, field->values[value]);
            wsh_lua_append(L, -2);
        }
        lua_setfield(L, -2, "values");
        wsh_lua_append(L, -2);
    }
    return 1;
}

static int new_wave(lua_State *L) {
    wsh_diag diag;
    wsh_wave *wave = wsh_wave_new(wsh_lua_check_target(L, 1), &diag);
    if (!wave) wsh_lua_raise(L, &diag, NULL);
    wsh_lua_push_wave(L, wave);
    return 1;
}

static int clone(lua_State *L) {
    wsh_diag diag;
    wsh_wave *wave = wsh_wave_clone(wsh_lua_check_wave(L, 1), &diag);
    if (!wave) wsh_lua_raise(L, &diag, NULL);
    wsh_lua_push_wave(L, wave);
    return 1;
}

static int restore(lua_State *L) {
    wsh_diag diag;
    if (wsh_wave_restore(wsh_lua_check_wave(L, 1), wsh_lua_check_wave(L, 2), &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    return 0;
}

unsigned wsh_lua_check_lane(lua_State *L, lua_Integer lane, const wsh_wave *wave) {
    wsh_diag diag;
    if (wsh_wave_check_lane(wave, lane, &diag) != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    return (unsigned)lane;
}

static int check_lane(lua_State *L) {
    lua_pushinteger(L, wsh_lua_check_lane(L, luaL_checkinteger(L, 2), wsh_lua_check_wave(L, 1)));
    return 1;
}

// An integer for up to 64 bits, else a list of dwords.
static void push_lane(lua_State *L, const wsh_wave *wave, wsh_reg reg, unsigned lane) {
    uint32_t words[MAX_DWORDS];
    words[1] = 0;
    wsh_wave_get(wave, reg, lane, words);
    if (reg.dwords <= 2) {
        lua_pushinteger(L, (lua_Integer)(words[0] | (uint64_t)words[1] << 32));
        return;
    }
    lua_createtable(L, reg.dwords, 0);
    for (unsigned word = 0; word < reg.dwords; word++) {
        lua_pushinteger(L, words[word]);
        lua_rawseti(L, -2, word + 1);
    }
}

static int get(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    wsh_reg reg = wsh_lua_check_reg(L, 2, wsh_wave_target(wave));
    bool has_lane = !lua_isnoneornil(L, 3);
    if (has_lane || !wsh_reg_has_lanes(reg)) {
        push_lane(L, wave, reg, has_lane ? wsh_lua_check_lane(L, luaL_checkinteger(L, 3), wave) : 0);
        return 1;
    }
    lua_createtable(L, (int)lanes_of(wave), 0);
    for (unsigned lane = 0; lane < lanes_of(wave); lane++) {
        push_lane(L, wave, reg, lane);
        lua_rawseti(L, -2, lane + 1);
    }
    return 1;
}

static bool hold_alike(const wsh_wave *a, const wsh_wave *b, wsh_reg reg) {
    if (wsh_reg_has_lanes(reg) && lanes_of(a) != lanes_of(b)) return false;
    const unsigned lanes = wsh_reg_has_lanes(reg) ? lanes_of(a) : 1;
    for (unsigned lane = 0; lane < lanes; lane++) {
        uint32_t in_a[MAX_DWORDS], in_b[MAX_DWORDS];
        wsh_wave_get(a, reg, lane, in_a);
        wsh_wave_get(b, reg, lane, in_b);
        if (memcmp(in_a, in_b, reg.dwords * sizeof *in_a) != 0) return false;
    }
    return true;
}

static int same(lua_State *L) {
    const wsh_wave *a = wsh_lua_check_wave(L, 1), *b = wsh_lua_check_wave(L, 2);
    const wsh_reg reg = wsh_lua_check_reg(L, 3, wsh_wave_target(a));
    if (wsh_wave_target(b) != wsh_wave_target(a)) wsh_lua_check_reg(L, 3, wsh_wave_target(b));
    lua_pushboolean(L, hold_alike(a, b, reg));
    return 1;
}

// The integer on top of the stack, which must fit `bits` as a signed or an unsigned number.
static uint64_t pop_bits(lua_State *L, const char *name, unsigned bits) {
    if (lua_type(L, -1) == LUA_TNUMBER && !lua_isinteger(L, -1))
        wsh_lua_fail(L, "%s takes raw bits, not the float %s: use an integer, or wavesh.value.f32(x)", name,
                     lua_tostring(L, -1));
    if (!lua_isinteger(L, -1))
        wsh_lua_fail(L, "%s takes an integer, not a %s value", name, luaL_typename(L, -1));
    lua_Integer number = lua_tointeger(L, -1);
    uint64_t mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX, value = (uint64_t)number & mask;
    bool fits_as_negative = ((uint64_t)number | mask >> 1) == UINT64_MAX;
    if (value != (uint64_t)number && !fits_as_negative)
        wsh_lua_fail(L, "0x%llx does not fit the %u-bit %s", number, bits, name);
    lua_pop(L, 1);
    return value;
}

static void pop_lane(lua_State *L, const char *name, wsh_reg reg, uint32_t *words) {
    if (reg.dwords <= 2) {
        uint64_t value = pop_bits(L, name, bits_of(reg));
        words[0] = (uint32_t)value;
        words[1] = (uint32_t)(value >> 32);
        return;
    }
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) != reg.dwords)
        wsh_lua_fail(L, "%s takes a list of %u dwords", name, reg.dwords);
    for (unsigned word = 0; word < reg.dwords; word++) {
        lua_rawgeti(L, -1, word + 1);
        words[word] = (uint32_t)pop_bits(L, "dword", 32);
    }
    lua_pop(L, 1);
}

static bool is_list_of_lanes(lua_State *L, int index, wsh_reg reg) {
    if (!wsh_reg_has_lanes(reg) || !lua_istable(L, index)) return false;
    bool nested = lua_rawgeti(L, index, 1) == LUA_TTABLE;
    lua_pop(L, 1);
    return reg.dwords <= 2 || nested;
}

// Reads every value before it writes any, so that a bad one changes nothing.
static void set_lanes(lua_State *L, wsh_wave *wave, const char *name, wsh_reg reg, int list) {
    unsigned lanes = lanes_of(wave);
    if (lua_rawlen(L, list) != lanes)
        wsh_lua_fail(L, "%s takes one value for each of %u lanes, not %llu", name, lanes,
                     lua_rawlen(L, list));
    uint32_t words[WSH_MAX_LANES][MAX_DWORDS];
    for (unsigned lane = 0; lane < lanes; lane++) {
        lua_rawgeti(L, list, lane + 1);
        pop_lane(L, name, reg, words[lane]);
    }
    for (unsigned lane = 0; lane < lanes; lane++) wsh_wave_set(wave, reg, lane, words[lane]);
}

static int set(lua_State *L) {
    wsh_wave *wave = wsh_lua_check_wave(L, 1);
    wsh_reg reg = wsh_lua_check_reg(L, 2, wsh_wave_target(wave));
    const char *name = lua_tostring(L, 2);
    luaL_checkany(L, 3);
    bool has_lane = !lua_isnoneornil(L, 4);
    if (!has_lane && is_list_of_lanes(L, 3, reg)) {
        set_lanes(L, wave, name, reg, 3);
        return 0;
    }
    unsigned first = has_lane ? wsh_lua_check_lane(L, luaL_checkinteger(L, 4), wave) : 0;
    unsigned end = has_lane || !wsh_reg_has_lanes(reg) ? first + 1 : lanes_of(wave);
    uint32_t words[MAX_DWORDS];
    lua_pushvalue(L, 3);
    pop_lane(L, name, reg, words);
    for (unsigned lane = first; lane < end; lane++) wsh_wave_set(wave, reg, lane, words);
    return 0;
}

static int exec(lua_State *L) {
    wsh_wave *wave = wsh_lua_check_wave(L, 1);
    const wsh_inst *inst = wsh_lua_check_inst_or_text(L, 2, wsh_wave_target(wave));
    wsh_diag diag;
    if (wsh_wave_exec(wave, inst, &diag) != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    return 0;
}

// Real code is all but never printable throughout, with a mnemonic in it.
static bool is_assembly(const char *code, size_t size) {
    for (size_t index = 0; index < size; index++)
        if (!isprint((unsigned char)code[index]) && !isspace((unsigned char)code[index])) return false;
    return size > 4 && (strstr(code, "s_") || strstr(code, "v_"));
}

static int run(lua_State *L) {
    wsh_wave *wave = wsh_lua_check_wave(L, 1);
    size_t size;
    const char *code = wsh_lua_check_code(L, 2, &size);
    if (is_assembly(code, size)) wsh_lua_fail(L, "run takes machine code: pass isa:assemble(text)");
    wsh_lua_check_options(L, 3, (const char *const[]){"steps", NULL});
    wsh_run_limits limits = wsh_lua_option_limits(L, 3);
    wsh_diag diag;
    if (wsh_wave_run(wave, code, size, &limits, &diag) != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    return 0;
}

static void set_uses(lua_State *L, const char *key, const wsh_target *target, const wsh_use *uses,
                     uint32_t bits[][WSH_MAX_USE_DWORDS], unsigned count) {
    lua_createtable(L, (int)count, 0);
    for (unsigned index = 0; index < count; index++) {
        wsh_lua_push_use(L, target, uses[index]);
        lua_createtable(L, uses[index].reg.dwords, 0);
        for (unsigned dword = 0; dword < uses[index].reg.dwords; dword++) {
            lua_pushinteger(L, bits[index][dword]);
            wsh_lua_append(L, -2);
        }
        lua_setfield(L, -2, "masks");
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, key);
}

static int footprint(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    const wsh_target *target = wsh_wave_target(wave);
    wsh_footprint uses;
    wsh_diag diag;
    if (wsh_wave_footprint(wave, wsh_lua_check_inst_or_text(L, 2, target), &uses, &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    lua_createtable(L, 0, 2);
    set_uses(L, "reads", target, uses.reads, uses.read_bits, uses.read_count);
    set_uses(L, "writes", target, uses.writes, uses.written_bits, uses.write_count);
    if (uses.write_count) { // beside the two lists, it would trip a program that loops over them
        lua_getfield(L, -1, "writes");
        lua_geti(L, -1, 1);
        wsh_lua_set_boolean(L, "keeps_lanes", uses.keeps_lanes);
        lua_pop(L, 2);
    }
    return 1;
}

void wsh_lua_append_caveat(lua_State *L, const wsh_caveat *caveat) {
    lua_createtable(L, 0, 5);
    wsh_lua_set_string(L, "mnemonic", caveat->mnemonic);
    wsh_lua_set_string(L, "basis", wsh_basis_name(caveat->basis));
    wsh_lua_set_string(L, "detail", caveat->note);
    wsh_lua_set_boolean(L, "depends_on_inputs", caveat->depends_on_inputs);
    wsh_lua_set_boolean(L, "applies", caveat->applies);
    wsh_lua_append(L, -2);
}

static int caveats(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    wsh_caveat all[WSH_MAX_CAVEATS];
    const size_t count = wsh_wave_caveats(wave, wsh_lua_check_inst_or_text(L, 2, wsh_wave_target(wave)), all);
    lua_newtable(L);
    for (size_t index = 0; index < count; index++) wsh_lua_append_caveat(L, &all[index]);
    return 1;
}

static int run_caveats(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    lua_newtable(L);
    for (size_t index = 0; wsh_wave_run_caveat_at(wave, index); index++)
        wsh_lua_append_caveat(L, wsh_wave_run_caveat_at(wave, index));
    return 1;
}

// The note has those of all caveats that apply.
static int basis(lua_State *L) {
    const wsh_wave *wave = wsh_lua_check_wave(L, 1);
    const wsh_inst *inst = wsh_lua_check_inst_or_text(L, 2, wsh_wave_target(wave));
    const char *note;
    lua_pushstring(L, wsh_basis_name(wsh_wave_basis(wave, inst, &note)));
    lua_pushstring(L, note);
    wsh_caveat all[WSH_MAX_CAVEATS];
    for (size_t index = 0, count = wsh_wave_caveats(wave, inst, all); index < count; index++) {
        if (!all[index].applies || all[index].note == note) continue;
        lua_pushfstring(L, "; and %s", all[index].note);
        lua_concat(L, 2);
    }
    return 2;
}

static int engines(lua_State *L) {
    lua_newtable(L);
    for (size_t index = 0; wsh_engine_at(index); index++) {
        lua_pushstring(L, wsh_engine_at(index));
        wsh_lua_append(L, -2);
    }
    return 1;
}

static int set_engine(lua_State *L) {
    wsh_diag diag;
    if (wsh_wave_set_engine(wsh_lua_check_wave(L, 1), luaL_checkstring(L, 2), &diag) != WSH_OK)
        wsh_lua_raise(L, &diag, NULL);
    return 0;
}

static int target(lua_State *L) {
    wsh_lua_push_target(L, wsh_wave_target(wsh_lua_check_wave(L, 1)));
    return 1;
}

static int lanes(lua_State *L) {
    lua_pushinteger(L, lanes_of(wsh_lua_check_wave(L, 1)));
    return 1;
}

static int pc(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)wsh_wave_pc(wsh_lua_check_wave(L, 1)));
    return 1;
}

static int steps(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)wsh_wave_steps(wsh_lua_check_wave(L, 1)));
    return 1;
}

void wsh_lua_open_wave(lua_State *L) {
    static const luaL_Reg functions[] = {{"engines", engines}, {NULL, NULL}};
    static const luaL_Reg target_methods[] = {
        {"wave", new_wave},
        {"register", describe_register},
        {"mode_fields", mode_fields},
        {NULL, NULL},
    };
    static const luaL_Reg methods[] = {
        {"get", get},     {"set", set},         {"check_lane", check_lane}, {"exec", exec},
        {"run", run},     {"clone", clone},     {"restore", restore},       {"footprint", footprint},
        {"basis", basis}, {"caveats", caveats}, {"set_engine", set_engine}, {"same", same},
        {NULL, NULL},
    };
    static const luaL_Reg properties[] = {
        {"target", target},           {"lanes", lanes}, {"pc", pc}, {"steps", steps},
        {"run_caveats", run_caveats}, {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
    wsh_lua_add_methods(L, WSH_LUA_TARGET, target_methods);
    wsh_lua_define_type(L, WSH_LUA_WAVE, methods, properties, NULL);
}
