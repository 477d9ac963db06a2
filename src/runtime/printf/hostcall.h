// The host's side of hostcalls, through which HIP's printf and assert send their text. A wave fills a packet,
// pushes it on a stack, interrupts the host with s_sendmsg, and spins until the packet is answered.
//
// All that the host remembers lies in the same buffer, in a part that kernels can only read. So the
// debugger's history, which keeps global memory, takes the output back with everything else.
#ifndef WSH_RUNTIME_PRINTF_HOSTCALL_H
#define WSH_RUNTIME_PRINTF_HOSTCALL_H

#include "emu/observer.h"
#include "loader/module.h"

#include <wavesh/dispatch.h>

typedef struct wsh_hostcalls {
    wsh_interrupt_handler handler;
    wsh_buffer *buffer;
    unsigned packet_count;
} wsh_hostcalls;

// Whether any of its code can interrupt the host. Without optimisation, every kernel asks for the buffer.
bool wsh_module_calls_host(const wsh_module *module);

// `wave_count` is how many waves run side by side.
wsh_status wsh_hostcalls_prepare(wsh_hostcalls *calls, wsh_memory *memory, unsigned wave_count,
                                 wsh_diag *diag);

// What the kernel's hidden argument holds.
uint64_t wsh_hostcalls_address(const wsh_hostcalls *calls);

// As wsh_dispatch_output.
wsh_status wsh_hostcalls_read(const wsh_hostcalls *calls, wsh_print_sink sink, wsh_diag *diag);

// Gives a fault the first text that was sent to standard error as its note, since an assert sends that and
// traps.
void wsh_hostcalls_explain(const wsh_hostcalls *calls, wsh_diag *fault);

#endif
