// The program: a Lua state with the module and the shell's files in it. lua/shell/main.lua does the rest.
#include "cli/cleanup.h"
#include "cli/editor.h"
#include "cli/heap.h"
#include "lua/binding.h"
#include "lua/embedded.h"

#include <errno.h>
#include <locale.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static lua_State *interpreter;
static volatile sig_atomic_t *interrupt_flag;

// Lua is not reentrant, so this only arms a hook. Code that neither the hook nor the flag reaches, such as a
// loop in a coroutine, ends with the process when the key is pressed again and again.
static void on_interrupt(int signal_number) {
    enum { UNANSWERED_PRESSES = 3 };
    if (*interrupt_flag >= UNANSWERED_PRESSES) wsh_end_by_signal(signal_number);
    *interrupt_flag += 1;
    // NOLINTNEXTLINE(bugprone-signal-handler): Lua's ldebug.c provides for this call in a handler.
    lua_sethook(interpreter, wsh_lua_interrupt_hook, LUA_MASKCOUNT, 1);
}

// Runs at every exit, os.exit's too: output that was lost must not pass for success.
static void check_output(void) {
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout)) return;
    fprintf(stderr, "wavesh: error: cannot write the output%s%s\n", errno ? ": " : "",
            errno ? strerror(errno) : "");
    _exit(EXIT_FAILURE);
}

static int run(lua_State *L) {
    int count = (int)lua_tointeger(L, 1);
    char **words = (char **)lua_touserdata(L, 2);
    // The collector runs whenever the heap has doubled. This block, which is never touched, spares a short
    // run a handful of collections: a sixth of its time.
    enum { BALLAST_BYTES = 4 << 20 };
    lua_newuserdatauv(L, BALLAST_BYTES, 0);
    luaL_openlibs(L);
    luaL_requiref(L, "wavesh", luaopen_wavesh, false);
    wsh_lua_preload_shell(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, wsh_open_editor);
    lua_setfield(L, -2, "shell.editor");

    wsh_clean_up_at_end(L);
    interpreter = L;
    interrupt_flag = wsh_lua_interrupt_flag(L);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);

    lua_getglobal(L, "require");
    lua_pushliteral(L, "shell.main");
    lua_call(L, 1, 1);
    lua_createtable(L, count, 1);
    for (int index = 0; index < count; index++) {
        lua_pushstring(L, words[index]);
        lua_rawseti(L, -2, index);
    }
    lua_call(L, 1, 1);
    return 1;
}

int main(int count, char **words) {
    setlocale(LC_CTYPE, "");
    signal(SIGXFSZ, SIG_IGN); // a file past its size limit is then an error like a full disk
    atexit(check_output);

    lua_State *L = luaL_newstate();
    if (!L) {
        fputs("wavesh: error: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    wsh_use_quick_heap(L);
    lua_pushcfunction(L, run);
    lua_pushinteger(L, count);
    lua_pushlightuserdata(L, (void *)words);
    int status = EXIT_FAILURE;
    if (lua_pcall(L, 2, 1, 0) == LUA_OK)
        status = (int)lua_tointeger(L, -1);
    else
        fprintf(stderr, "wavesh: error: %s\n", luaL_tolstring(L, -1, NULL));
    // NOLINTNEXTLINE(bugprone-signal-handler): it is written as a handler, in another file.
    signal(SIGINT, wsh_end_by_signal);
    lua_close(L);
    return status;
}
