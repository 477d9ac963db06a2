// wavesh.Module: a loaded program. lua/wavesh/kernel/launch.lua reads its file and converts a launch's
// arguments.
#include "lua/kernel.h"

#include "lua/source.h"

static void destroy_module(void *module) { wsh_module_free(module); }

wsh_module *wsh_lua_check_module(lua_State *L, int index) {
    return wsh_lua_check_handle(L, index, WSH_LUA_MODULE);
}

// (content, kind, options): the module and the assembler's findings; or nil, the findings and a diagnostic.
static int load_bytes(lua_State *L) {
    enum { CODE_OBJECT, ASSEMBLY, MACHINE_CODE };
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    int kind =
        luaL_checkoption(L, 2, NULL, (const char *const[]){"code object", "assembly", "machine code", NULL});
    luaL_checktype(L, 3, LUA_TTABLE);
    const wsh_target *target = lua_getfield(L, 3, "target") == LUA_TNIL ? NULL : wsh_lua_check_target(L, -1);
    wsh_memory *memory = lua_getfield(L, 3, "memory") == LUA_TNIL ? NULL : wsh_lua_check_memory(L, -1);
    if (kind == MACHINE_CODE && !target) wsh_lua_fail(L, "machine code needs a target");

    wsh_assembly_options options = wsh_lua_source_options(L, 3);
    options.target = target;
    options.wave_size_from_source = !wsh_lua_option_integer(L, 3, "wave", 0);
    options.file = wsh_lua_option_string(L, 3, "file", "<input>");
    wsh_lua_handle *handle = wsh_lua_new_handle(L, WSH_LUA_MODULE, destroy_module);
    wsh_lua_list findings = wsh_lua_new_list(L);
    options.context = &findings;
    wsh_diag diag;
    handle->object = kind == CODE_OBJECT ? wsh_module_load(bytes, size, target, memory, &diag)
                     : kind == ASSEMBLY  ? wsh_module_assemble(bytes, size, &options, memory, &diag)
                                         : wsh_module_from_bytes(bytes, size, target, memory, &diag);
    if (handle->object) {
        wsh_lua_account(L, size);
        return 2;
    }
    luaL_pushfail(L);
    lua_insert(L, -2);
    wsh_lua_push_diag(L, &diag, NULL);
    return 3;
}

static int is_code_object(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    lua_pushboolean(L, wsh_is_code_object(bytes, size));
    return 1;
}

static wsh_status list_entries(void *context, const wsh_code_object *entries, size_t count, wsh_diag *diag) {
    (void)diag;
    lua_State *L = context;
    for (const wsh_code_object *entry = entries; entry < entries + count; entry++) {
        lua_createtable(L, 0, 2);
        if (entry->target) wsh_lua_set_string(L, "target", wsh_target_name(entry->target));
        lua_pushlstring(L, entry->bytes, entry->size);
        lua_setfield(L, -2, "bytes");
        wsh_lua_append(L, -2);
    }
    return WSH_OK;
}

static int code_objects(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    lua_newtable(L);
    wsh_diag diag;
    if (wsh_visit_bundles(bytes, size, list_entries, L, &diag) != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    return 1;
}

static int demangle(lua_State *L) {
    static const char *const forms[] = {"plain", "qualified", "signature", NULL};
    char name[1 << 12];
    wsh_readable_name(luaL_checkstring(L, 1), luaL_checkoption(L, 2, "qualified", forms), name, sizeof name);
    lua_pushstring(L, name);
    return 1;
}

static int target(lua_State *L) {
    wsh_lua_push_target(L, wsh_module_target(wsh_lua_check_module(L, 1)));
    return 1;
}

static int base(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)wsh_module_image(wsh_lua_check_module(L, 1))->address);
    return 1;
}

static int image(lua_State *L) {
    const wsh_buffer *buffer = wsh_module_image(wsh_lua_check_module(L, 1));
    lua_pushlstring(L, (const char *)buffer->bytes, buffer->size);
    return 1;
}

static void push_extent(lua_State *L, const char *name, uint64_t address, uint64_t size) {
    lua_createtable(L, 0, 5);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "name");
    wsh_lua_set_integer(L, "address", (lua_Integer)address);
    wsh_lua_set_integer(L, "size", (lua_Integer)size);
}

static int sections(lua_State *L) {
    const wsh_module *module = wsh_lua_check_module(L, 1);
    const wsh_section *section;
    lua_newtable(L);
    for (size_t i = 0; (section = wsh_module_section_at(module, i)); i++) {
        push_extent(L, section->name, section->address, section->size);
        wsh_lua_set_boolean(L, "is_code", section->is_code);
        if (section->is_code) {
            lua_pushlstring(L, (const char *)section->bytes, section->size);
            lua_setfield(L, -2, "bytes");
        }
        wsh_lua_append(L, -2);
    }
    return 1;
}

static int push_symbol(lua_State *L, const wsh_symbol *symbol) {
    static const char *const kinds[] = {
        [WSH_SYMBOL_LABEL] = "label", [WSH_SYMBOL_FUNCTION] = "function", [WSH_SYMBOL_OBJECT] = "object"};
    if (!symbol) return 0;
    push_extent(L, symbol->name, symbol->address, symbol->size);
    wsh_lua_set_string(L, "kind", kinds[symbol->kind]);
    return 1;
}

static int symbols(lua_State *L) {
    const wsh_module *module = wsh_lua_check_module(L, 1);
    lua_newtable(L);
    for (size_t i = 0; push_symbol(L, wsh_module_symbol_at(module, i)); i++) wsh_lua_append(L, -2);
    return 1;
}

static int symbol(lua_State *L) {
    const wsh_module *module = wsh_lua_check_module(L, 1);
    if (lua_type(L, 2) == LUA_TSTRING) return push_symbol(L, wsh_module_symbol(module, lua_tostring(L, 2)));
    return push_symbol(L, wsh_module_symbol_before(module, (uint64_t)luaL_checkinteger(L, 2)));
}

static int push_line(lua_State *L, const wsh_line *line) {
    if (!line) return 0;
    lua_createtable(L, 0, 3);
    wsh_lua_set_integer(L, "address", (lua_Integer)line->address);
    wsh_lua_set_string(L, "file", line->file);
    wsh_lua_set_integer(L, "number", line->number);
    return 1;
}

static int lines(lua_State *L) {
    const wsh_module *module = wsh_lua_check_module(L, 1);
    lua_newtable(L);
    for (size_t i = 0; push_line(L, wsh_module_line_at(module, i)); i++) wsh_lua_append(L, -2);
    return 1;
}

static int line(lua_State *L) {
    return push_line(L, wsh_module_line(wsh_lua_check_module(L, 1), (uint64_t)luaL_checkinteger(L, 2)));
}

static void push_parameters(lua_State *L, const wsh_kernel *kernel) {
    static const char *const kinds[] = {
        [WSH_PARAMETER_VALUE] = "value", [WSH_PARAMETER_BUFFER] = "buffer", [WSH_PARAMETER_LDS] = "lds"};
    lua_newtable(L);
    for (const wsh_parameter *at = kernel->parameters; at < kernel->parameters + kernel->parameter_count;
         at++) {
        lua_createtable(L, 0, 5);
        wsh_lua_set_string(L, "name", at->name);
        wsh_lua_set_string(L, "type", at->type);
        wsh_lua_set_string(L, "kind", kinds[at->kind]);
        wsh_lua_set_integer(L, "offset", at->offset);
        wsh_lua_set_integer(L, "size", at->size);
        wsh_lua_append(L, -2);
    }
}

static int push_kernel(lua_State *L, const wsh_kernel *kernel) {
    if (!kernel) return 0;
    lua_createtable(L, 0, 9);
    wsh_lua_set_string(L, "name", kernel->name);
    wsh_lua_set_string(L, "title", kernel->title);
    wsh_lua_push_target(L, kernel->target);
    lua_setfield(L, -2, "target");
    wsh_lua_set_integer(L, "entry", (lua_Integer)kernel->entry);
    wsh_lua_set_integer(L, "lds_size", kernel->lds_size);
    wsh_lua_set_integer(L, "scratch_size", kernel->scratch_size);
    wsh_lua_set_integer(L, "kernarg_size", kernel->kernarg_size);
    wsh_lua_set_integer(L, "max_group_size", kernel->max_group_size);
    if (kernel->required_group_size[0]) {
        wsh_lua_push_dimensions(L, kernel->required_group_size);
        lua_setfield(L, -2, "required_group_size");
    }
    if (kernel->required_cluster_size[0]) {
        wsh_lua_push_dimensions(L, kernel->required_cluster_size);
        lua_setfield(L, -2, "required_cluster_size");
    }
    if (kernel->has_metadata) {
        push_parameters(L, kernel);
        lua_setfield(L, -2, "parameters");
    }
    return 1;
}

static int kernels(lua_State *L) {
    const wsh_module *module = wsh_lua_check_module(L, 1);
    lua_newtable(L);
    for (size_t i = 0; push_kernel(L, wsh_module_kernel_at(module, i)); i++) wsh_lua_append(L, -2);
    return 1;
}

const wsh_kernel *wsh_lua_check_kernel(lua_State *L, int index, const wsh_module *module) {
    wsh_diag diag;
    const wsh_kernel *kernel = wsh_module_kernel(module, luaL_optstring(L, index, NULL), &diag);
    if (!kernel) wsh_lua_raise(L, &diag, NULL);
    return kernel;
}

static int kernel(lua_State *L) {
    return push_kernel(L, wsh_lua_check_kernel(L, 2, wsh_lua_check_module(L, 1)));
}

void wsh_lua_open_kernel(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"demangle", demangle},
        {"is_code_object", is_code_object},
        {"code_objects", code_objects},
        {"load_bytes", load_bytes},
        {NULL, NULL},
    };
    static const luaL_Reg methods[] = {
        {"sections", sections}, {"symbols", symbols}, {"symbol", symbol}, {"lines", lines},
        {"line", line},         {"image", image},     {"kernel", kernel}, {NULL, NULL},
    };
    static const luaL_Reg properties[] = {
        {"target", target}, {"base", base}, {"kernels", kernels}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    wsh_lua_define_type(L, WSH_LUA_MODULE, methods, properties, NULL);
    wsh_lua_open_memory(L);
    wsh_lua_open_moment(L);
    wsh_lua_open_dispatch(L);
}
