// The printf buffer of OpenCL, and of HIP under -mprintf-kind=buffered. A kernel reserves room for a record
// with an atomic and then fills it in; nothing tells the host when it has.
#ifndef WSH_RUNTIME_PRINTF_BUFFERED_H
#define WSH_RUNTIME_PRINTF_BUFFERED_H

#include "loader/module.h"

#include <wavesh/dispatch.h>

wsh_buffer *wsh_printf_buffer_new(wsh_memory *memory, wsh_diag *diag);

// How many bytes of records have been reserved.
uint32_t wsh_printf_buffer_used(const wsh_buffer *buffer);

// As wsh_dispatch_output. The records within the first `settled` bytes are known to be complete.
wsh_status wsh_printf_buffer_read(const wsh_buffer *buffer, wsh_printf_formats formats, uint32_t settled,
                                  wsh_print_sink sink, wsh_diag *diag);

#endif
