// A file is written under another name, ending in .part, and renamed when it is whole. A host that wants none
// of those left when the process ends early lends the module a list, and removes what is in it.
#ifndef WSH_LUA_PARTS_H
#define WSH_LUA_PARTS_H

#include <limits.h>
#include <lua.h>

enum { WSH_LUA_MAX_PARTS = 8 }; // being written at once

// Each is empty, or names a file that this process has made or is about to make.
typedef struct wsh_lua_parts {
    char paths[WSH_LUA_MAX_PARTS][PATH_MAX];
} wsh_lua_parts;

void wsh_lua_list_parts_in(lua_State *L, wsh_lua_parts *parts);

#endif
