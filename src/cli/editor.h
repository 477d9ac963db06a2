// The line editor, as the Lua module "shell.editor": see lua/meta/editor.lua.
#ifndef WSH_CLI_EDITOR_H
#define WSH_CLI_EDITOR_H

#include <lua.h>

int wsh_open_editor(lua_State *L);

#endif
