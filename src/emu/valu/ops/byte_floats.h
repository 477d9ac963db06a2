// Loops for the plain conversions between f32 and the signed 8-bit floats, which kernels use the most.
#ifndef WSH_EMU_VALU_OPS_BYTE_FLOATS_H
#define WSH_EMU_VALU_OPS_BYTE_FLOATS_H

#include "emu/valu/plan.h"

typedef enum wsh_byte_conversion { WSH_WIDEN_ONE, WSH_WIDEN_TWO, WSH_NARROW_TWO } wsh_byte_conversion;

// Sets the op's loop and its control value. The loop leaves NaNs, infinities and overflow to the lane
// function.
typedef void wsh_byte_loop_setter(wsh_valu_op *op, const wsh_fp_format *format,
                                  wsh_byte_conversion conversion);
WSH_DECLARE_PER_HOST(wsh_byte_loop_setter, wsh_set_byte_loop);

#endif
