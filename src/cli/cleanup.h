// Leaves no half-written file behind when the process ends, by exit or by a signal.
#ifndef WSH_CLI_CLEANUP_H
#define WSH_CLI_CLEANUP_H

#include <lua.h>

// Takes over the signals that end a process, except SIGINT and those that are ignored.
void wsh_clean_up_at_end(lua_State *L);

// Cleans up, and lets the signal end the process. For a signal handler.
void wsh_end_by_signal(int signal_number);

#endif
