// wavesh.system: the few things about terminals, files and time that Lua's own library does not give.
#include "lua/binding.h"
#include "lua/parts.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#define PARTS "wavesh.parts"

static FILE *check_file(lua_State *L, int index) {
    const luaL_Stream *stream = luaL_checkudata(L, index, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, index, "the file is closed");
    return stream->f;
}

static int is_terminal(lua_State *L) {
    lua_pushboolean(L, isatty(fileno(check_file(L, 1))));
    return 1;
}

static int terminal_size(lua_State *L) {
    struct winsize size;
    if (ioctl(fileno(check_file(L, 1)), TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return 0;
    lua_pushinteger(L, size.ws_col);
    lua_pushinteger(L, size.ws_row);
    return 2;
}

// One that the locale lacks, or cannot print, counts as one column.
static int character_width(lua_State *L) {
    int width = wcwidth((wchar_t)luaL_checkinteger(L, 1));
    lua_pushinteger(L, width < 0 ? 1 : width);
    return 1;
}

// As file:read "l", but stops after `limit` bytes, and takes a lone CR for a line's end too.
static int read_line(lua_State *L) {
    FILE *file = check_file(L, 1);
    lua_Integer limit = luaL_checkinteger(L, 2);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    int byte = 0;
    while ((lua_Integer)luaL_bufflen(&line) < limit && (byte = getc(file)) != EOF && byte != '\n' &&
           byte != '\r')
        luaL_addchar(&line, (char)byte);
    if (byte == '\r') {
        int next = getc(file);
        if (next != '\n') ungetc(next, file);
    }
    if (byte == EOF && luaL_bufflen(&line) == 0) return 0;
    luaL_pushresult(&line);
    return 1;
}

static int now(lua_State *L) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    lua_pushnumber(L, (lua_Number)time.tv_sec + (lua_Number)time.tv_nsec / 1e9);
    return 1;
}

static int kind(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    struct stat status;
    if ((lua_toboolean(L, 2) ? lstat : stat)(path, &status) != 0) return luaL_fileresult(L, false, path);
    const char *unusual = S_ISLNK(status.st_mode) ? "link" : "other";
    lua_pushstring(L, S_ISREG(status.st_mode) ? "file" : S_ISDIR(status.st_mode) ? "folder" : unusual);
    lua_pushinteger(L, status.st_size);
    lua_pushfstring(L, "%I:%I", (lua_Integer)status.st_dev, (lua_Integer)status.st_ino);
    return 3;
}

static int real_path(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) return luaL_fileresult(L, false, path);
    lua_pushstring(L, resolved);
    return 1;
}

static int list(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lua_newtable(L);
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0) return luaL_fileresult(L, false, path);
    for (int index = 0; index < count; index++) {
        const char *name = entries[index]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            lua_pushstring(L, name);
            wsh_lua_append(L, -2);
        }
        free(entries[index]);
    }
    free((void *)entries);
    return 1;
}

static int make_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    return luaL_fileresult(L, mkdir(path, 0700) == 0 || errno == EEXIST, path);
}

// A late error, such as a full disk, must show before the file takes another's place.
static int close_durably(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    bool written = fflush(stream->f) == 0 && !ferror(stream->f) && fsync(fileno(stream->f)) == 0;
    int cause = errno;
    bool closed = fclose(stream->f) == 0;
    if (!written) errno = cause;
    return luaL_fileresult(L, written && closed, NULL);
}

void wsh_lua_list_parts_in(lua_State *L, wsh_lua_parts *parts) {
    lua_pushlightuserdata(L, parts);
    lua_setfield(L, LUA_REGISTRYINDEX, PARTS);
}

// Takes the place of one that has been renamed or removed. A signal's handler never sees half of the path.
static void list_part(lua_State *L, const char *path) {
    lua_getfield(L, LUA_REGISTRYINDEX, PARTS);
    wsh_lua_parts *parts = lua_touserdata(L, -1);
    lua_pop(L, 1);
    for (size_t i = 0; parts && i < WSH_LUA_MAX_PARTS && strlen(path) < PATH_MAX; i++) {
        char *slot = parts->paths[i];
        if (access(slot, F_OK) == 0) continue;
        slot[0] = '\0';
        atomic_signal_fence(memory_order_seq_cst);
        memcpy(slot + 1, path + 1, strlen(path));
        atomic_signal_fence(memory_order_seq_cst);
        slot[0] = path[0];
        return;
    }
}

// Opens a new file in the folder of `path`, with the permissions of `path` if that exists.
static int create_beside(lua_State *L) {
    enum { ATTEMPTS = 100 };
    const char *path = luaL_checkstring(L, 1);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && access(path, W_OK) != 0) return luaL_fileresult(L, false, NULL);

    luaL_Stream *stream = lua_newuserdatauv(L, sizeof *stream, 0);
    *stream = (luaL_Stream){0};
    luaL_setmetatable(L, LUA_FILEHANDLE);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const char *name = lua_pushfstring(L, "%s.%d-%d.part", path, (int)getpid(), attempt);
        list_part(L, name);
        stream->f = fopen(name, "wbx");
        if (stream->f) {
            stream->closef = close_durably;
            if (exists) fchmod(fileno(stream->f), old.st_mode & 0777);
            return 2;
        }
        if (errno != EEXIST) break;
        lua_pop(L, 1);
    }
    return luaL_fileresult(L, false, NULL);
}

void wsh_lua_open_system(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"is_terminal", is_terminal},
        {"terminal_size", terminal_size},
        {"character_width", character_width},
        {"read_line", read_line},
        {"now", now},
        {"kind", kind},
        {"real_path", real_path},
        {"list", list},
        {"make_folder", make_folder},
        {"create_beside", create_beside},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "system");
}
