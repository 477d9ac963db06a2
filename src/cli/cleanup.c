#include "cli/cleanup.h"

#include "base/bits.h"
#include "lua/parts.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static wsh_lua_parts parts;
static pid_t owner; // forked workers inherit the list

static void remove_parts(void) {
    if (getpid() != owner) return;
    for (size_t i = 0; i < WSH_COUNT(parts.paths); i++)
        if (parts.paths[i][0]) unlink(parts.paths[i]);
}

void wsh_end_by_signal(int signal_number) {
    remove_parts();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void wsh_clean_up_at_end(lua_State *L) {
    static const int signals[] = {SIGHUP,  SIGQUIT, SIGPIPE, SIGALRM, SIGTERM,
                                  SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT};
    owner = getpid();
    wsh_lua_list_parts_in(L, &parts);
    atexit(remove_parts);
    for (size_t i = 0; i < WSH_COUNT(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &(struct sigaction){.sa_handler = wsh_end_by_signal}, NULL);
    }
}
