// A page can start no process. This is linked in place of explore/proof/race.c, and keeps sockets out too.
#include "explore/proof/race.h"

wsh_race_result wsh_run_race(wsh_race *race) {
    (void)race;
    return WSH_RACE_IN_BROWSER;
}
