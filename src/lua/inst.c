// wavesh.Inst: one instruction, and the methods of a target that make one.
#include "lua/source.h"

#include <string.h>

static void destroy_inst(void *inst) { wsh_inst_free(inst); }

static wsh_lua_handle *new_inst_handle(lua_State *L) {
    return wsh_lua_new_handle(L, WSH_LUA_INST, destroy_inst);
}

const wsh_inst *wsh_lua_check_inst(lua_State *L, int index) {
    return wsh_lua_check_handle(L, index, WSH_LUA_INST);
}

void wsh_lua_push_inst(lua_State *L, wsh_inst *owned) { new_inst_handle(L)->object = owned; }

void wsh_lua_push_inst_copy(lua_State *L, const wsh_inst *inst) {
    uint8_t bytes[WSH_MAX_INST_BYTES];
    size_t size = wsh_inst_bytes(inst, bytes);
    wsh_diag diag;
    wsh_lua_handle *handle = new_inst_handle(L);
    handle->object = wsh_decode(wsh_inst_target(inst), bytes, size, &diag);
    if (!handle->object) wsh_lua_raise(L, &diag, NULL);
}

const wsh_inst *wsh_lua_check_inst_or_text(lua_State *L, int index, const wsh_target *target) {
    index = lua_absindex(L, index);
    if (lua_type(L, index) == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(L, index, &length);
        wsh_diag diag;
        wsh_lua_handle *handle = new_inst_handle(L);
        handle->object = wsh_encode(target, text, length, WSH_STRICT, NULL, &diag);
        if (!handle->object) wsh_lua_raise(L, &diag, text);
        lua_replace(L, index);
    }
    const wsh_inst *inst = wsh_lua_check_inst(L, index);
    const wsh_target *own = wsh_inst_target(inst);
    if (own != target)
        wsh_lua_fail(L, "the instruction is for %s in wave%u, not %s in wave%u", wsh_target_name(own),
                     wsh_target_wave_size(own), wsh_target_name(target), wsh_target_wave_size(target));
    return inst;
}

// Returns the instruction on top of the stack.
static int keep_text_warnings(lua_State *L, const wsh_lua_list *warnings) {
    if (lua_rawlen(L, warnings->index) == 0) return 1;
    wsh_lua_push_attachments(L, -1);
    lua_pushvalue(L, warnings->index);
    lua_setfield(L, -2, "text_warnings");
    lua_pop(L, 1);
    return 1;
}

static int encode(lua_State *L) {
    const wsh_target *target = wsh_lua_check_target(L, 1);
    size_t length;
    const char *text = luaL_checklstring(L, 2, &length);
    wsh_lua_check_options(L, 3, (const char *const[]){"permissive", NULL});
    wsh_strictness strictness =
        wsh_lua_option_boolean(L, 3, "permissive", false) ? WSH_PERMISSIVE : WSH_STRICT;

    wsh_lua_list warnings = wsh_lua_new_list(L);
    warnings.text = text;
    wsh_reporter reporter = wsh_lua_reporter(&warnings);
    wsh_diag diag;
    wsh_lua_handle *handle = new_inst_handle(L);
    handle->object = wsh_encode(target, text, length, strictness, &reporter, &diag);
    if (!handle->object) return wsh_lua_refuse(L, &diag, text);
    return keep_text_warnings(L, &warnings);
}

static int decode(lua_State *L) {
    const wsh_target *target = wsh_lua_check_target(L, 1);
    size_t size;
    const char *bytes = wsh_lua_check_code(L, 2, &size);
    lua_Integer offset = luaL_optinteger(L, 3, 0);
    luaL_argcheck(L, offset >= 0 && (size_t)offset <= size, 3, "the offset is outside the bytes");
    wsh_diag diag;
    wsh_lua_handle *handle = new_inst_handle(L);
    handle->object = wsh_decode(target, bytes + offset, size - (size_t)offset, &diag);
    return handle->object ? 1 : wsh_lua_refuse(L, &diag, NULL);
}

static int with(lua_State *L) {
    enum { MAX_CHANGES = 64 };
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    wsh_field_value changes[MAX_CHANGES];
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) {
        luaL_argcheck(L, lua_type(L, -2) == LUA_TSTRING, 2, "the keys must be names of fields");
        luaL_argcheck(L, count < MAX_CHANGES, 2, "no format has so many fields");
        const char *field = lua_tostring(L, -2);
        int whole;
        lua_Integer value = lua_tointegerx(L, -1, &whole);
        if (!whole) wsh_lua_fail(L, "the value of field '%s' must be an integer: its raw bits", field);
        changes[count++] = (wsh_field_value){field, (uint64_t)value};
    }
    wsh_diag diag;
    wsh_lua_handle *handle = new_inst_handle(L);
    handle->object = wsh_inst_with(inst, changes, count, &diag);
    if (!handle->object) wsh_lua_raise(L, &diag, NULL);
    return 1;
}

static int example(lua_State *L) {
    const wsh_target *target = wsh_lua_check_target(L, 1);
    const char *mnemonic = luaL_checkstring(L, 2), *format = luaL_checkstring(L, 3);
    wsh_diag diag;
    wsh_lua_handle *handle = new_inst_handle(L);
    handle->object = wsh_opcode_example(target, mnemonic, format, &diag);
    return handle->object ? 1 : wsh_lua_refuse(L, &diag, NULL);
}

static int with_operands(lua_State *L) {
    enum { FIRST_HALF = 2, SECOND_HALF, MAX_CHANGES = 32 };
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    wsh_operand_change changes[MAX_CHANGES];
    size_t count = 0;
    int last = lua_isnoneornil(L, SECOND_HALF) ? FIRST_HALF : SECOND_HALF;
    for (int half = FIRST_HALF; half <= last; half++) {
        luaL_checktype(L, half, LUA_TTABLE);
        for (lua_pushnil(L); lua_next(L, half); lua_pop(L, 1)) {
            luaL_argcheck(L, lua_type(L, -2) == LUA_TSTRING && lua_type(L, -1) == LUA_TSTRING, half,
                          "give each role its text, as in { src0 = \"v1\" }");
            luaL_argcheck(L, count < MAX_CHANGES, half, "no instruction has so many operands");
            changes[count++] =
                (wsh_operand_change){lua_tostring(L, -2), lua_tostring(L, -1), half == SECOND_HALF};
        }
    }
    wsh_lua_list warnings = wsh_lua_new_list(L);
    wsh_reporter reporter = wsh_lua_reporter(&warnings);
    wsh_diag diag;
    wsh_lua_handle *handle = new_inst_handle(L);
    handle->object = wsh_inst_with_operands(inst, changes, count, &reporter, &diag);
    return handle->object ? keep_text_warnings(L, &warnings) : wsh_lua_refuse(L, &diag, NULL);
}

static int with_mnemonic(lua_State *L) {
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    const char *mnemonic = luaL_checkstring(L, 2);
    wsh_diag diag;
    wsh_lua_handle *handle = new_inst_handle(L);
    handle->object = wsh_inst_with_mnemonic(inst, mnemonic, &diag);
    return handle->object ? 1 : wsh_lua_refuse(L, &diag, NULL);
}

static int retarget(lua_State *L) {
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    const wsh_target *target = wsh_lua_check_target(L, 2);
    lua_settop(L, 1);
    if (target == wsh_inst_target(inst)) return 1; // with the warnings of its text
    wsh_lua_list warnings = wsh_lua_new_list(L);
    wsh_reporter reporter = wsh_lua_reporter(&warnings);
    wsh_diag diag;
    wsh_lua_handle *handle = new_inst_handle(L);
    handle->object = wsh_inst_retarget(inst, target, &reporter, &diag);
    return handle->object ? keep_text_warnings(L, &warnings) : wsh_lua_refuse(L, &diag, NULL);
}

static int target(lua_State *L) {
    wsh_lua_push_target(L, wsh_inst_target(wsh_lua_check_inst(L, 1)));
    return 1;
}

static int mnemonic(lua_State *L) {
    lua_pushstring(L, wsh_inst_mnemonic(wsh_lua_check_inst(L, 1)));
    return 1;
}

static int format(lua_State *L) {
    lua_pushstring(L, wsh_inst_format(wsh_lua_check_inst(L, 1)));
    return 1;
}

static int text(lua_State *L) {
    char buffer[WSH_MAX_INST_TEXT];
    lua_pushlstring(L, buffer, wsh_inst_text(wsh_lua_check_inst(L, 1), buffer));
    return 1;
}

static int bytes(lua_State *L) {
    uint8_t buffer[WSH_MAX_INST_BYTES];
    lua_pushlstring(L, (const char *)buffer, wsh_inst_bytes(wsh_lua_check_inst(L, 1), buffer));
    return 1;
}

static int hex(lua_State *L) {
    uint8_t buffer[WSH_MAX_INST_BYTES];
    size_t size = wsh_inst_bytes(wsh_lua_check_inst(L, 1), buffer);
    luaL_Buffer words;
    luaL_buffinit(L, &words);
    for (const uint8_t *word = buffer; word < buffer + size; word += 4) {
        char digits[sizeof "00000000"];
        snprintf(digits, sizeof digits, "%02x%02x%02x%02x", word[3], word[2], word[1], word[0]);
        if (word > buffer) luaL_addchar(&words, ' ');
        luaL_addstring(&words, digits);
    }
    luaL_pushresult(&words);
    return 1;
}

static int legal(lua_State *L) {
    lua_pushboolean(L, wsh_inst_check(wsh_lua_check_inst(L, 1), NULL));
    return 1;
}

// What the text showed, then what the bits show.
static int warnings(lua_State *L) {
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    wsh_lua_list list = wsh_lua_new_list(L);
    wsh_lua_push_attachments(L, 1);
    if (lua_getfield(L, -1, "text_warnings") == LUA_TTABLE)
        for (lua_Integer index = 1; lua_rawgeti(L, -1, index) != LUA_TNIL; index++)
            wsh_lua_append(L, list.index);
    lua_settop(L, list.index);
    wsh_reporter reporter = wsh_lua_reporter(&list);
    wsh_inst_check(inst, &reporter);
    return 1;
}

static int fields(lua_State *L) {
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    lua_newtable(L);
    wsh_field_info field;
    for (size_t index = 0; wsh_inst_field_at(inst, index, &field); index++)
        if (strcmp(field.name, "unused") != 0) wsh_lua_set_integer(L, field.name, (lua_Integer)field.value);
    return 1;
}

static void push_field(lua_State *L, const wsh_field_info *field) {
    lua_createtable(L, 0, 7);
    wsh_lua_set_string(L, "name", field->name);
    wsh_lua_set_string(L, "description", field->description);
    wsh_lua_set_string(L, "meaning", field->meaning);
    wsh_lua_set_integer(L, "value", (lua_Integer)field->value);
    wsh_lua_set_integer(L, "used", (lua_Integer)field->used);
    wsh_lua_set_integer(L, "width", field->width);
    lua_newtable(L);
    for (unsigned piece = 0; piece < field->piece_count; piece++) {
        lua_createtable(L, 0, 2);
        wsh_lua_set_integer(L, "low", field->pieces[piece].low);
        wsh_lua_set_integer(L, "width", field->pieces[piece].width);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "pieces");
}

static int layout(lua_State *L) {
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    lua_newtable(L);
    wsh_field_info field;
    for (size_t index = 0; wsh_inst_field_at(inst, index, &field); index++) {
        push_field(L, &field);
        wsh_lua_append(L, -2);
    }
    return 1;
}

static int modifier(lua_State *L) {
    const char *name = luaL_checkstring(L, 2);
    wsh_modifier_info info;
    if (!wsh_inst_modifier(wsh_lua_check_inst(L, 1), name, &info)) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 5);
    wsh_lua_set_string(L, "name", name);
    wsh_lua_set_integer(L, "value", info.value);
    wsh_lua_set_boolean(L, "is_shared", info.is_shared);
    lua_pushstring(L, info.text);
    lua_setfield(L, -2, "text");
    lua_createtable(L, (int)info.width, 0);
    for (unsigned i = 0; i < info.width; i++) {
        lua_pushinteger(L, info.places[i]);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "places");
    return 1;
}

static int operands(lua_State *L) {
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    lua_newtable(L);
    wsh_operand_info operand;
    for (size_t index = 0; wsh_inst_operand_at(inst, index, &operand); index++) {
        lua_createtable(L, 0, 6);
        wsh_lua_set_string(L, "role", operand.role);
        wsh_lua_set_string(L, "type", operand.type);
        wsh_lua_set_string(L, "kind", operand.kind);
        wsh_lua_set_string(L, "text", operand.text);
        wsh_lua_set_integer(L, "dwords", operand.dwords);
        if (operand.is_constant) wsh_lua_set_integer(L, "value", (lua_Integer)operand.value);
        wsh_lua_set_string(L, "register_kind", operand.register_kind);
        if (operand.is_integer) wsh_lua_set_integer(L, "integer", operand.integer);
        if (operand.in_second_half) wsh_lua_set_boolean(L, "in_second_half", true);
        wsh_lua_append(L, -2);
    }
    return 1;
}

void wsh_lua_set_trait(lua_State *L, const wsh_trait_value *trait) {
    if (trait->word[0])
        wsh_lua_set_string(L, trait->name, trait->word);
    else if (trait->number)
        wsh_lua_set_integer(L, trait->name, trait->number);
    else
        wsh_lua_set_boolean(L, trait->name, true);
}

static int traits(lua_State *L) {
    const wsh_inst *inst = wsh_lua_check_inst(L, 1);
    lua_newtable(L);
    wsh_trait_value trait;
    for (size_t index = 0; wsh_inst_trait_at(inst, index, &trait); index++) wsh_lua_set_trait(L, &trait);
    return 1;
}

static int branch_target(lua_State *L) {
    uint64_t address;
    if (!wsh_inst_branch_target(wsh_lua_check_inst(L, 1), (uint64_t)luaL_optinteger(L, 2, 0), &address))
        return 0;
    lua_pushinteger(L, (lua_Integer)address);
    return 1;
}

static int is_branch(lua_State *L) {
    uint64_t unused;
    lua_pushboolean(L, wsh_inst_branch_target(wsh_lua_check_inst(L, 1), 0, &unused));
    return 1;
}

static int equal(lua_State *L) {
    if (!luaL_testudata(L, 1, WSH_LUA_INST) || !luaL_testudata(L, 2, WSH_LUA_INST)) return 0;
    const wsh_inst *a = wsh_lua_check_inst(L, 1), *b = wsh_lua_check_inst(L, 2);
    uint8_t a_bytes[WSH_MAX_INST_BYTES], b_bytes[WSH_MAX_INST_BYTES];
    size_t size = wsh_inst_bytes(a, a_bytes);
    lua_pushboolean(L, wsh_inst_target(a) == wsh_inst_target(b) && wsh_inst_bytes(b, b_bytes) == size &&
                           memcmp(a_bytes, b_bytes, size) == 0);
    return 1;
}

void wsh_lua_open_inst(lua_State *L) {
    static const luaL_Reg target_methods[] = {
        {"encode", encode}, {"decode", decode}, {"example", example}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"with", with},
                                       {"with_operands", with_operands},
                                       {"with_mnemonic", with_mnemonic},
                                       {"retarget", retarget},
                                       {"branch_target", branch_target},
                                       {"modifier", modifier},
                                       {NULL, NULL}};
    static const luaL_Reg properties[] = {
        {"target", target},       {"mnemonic", mnemonic}, {"format", format},     {"text", text},
        {"bytes", bytes},         {"hex", hex},           {"legal", legal},       {"warnings", warnings},
        {"fields", fields},       {"layout", layout},     {"operands", operands}, {"traits", traits},
        {"is_branch", is_branch}, {NULL, NULL},
    };
    static const luaL_Reg metamethods[] = {{"__tostring", text}, {"__eq", equal}, {NULL, NULL}};
    wsh_lua_add_methods(L, WSH_LUA_TARGET, target_methods);
    wsh_lua_define_type(L, WSH_LUA_INST, methods, properties, metamethods);
}
