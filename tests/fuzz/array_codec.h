// Fuzzes one of the array formats, which are written in Lua. Any input must give an array or a diagnostic,
// never a Lua error, and an array must survive being written and read again.
#ifndef WSH_FUZZ_ARRAY_CODEC_H
#define WSH_FUZZ_ARRAY_CODEC_H

#include "lua/binding.h"

#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

static const char array_codec_check[] =
    "local codec, content = wavesh[...], select(2, ...)\n"
    "local decoded, result = pcall(codec.decode, content)\n"
    "if not decoded then return assert(wavesh.diagnostic.is(result), result) end\n"
    "local written = codec.encode(result)\n"
    "assert(codec.encode(codec.decode(written)) == written, 'it changed on the way')\n";

static inline int fuzz_array_codec(const char *format, const uint8_t *data, size_t size) {
    static lua_State *L;
    if (!L) {
        L = luaL_newstate();
        luaL_openlibs(L);
        luaL_requiref(L, "wavesh", luaopen_wavesh, 1);
        if (luaL_loadstring(L, array_codec_check) != LUA_OK) abort();
    }
    lua_pushvalue(L, -1);
    lua_pushstring(L, format);
    lua_pushlstring(L, (const char *)data, size);
    if (lua_pcall(L, 2, 0, 0) == LUA_OK) return 0;
    fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
    abort();
}

#endif
