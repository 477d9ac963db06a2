-- How to write things at the prompt, with examples to try. A line that starts with a space is code.
---@type table<string, string>
return {
  values = [[
The right side of an assignment is a Lua expression. It is evaluated for each lane, whatever EXEC holds, and can use
lane and other registers. An integer is raw bits; a type turns numbers into bits, rounding to nearest even.

  v1 = 0x3f800000         v1 = f16x2(1, 2)       v1.h = bf16(-0.5)
  v2 = f32(lane / 2)      v2[5] = f32(nan)       v3 = v1 ~ 0x8000
  s[2:3] = f64(0.1)       v[4:7] = f32x4(1)      v8 = fp8x4(1, 2, 3, 4)
  exec = 0b1111           exec = lane % 2 == 0   scc = 1

The types are f64, f32, f16, bf16, fp8, bf8, fp6, bf6, fp4, e8m0, and i, u or b with a width. x2, x4 and so on pack
several, the first in the lowest bits. fp8 (or e4m3) and bf8 (or e5m2) are the target's own; help fp8 has the rest.

A register reads as raw bits, and v1[3] is its lane 3. as_ before a type turns bits back into numbers.

  v2 = f32(as_f32(v1) * 2)    v3 = v1[lane ~ 1]    = as_f16(0x3c00)]],
  op_sel = [[
op_sel picks 16-bit halves, with one bit for each source: 1 is the high half. In VOP3 one more bit picks the half of
the destination, and from gfx11 on you write v1.l and v1.h instead. A packed (v_pk_) instruction computes two results:
op_sel picks the halves for the low one, and op_sel_hi, all ones unless given, for the high one. neg_lo and neg_hi
negate likewise. Mixed-precision, 8-bit and scaled matrix instructions give the same bits other meanings.

  v_pk_add_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1]
  explain
  sweep op_sel op_sel_hi]],
  modifiers = [[
On a float source, |v1| clears the sign and then a minus flips it. On the result, omod (mul:2, mul:4 or div:2) scales,
and then clamp limits a float to the range from 0 to 1, or saturates an integer. Most targets ignore omod in IEEE mode
and while denormals are kept, as a fresh wave has it.

  mode ieee=off denorm32=flush
  v_add_f32 v0, -|v1|, v2 clamp mul:2
  explain]],
  dpp = [[
DPP (from gfx8 on) makes the first source come from another lane. quad_perm:[a,b,c,d] rearranges each four lanes;
row_shl, row_shr, row_ror and row_mirror work within rows of 16; dpp8:[...] (from gfx10 on) rearranges each eight.
row_mask and bank_mask choose the lanes that are written. A lane with no source is left alone, or with bound_ctrl
reads 0.

  v1 = lane
  v_mov_b32 v0, v1 row_shr:1 bound_ctrl:1
  explain]],
  sdwa = [[
SDWA (gfx8 to gfx10) lets a 32-bit instruction work on bytes and words. src0_sel and src1_sel are BYTE_0 to BYTE_3,
WORD_0, WORD_1 or DWORD, and sext(v1) extends the sign. dst_sel places the result, and dst_unused says what becomes
of the rest: UNUSED_PAD, UNUSED_SEXT or UNUSED_PRESERVE.

  target gfx942
  v_add_u32_sdwa v0, v1, v2 src0_sel:BYTE_1 src1_sel:WORD_1
  explain]],
  code = [[
Machine code can be pasted as it is found. A token of eight digits is a dword; a shorter or longer one is bytes in
memory order.

  cc0f4800 10020501
  0xcc0f4800, 0x10020501
  [0x00,0x48,0x0f,0xcc,0x01,0x05,0x02,0x10]
  00480fcc01050210

A whole line from llvm-objdump or llvm-mc -show-encoding works too.]],
  keys = [[
  Tab        complete a command, mnemonic, register, modifier or file
  Up, Down   earlier lines, which are kept between runs
  Ctrl-R     search them, with a regular expression
  Ctrl-C     drop the line, or stop a long command; the registers stay
  Ctrl-D     leave

The other keys are Emacs's. ~/.editrc can change them: see editrc(5).]],
}
