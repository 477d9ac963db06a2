// gfx11's fault in forwarding results to a wave64 instruction when EXEC changed between the writes of two of
// its sources. LLVM and Mesa call it "VALUPartialForwardingHazard".
#ifndef WSH_CHECK_FORWARDING_H
#define WSH_CHECK_FORWARDING_H

#include "check/site.h"

// The most vector ALU instructions that may lie between the two writes, and between the second and the read.
enum { WSH_BETWEEN_WRITES = 2, WSH_BEFORE_READ = 4, WSH_MAX_TRAILS = 32 };

// The vector ALU's instructions on one path, from one that may be the first write.
typedef struct wsh_trail {
    const wsh_site *sites[WSH_BETWEEN_WRITES + WSH_BEFORE_READ + 2];
    uint8_t count;
    uint8_t before_exec; // how many came before the scalar ALU wrote EXEC; 0 if it has not
} wsh_trail;

typedef struct wsh_trails {
    unsigned count;
    wsh_trail all[WSH_MAX_TRAILS];
} wsh_trails;

void wsh_forwarding_check(wsh_checker *checker, wsh_trails *trails);
void wsh_forwarding_advance(wsh_trails *trails, const wsh_site *site);

// Sets `has_overflowed` if there is no room for a trail.
bool wsh_forwarding_join(wsh_trails *into, const wsh_trails *from, bool *has_overflowed);

#endif
