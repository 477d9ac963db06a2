// Source files, hex text and listings.
#include "lua/source.h"

#include <stdio.h>
#include <string.h>
#include <wavesh/hex.h>

#define PROGRAM "wavesh.Program"
#define HEX "wavesh.HexText"

static void append_finding(void *context, const wsh_finding *finding) {
    const wsh_lua_list *list = context;
    lua_State *L = list->L;
    wsh_lua_push_diag(L, &finding->diag, NULL);
    if (finding->text_length) {
        lua_pushlstring(L, finding->text, finding->text_length);
        lua_setfield(L, -2, "text");
    }
    wsh_lua_set_string(L, "file", finding->file);
    wsh_lua_set_integer(L, "line", finding->line);
    wsh_lua_set_integer(L, "column", finding->column);
    if (finding->diag.span.length) wsh_lua_set_integer(L, "length", finding->diag.span.length);
    wsh_lua_set_boolean(L, "is_error", finding->is_error);
    wsh_lua_set_string(L, "call_file", finding->call_file);
    if (finding->call_file) wsh_lua_set_integer(L, "call_line", finding->call_line);
    wsh_lua_append(L, list->index);
}

static void write_to_file(void *file, const char *text, size_t length) { fwrite(text, 1, length, file); }
static void write_to_buffer(void *buffer, const char *text, size_t length) {
    luaL_addlstring(buffer, text, length);
}

// The open file in an option, or null. It stays on the stack.
static FILE *option_file(lua_State *L, int options, const char *key) {
    if (lua_isnoneornil(L, options) || lua_getfield(L, options, key) == LUA_TNIL) return NULL;
    const luaL_Stream *stream = luaL_testudata(L, -1, LUA_FILEHANDLE);
    if (!stream || !stream->closef) wsh_lua_fail(L, "the option %s must be an open file", key);
    return stream->f;
}

// Pushes the list in an option, an empty one if it is missing, and returns its length.
static size_t option_list(lua_State *L, int options, const char *key) {
    if (lua_isnoneornil(L, options) || lua_getfield(L, options, key) == LUA_TNIL) lua_newtable(L);
    if (!lua_istable(L, -1)) wsh_lua_fail(L, "the option %s must be a list", key);
    return lua_rawlen(L, -1);
}

// The strings of the list on top of the stack, which must stay there, with a null after them.
static const char *const *string_list(lua_State *L, const char *key) {
    size_t count = lua_rawlen(L, -1);
    const char **strings = (const char **)lua_newuserdatauv(L, (count + 1) * sizeof *strings, 0);
    for (size_t i = 0; i < count; i++) {
        if (lua_rawgeti(L, -2, (lua_Integer)i + 1) != LUA_TSTRING)
            wsh_lua_fail(L, "the option %s is a list of strings", key);
        strings[i] = lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    strings[count] = NULL;
    return strings;
}

// From a table of NAME = integer, or a list of "NAME=VALUE". The strings stay alive on the stack.
static const char *const *option_defsyms(lua_State *L, int options) {
    option_list(L, options, "defsym");
    int given = lua_gettop(L);
    wsh_lua_list texts = wsh_lua_new_list(L);
    for (lua_pushnil(L); lua_next(L, given); lua_settop(L, texts.index + 1)) {
        int is_whole;
        lua_Integer value = lua_tointegerx(L, -1, &is_whole);
        if (lua_type(L, -2) == LUA_TSTRING && lua_type(L, -1) == LUA_TNUMBER && is_whole)
            lua_pushfstring(L, "%s=%I", lua_tostring(L, -2), value);
        else if (!lua_isinteger(L, -2) || lua_type(L, -1) != LUA_TSTRING)
            wsh_lua_fail(
                L, "the option defsym gives names their integers, as in { tile = 8 } or { \"tile=8\" }");
        wsh_lua_append(L, texts.index);
    }
    return string_list(L, "defsym");
}

static void append_path(void *context, const char *path, size_t length) {
    const wsh_lua_list *list = context;
    lua_pushlstring(list->L, path, length);
    wsh_lua_append(list->L, list->index);
}

// The list, and what refers to it, stay on the stack.
static wsh_writer option_included(lua_State *L, int options) {
    option_list(L, options, "included");
    wsh_lua_list list = {.L = L, .index = lua_gettop(L)};
    return (wsh_writer){append_path, memcpy(lua_newuserdatauv(L, sizeof list, 0), &list, sizeof list)};
}

wsh_assembly_options wsh_lua_source_options(lua_State *L, int index) {
    option_list(L, index, "include");
    wsh_assembly_options options = {.include_folders = string_list(L, "include"), .report = append_finding};
    options.defsyms = option_defsyms(L, index);
    options.included = option_included(L, index);
    options.strictness = wsh_lua_option_boolean(L, index, "permissive", false) ? WSH_PERMISSIVE : WSH_STRICT;
    return options;
}

static void destroy_program(void *program) { wsh_program_free(program); }

static void append_label(lua_State *L, const wsh_program_label *label) {
    lua_createtable(L, 0, 2);
    wsh_lua_set_string(L, "name", label->name);
    wsh_lua_set_integer(L, "address", (lua_Integer)label->address);
    wsh_lua_append(L, -2);
}

static int assemble(lua_State *L) {
    enum { SOURCE = 1, OPTIONS };
    size_t size;
    const char *source = luaL_checklstring(L, SOURCE, &size);
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    wsh_lua_check_options(L, OPTIONS,
                          (const char *const[]){"target", "wave_from_source", "permissive", "file", "include",
                                                "included", "defsym", "forbid_files", "listing", NULL});
    FILE *listing = option_file(L, OPTIONS, "listing");
    wsh_assembly_options options = wsh_lua_source_options(L, OPTIONS);
    options.target = lua_getfield(L, OPTIONS, "target") == LUA_TNIL ? NULL : wsh_lua_check_target(L, -1);
    options.wave_size_from_source = wsh_lua_option_boolean(L, OPTIONS, "wave_from_source", false);
    options.file = wsh_lua_option_string(L, OPTIONS, "file", NULL);
    options.forbid_files = wsh_lua_option_boolean(L, OPTIONS, "forbid_files", false);
    options.listing = (wsh_writer){listing ? write_to_file : NULL, listing};
    wsh_lua_handle *handle = wsh_lua_new_handle(L, PROGRAM, destroy_program);
    lua_toclose(L, -1);
    wsh_lua_list findings = wsh_lua_new_list(L);
    options.context = &findings;
    wsh_diag diag;
    const wsh_program *program = handle->object = wsh_assemble(source, size, &options, &diag);
    if (program) {
        lua_pushlstring(L, (const char *)wsh_program_image(program, &size), wsh_program_code_size(program));
        lua_pushvalue(L, findings.index);
        wsh_lua_push_target(L, wsh_program_target(program));
        lua_newtable(L);
        wsh_program_label label;
        for (size_t i = 0; wsh_program_label_at(program, i, &label); i++) append_label(L, &label);
        return 4;
    }
    luaL_pushfail(L);
    lua_pushvalue(L, findings.index);
    wsh_lua_push_diag(L, &diag, NULL);
    return 3;
}

const char *wsh_lua_check_code(lua_State *L, int index, size_t *size) {
    if (lua_type(L, index) == LUA_TNUMBER)
        wsh_lua_fail(L, "machine code is a string of bytes, not a number: use string.pack(\"<I4\", word)");
    return luaL_checklstring(L, index, size);
}

// The names stay alive in the options.
static void read_labels(lua_State *L, int index, wsh_disassembly_options *options) {
    options->label_count = option_list(L, index, "labels");
    wsh_program_label *labels = lua_newuserdatauv(L, options->label_count * sizeof *labels, 0);
    for (size_t i = 0; i < options->label_count; i++) {
        bool is_label = lua_rawgeti(L, -2, (lua_Integer)i + 1) == LUA_TTABLE &&
                        lua_getfield(L, -1, "name") == LUA_TSTRING &&
                        lua_getfield(L, -2, "address") == LUA_TNUMBER;
        if (!is_label) wsh_lua_fail(L, "a label is a table with a name and an address");
        labels[i] =
            (wsh_program_label){.name = lua_tostring(L, -2), .address = (uint64_t)lua_tointeger(L, -1)};
        if (i && labels[i].address < labels[i - 1].address)
            wsh_lua_fail(L, "labels must be in address order");
        lua_pop(L, 3);
    }
    options->labels = labels;
}

static int disassemble(lua_State *L) {
    enum { TARGET = 1, BYTES, OPTIONS };
    const wsh_target *target = wsh_lua_check_target(L, TARGET);
    size_t size;
    const char *bytes = wsh_lua_check_code(L, BYTES, &size);
    lua_settop(L, OPTIONS);
    wsh_lua_check_options(L, OPTIONS, (const char *const[]){"address", "labels", "lossless", "output", NULL});
    wsh_disassembly_options options = {.address = (uint64_t)wsh_lua_option_integer(L, OPTIONS, "address", 0),
                                       .lossless = wsh_lua_option_boolean(L, OPTIONS, "lossless", false)};
    read_labels(L, OPTIONS, &options);
    FILE *file = option_file(L, OPTIONS, "output");
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    wsh_writer writer = file ? (wsh_writer){write_to_file, file} : (wsh_writer){write_to_buffer, &text};
    size_t undecoded = wsh_disassemble(target, bytes, size, &options, writer);
    luaL_pushresult(&text);
    lua_pushinteger(L, (lua_Integer)undecoded);
    return 2;
}

static int refuse_hex(lua_State *L, const wsh_diag *diag, const wsh_hex_reading *reading) {
    wsh_lua_refuse(L, diag, NULL);
    lua_pushlstring(L, reading->line_text, reading->line_length);
    lua_setfield(L, -2, "text");
    wsh_lua_set_integer(L, "line", reading->line);
    wsh_lua_set_integer(L, "column", diag->span.offset + 1);
    wsh_lua_set_integer(L, "length", diag->span.length);
    return 2;
}

static void set_bytes(lua_State *L, const uint8_t *bytes, size_t size) {
    lua_pushlstring(L, (const char *)bytes, size);
    lua_setfield(L, -2, "bytes");
    luaL_Buffer other;
    uint8_t *swapped = memcpy(luaL_buffinitsize(L, &other, size), bytes, size);
    wsh_hex_swap(swapped, size);
    luaL_pushresultsize(&other, size);
    lua_setfield(L, -2, "other");
}

static void set_runs(lua_State *L, const wsh_hex *code) {
    lua_newtable(L);
    wsh_hex_run run;
    for (size_t i = 0; wsh_hex_run_at(code, i, &run); i++) {
        lua_createtable(L, 0, 3);
        wsh_lua_set_integer(L, "address", (lua_Integer)run.address);
        wsh_lua_set_integer(L, "offset", (lua_Integer)run.offset);
        wsh_lua_set_integer(L, "size", (lua_Integer)run.size);
        if (run.section) wsh_lua_set_string(L, "section", run.section);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "runs");
}

static void set_labels(lua_State *L, const wsh_hex *code) {
    lua_newtable(L);
    wsh_hex_label label;
    for (size_t i = 0; wsh_hex_label_at(code, i, &label); i++) {
        lua_createtable(L, 0, 2);
        wsh_lua_set_string(L, "name", label.name);
        wsh_lua_set_integer(L, "offset", (lua_Integer)label.offset);
        wsh_lua_append(L, -2);
    }
    lua_setfield(L, -2, "labels");
}

static void destroy_hex(void *code) { wsh_hex_free(code); }

static int hex(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length);
    wsh_lua_handle *handle = wsh_lua_new_handle(L, HEX, destroy_hex);
    lua_toclose(L, -1);
    wsh_hex_reading reading;
    wsh_diag diag;
    const wsh_hex *code = handle->object = wsh_hex_new(text, length, &reading, &diag);
    if (!code) return refuse_hex(L, &diag, &reading);
    lua_createtable(L, 0, 8);
    set_bytes(L, wsh_hex_bytes(code), reading.size);
    set_runs(L, code);
    set_labels(L, code);
    if (reading.is_order_unknown) wsh_lua_set_boolean(L, "is_order_unknown", true);
    wsh_lua_set_string(L, "order", !reading.has_dwords ? "bytes" : reading.has_bytes ? "mixed" : "dwords");
    wsh_lua_set_boolean(L, "from_listing", reading.from_listing);
    if (reading.has_address) wsh_lua_set_integer(L, "address", (lua_Integer)reading.address);
    return 1;
}

void wsh_lua_open_source(lua_State *L) {
    luaL_setfuncs(L, (const luaL_Reg[]){{"assemble", assemble}, {"hex", hex}, {NULL, NULL}}, 0);
    wsh_lua_define_type(L, PROGRAM, NULL, NULL, NULL);
    wsh_lua_define_type(L, HEX, NULL, NULL, NULL);
    wsh_lua_add_methods(L, WSH_LUA_TARGET, (const luaL_Reg[]){{"disassemble", disassemble}, {NULL, NULL}});
}
