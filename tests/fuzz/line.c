// Lines as the prompt reads and completes them. They are not run: a line can be Lua, which can do anything.
// Any line must be understood or give a diagnostic, never a Lua error.
#include "lua/binding.h"
#include "lua/embedded.h"

#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

static const char check[] =
    "local line, shell = require 'shell.line', require('shell.core').new()\n"
    "local function try(...)\n"
    "  local ran, first, second = pcall(...)\n"
    "  assert(ran or wavesh.diagnostic.is(first) and wavesh.diagnostic.render(first, 'error'), first)\n"
    "  return ran and second or {}\n"
    "end\n"
    "return function(text)\n"
    "  local args = try(line.parse, shell, text)\n"
    "  try(line.kind, shell, line.clean(text))\n"
    "  try(require('shell.complete').press, shell, text)\n"
    "  if args.code then try(shell.compile, shell, args.code) end\n"
    "  if args.text then try(require('shell.instruction').read_all, args.text, shell.target) end\n"
    "end\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static lua_State *L;
    if (!L) {
        L = luaL_newstate();
        luaL_openlibs(L);
        luaL_requiref(L, "wavesh", luaopen_wavesh, 1);
        wsh_lua_preload(L, wsh_shell_files);
        if (luaL_dostring(L, check) != LUA_OK) abort();
    }
    lua_pushvalue(L, -1);
    lua_pushlstring(L, (const char *)data, size);
    if (lua_pcall(L, 1, 0, 0) == LUA_OK) return 0;
    fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
    abort();
}
