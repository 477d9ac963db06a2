// wavesh.Buffer, and reading and writing memory through a wave.
#include "lua/kernel.h"

#include <stdlib.h>
#include <string.h>

typedef struct held_buffer {
    wsh_memory *memory;
    wsh_buffer *buffer;
    bool pinned; // its address has been handed out, so it may be in use without the handle
} held_buffer;

static void destroy_buffer(void *object) {
    held_buffer *held = object;
    (held->pinned ? wsh_buffer_abandon : wsh_buffer_free)(held->memory, held->buffer);
    wsh_memory_release(held->memory);
    free(held);
}

static held_buffer *check_buffer(lua_State *L, int index) {
    held_buffer *held = wsh_lua_check_handle(L, index, WSH_LUA_BUFFER);
    if (!held->buffer) wsh_lua_fail(L, "this buffer has been freed");
    return held;
}

wsh_memory *wsh_lua_check_memory(lua_State *L, int index) {
    if (luaL_testudata(L, index, WSH_LUA_MODULE)) return wsh_module_memory(wsh_lua_check_module(L, index));
    return wsh_wave_memory(wsh_lua_check_wave(L, index));
}

uint64_t wsh_lua_check_buffer_address(lua_State *L, int index, const wsh_memory *memory) {
    const held_buffer *held = check_buffer(L, index);
    if (held->memory != memory)
        wsh_lua_fail(L, "a buffer belongs to another module; to share buffers, use wavesh.load(path, { "
                        "memory = module })");
    return held->buffer->address;
}

static uint64_t check_natural(lua_State *L, int index, const char *what) {
    lua_Integer number = luaL_checkinteger(L, index);
    if (number < 0) wsh_lua_fail(L, "%s cannot be negative: %lld", what, number);
    return (uint64_t)number;
}

// The bytes of a string or of a wavesh.Array, which stay on the stack; or null.
static const char *to_bytes(lua_State *L, int index, size_t *size) {
    if (lua_istable(L, index) && lua_getfield(L, index, "bytes") == LUA_TSTRING) lua_replace(L, index);
    return lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, size) : NULL;
}

static const char *check_bytes(lua_State *L, int index, size_t *size) {
    const char *bytes = to_bytes(L, index, size);
    if (!bytes) luaL_typeerror(L, index, "string or wavesh.Array");
    return bytes;
}

static int new_buffer(lua_State *L) {
    wsh_memory *memory = wsh_lua_check_memory(L, 1);
    const char *name = luaL_optstring(L, 3, NULL), *bytes = NULL;
    size_t length = 0;
    if (lua_type(L, 2) != LUA_TNUMBER) bytes = check_bytes(L, 2, &length);
    const uint64_t size = bytes ? length : check_natural(L, 2, "a size");

    wsh_lua_handle *handle = wsh_lua_new_handle(L, WSH_LUA_BUFFER, destroy_buffer);
    held_buffer *held = handle->object = calloc(1, sizeof *held);
    if (!held) wsh_lua_fail(L, "out of memory");
    held->memory = wsh_memory_retain(memory);
    wsh_diag diag;
    held->buffer = wsh_buffer_new(memory, size, name, &diag);
    if (!held->buffer) {
        lua_gc(L, LUA_GCCOLLECT); // buffers that were dropped may be what fills the memory
        held->buffer = wsh_buffer_new(memory, size, name, &diag);
    }
    if (!held->buffer) wsh_lua_raise(L, &diag, NULL);
    if (bytes) memcpy(held->buffer->bytes, bytes, size);
    wsh_lua_account(L, size);
    return 1;
}

static uint8_t *check_range(lua_State *L, const wsh_buffer *buffer, uint64_t offset, uint64_t size) {
    if (offset > buffer->size || size > buffer->size - offset)
        wsh_lua_fail(L, "%llu bytes at offset %llu do not fit a buffer of %llu", (unsigned long long)size,
                     (unsigned long long)offset, (unsigned long long)buffer->size);
    return buffer->bytes + offset;
}

static int buffer_bytes(lua_State *L) {
    const wsh_buffer *buffer = check_buffer(L, 1)->buffer;
    uint64_t offset = lua_isnoneornil(L, 2) ? 0 : check_natural(L, 2, "an offset");
    uint64_t rest = offset < buffer->size ? buffer->size - offset : 0;
    uint64_t size = lua_isnoneornil(L, 3) ? rest : check_natural(L, 3, "a size");
    lua_pushlstring(L, (const char *)check_range(L, buffer, offset, size), size);
    return 1;
}

static int buffer_write(lua_State *L) {
    const held_buffer *held = check_buffer(L, 1);
    uint64_t offset = lua_isnoneornil(L, 3) ? 0 : check_natural(L, 3, "an offset");
    size_t size = 0;
    const char *bytes = check_bytes(L, 2, &size);
    uint8_t *place = check_range(L, held->buffer, offset, size);
    wsh_buffer_will_write(held->memory, held->buffer, offset, size);
    memcpy(place, bytes, size);
    wsh_memory_edited(held->memory);
    return 0;
}

static int buffer_free(lua_State *L) {
    held_buffer *held = wsh_lua_check_handle(L, 1, WSH_LUA_BUFFER);
    wsh_buffer_free(held->memory, held->buffer);
    held->buffer = NULL;
    return 0;
}

static int buffer_address(lua_State *L) {
    held_buffer *held = check_buffer(L, 1);
    held->pinned = true;
    lua_pushinteger(L, (lua_Integer)held->buffer->address);
    return 1;
}

static int buffer_size(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)check_buffer(L, 1)->buffer->size);
    return 1;
}

static int buffer_name(lua_State *L) {
    const char *name = check_buffer(L, 1)->buffer->name;
    lua_pushstring(L, name[0] ? name : NULL);
    return 1;
}

static int push_descriptor(lua_State *L, const uint32_t words[4]) {
    lua_createtable(L, 4, 0);
    for (size_t i = 0; i < 4; i++) {
        lua_pushinteger(L, words[i]);
        wsh_lua_append(L, -2);
    }
    return 1;
}

static int descriptor(lua_State *L) {
    uint64_t size = check_natural(L, 3, "a size");
    if (size > UINT32_MAX) wsh_lua_fail(L, "a descriptor's size is at most 2^32 - 1");
    uint32_t words[4];
    wsh_buffer_descriptor(wsh_lua_check_target(L, 1), (uint64_t)luaL_checkinteger(L, 2), size, words);
    return push_descriptor(L, words);
}

static int scratch_descriptor(lua_State *L) {
    uint32_t words[4];
    wsh_scratch_descriptor(wsh_lua_check_target(L, 1), words);
    return push_descriptor(L, words);
}

static int list_buffers(lua_State *L) {
    const wsh_memory *memory = wsh_lua_check_memory(L, 1);
    lua_newtable(L);
    // Making a table may collect buffers, so each is copied first.
    wsh_buffer at;
    for (const wsh_buffer *next = wsh_buffer_next(memory, NULL); next; next = wsh_buffer_next(memory, &at)) {
        at = *next;
        lua_createtable(L, 0, 3);
        wsh_lua_set_string(L, "name", at.name);
        wsh_lua_set_integer(L, "address", (lua_Integer)at.address);
        wsh_lua_set_integer(L, "size", (lua_Integer)at.size);
        wsh_lua_append(L, -2);
    }
    return 1;
}

wsh_space wsh_lua_option_space(lua_State *L, int index) {
    const char *name = wsh_lua_option_string(L, index, "space", wsh_space_name(WSH_SPACE_GLOBAL));
    for (wsh_space space = 0; space < WSH_SPACE_COUNT; space++)
        if (strcmp(wsh_space_name(space), name) == 0) return space;
    wsh_lua_fail(L, "the spaces are global, lds and scratch, not '%s'", name);
}

// For (wave, address, anything, options).
static uint8_t *check_place(lua_State *L, uint64_t size) {
    wsh_wave *wave = wsh_lua_check_wave(L, 1);
    uint64_t address = (uint64_t)luaL_checkinteger(L, 2);
    wsh_lua_check_options(L, 4, (const char *const[]){"space", "lane", NULL});
    unsigned lane = wsh_lua_check_lane(L, wsh_lua_option_integer(L, 4, "lane", 0), wave);
    wsh_diag diag;
    uint8_t *bytes = wsh_wave_bytes(wave, wsh_lua_option_space(L, 4), lane, address, size, &diag);
    if (!bytes) wsh_lua_raise(L, &diag, NULL);
    return bytes;
}

static int wave_read(lua_State *L) {
    uint64_t size = check_natural(L, 3, "a size");
    lua_pushlstring(L, (const char *)check_place(L, size), size);
    return 1;
}

static int wave_write(lua_State *L) {
    size_t size = 0;
    lua_settop(L, 4);
    const char *bytes = check_bytes(L, 3, &size);
    uint8_t *place = check_place(L, size);
    wsh_memory *memory = wsh_lua_check_memory(L, 1);
    uint64_t address = (uint64_t)lua_tointeger(L, 2);
    wsh_buffer *buffer = wsh_buffer_at(memory, address);
    if (buffer) wsh_buffer_will_write(memory, buffer, address - buffer->address, size);
    memcpy(place, bytes, size);
    wsh_memory_edited(memory);
    return 0;
}

static int unmap(lua_State *L) {
    wsh_memory *memory = wsh_lua_check_memory(L, 1);
    uint64_t address = (uint64_t)luaL_checkinteger(L, 2);
    wsh_buffer *buffer = wsh_buffer_next(memory, NULL);
    while (buffer && buffer->address != address) buffer = wsh_buffer_next(memory, buffer);
    if (buffer) wsh_buffer_unmap(memory, buffer);
    return 0;
}

static int lds_size(lua_State *L) {
    lua_pushinteger(L, wsh_wave_lds_size(wsh_lua_check_wave(L, 1)));
    return 1;
}

static int share_memory(lua_State *L) {
    wsh_wave_set_memory(wsh_lua_check_wave(L, 1), wsh_lua_check_memory(L, 2));
    return 0;
}

static int copy_memory(lua_State *L) {
    wsh_wave *wave = wsh_lua_check_wave(L, 1);
    wsh_diag diag;
    if (wsh_wave_copy_memory(wave, &diag) != WSH_OK) wsh_lua_raise(L, &diag, NULL);
    wsh_lua_account(L, wsh_memory_size(wsh_wave_memory(wave)));
    return 0;
}

void wsh_lua_open_memory(lua_State *L) {
    static const luaL_Reg buffer_methods[] = {
        {"bytes", buffer_bytes},
        {"write", buffer_write},
        {"free", buffer_free},
        {NULL, NULL},
    };
    static const luaL_Reg buffer_properties[] = {
        {"address", buffer_address},
        {"size", buffer_size},
        {"name", buffer_name},
        {NULL, NULL},
    };
    static const luaL_Reg owner_methods[] = {{"buffer", new_buffer}, {"buffers", list_buffers}, {NULL, NULL}};
    static const luaL_Reg wave_methods[] = {
        {"read", wave_read},          {"write", wave_write}, {"share_memory", share_memory},
        {"copy_memory", copy_memory}, {"unmap", unmap},      {NULL, NULL},
    };
    wsh_lua_define_type(L, WSH_LUA_BUFFER, buffer_methods, buffer_properties,
                        (const luaL_Reg[]){{"__len", buffer_size}, {NULL, NULL}});
    wsh_lua_add_methods(L, WSH_LUA_MODULE, owner_methods);
    wsh_lua_add_methods(L, WSH_LUA_WAVE, owner_methods);
    wsh_lua_add_methods(L, WSH_LUA_WAVE, wave_methods);
    wsh_lua_add_properties(L, WSH_LUA_WAVE, (const luaL_Reg[]){{"lds_size", lds_size}, {NULL, NULL}});
    wsh_lua_add_methods(L, WSH_LUA_TARGET,
                        (const luaL_Reg[]){{"descriptor", descriptor},
                                           {"scratch_descriptor", scratch_descriptor},
                                           {NULL, NULL}});
}
