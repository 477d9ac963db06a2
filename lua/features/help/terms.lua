-- The words of AMD's manuals and of LLVM, explained. `names` starts with the usual spelling. In `text`, a line that
-- starts with a space is code to try on gfx1100.

---@class shell.Term
---@field names string[]
---@field group string
---@field text string

---@type shell.Term[]
local terms = {}

---@param name string
---@return fun(names: string): fun(text: string)
local function group(name)
  return function(names)
    return function(text)
      local list = {}
      for word in names:gmatch "%S+" do list[#list + 1] = word end
      terms[#terms + 1] = { names = list, group = name, text = text }
    end
  end
end

local term = group "Execution"

term "wave wavefront waves warp wave32 wave64" [[
A wave, or wavefront, is 32 or 64 lanes that run one instruction stream together; NVIDIA calls it a warp. Each lane has
its own value of every VGPR, and all lanes share the SGPRs. GCN and CDNA 1 to 4 have 64 lanes. RDNA has both sizes, and
gfx1250 has 32. The prompt runs instructions on one wave.

  v1 = lane
  print v1]]

term "work-item lane lanes thread" [[
A work-item, which HIP and CUDA call a thread, is one instance of a kernel. It runs in one lane of a wave. A vector
instruction does its work once for each lane that EXEC has on. In an assignment, lane is the lane's number; the lane
command chooses which lane results are shown for.

  v1 = lane * 4
  print v1[5] hex]]

term "work-group block" [[
A work-group, which HIP and CUDA call a block, is up to 1,024 work-items that run on one compute unit. Its waves share
LDS and can wait for each other at a barrier. Different work-groups run in any order.]]

term "kernel dispatch grid" [[
A kernel is a program that the host starts on the GPU. One start is a dispatch, or launch: it runs the kernel once for
each work-item of a grid, divided into work-groups. wavesh run launches a kernel, and debug steps through one.]]

term "cluster" [[
On gfx1250, a cluster is a set of work-groups that run at the same time. They can wait for each other at the cluster
barrier, and one load can fill the LDS of several of them.]]

term "barrier" [[
A barrier holds each wave of a work-group until all of them have reached it: s_barrier, or from gfx12 on
s_barrier_signal and then s_barrier_wait. It does not wait for memory, so a wave first waits for its own LDS stores.]]

term "divergence" [[
Lanes diverge when they take different sides of a branch. A wave has one program counter, so it runs both sides, one
after the other, with EXEC set to the lanes that belong to each. A value that is the same in all lanes is uniform, and
can live in an SGPR.]]

term "SALU" [[
The scalar ALU runs the s_ arithmetic instructions, once for the whole wave, on SGPRs. It ignores EXEC. Most of its
instructions also set SCC.

  s_add_u32 s0, -1, 1]]

term "VALU" [[
The vector ALU runs the v_ instructions, once in each lane that EXEC has on. Its results go to VGPRs, except that
comparisons and carries give a mask with one bit for each lane.

  v_add_f32 v0, 1.0, 2.0]]

term "CU WGP SIMD compute-unit" [[
A compute unit (CU) is the part of the GPU that runs a work-group. It has LDS, and two or four SIMDs, each of which
holds the registers of several waves and takes turns among them. RDNA pairs CUs into a work-group processor (WGP).]]

term "occupancy" [[
Occupancy is how many waves one SIMD can hold at once. More waves hide more of the time spent waiting for memory. A
kernel that uses many VGPRs or much LDS lowers it. wavesh check reports a kernel's occupancy, and what limits it.]]

term "waitcnt vmcnt lgkmcnt vscnt expcnt loadcnt storecnt dscnt kmcnt counter" [[
A load does not finish before the next instruction starts. A counter counts the memory instructions that are still in
flight, and s_waitcnt holds the wave until the counter is at most some number. vmcnt counts vector memory, lgkmcnt LDS
and scalar memory, and expcnt exports. gfx12 has a wait for each counter: s_wait_loadcnt, s_wait_dscnt, s_wait_kmcnt and
others. At the prompt a load finishes at once. wavesh check and wavesh run report a wait that is missing.]]

term "hazard hazards wait-state" [[
A hazard is a pair of instructions that give a wrong result if they are too close, because the hardware does not stall
for them. The code must put wait states between them: other instructions, or s_nop. wavesh check reports hazards.]]

term = group "Registers"

term "VGPR vgprs" [[
A vector general-purpose register, v0 to v255, holds 32 bits for each lane. v[2:3] is a 64-bit pair, with the low half
in v2. From gfx11 on, v1.l and v1.h are its 16-bit halves.

  v1 = f32(lane / 2)
  print v1]]

term "SGPR sgprs" [[
A scalar general-purpose register, from s0 to about s105, holds 32 bits for the whole wave. A pair, such as s[2:3],
starts at an even number. SGPRs hold addresses, loop counters and lane masks.

  s[2:3] = 0x123456789]]

term "AGPR agprs accvgpr" [[
An accumulation VGPR, a0 to a255, is a second file of vector registers on CDNA 1 to 4, for the operands of MFMA
instructions. v_accvgpr_read_b32 and v_accvgpr_write_b32 copy between the two files.]]

term "EXEC exec_lo exec_hi" [[
EXEC is the execution mask, with one bit for each lane. A vector instruction changes nothing in a lane whose bit is 0:
that lane is off, or inactive. Scalar instructions ignore EXEC. In wave32 the mask is exec_lo. v_cmpx instructions and
s_and_saveexec write it, which is how a wave runs one side of a branch.

  exec = 0b0101
  v_mov_b32 v0, 7]]

term "VCC vcc_lo vcc_hi" [[
VCC is the vector condition code, a scalar register with one bit for each lane. In their short encodings, comparisons
and carries write it and v_cndmask_b32 reads it; the VOP3 encoding can name any SGPR instead. In wave32 it is vcc_lo.

  v1 = lane
  v_cmp_gt_u32 vcc_lo, 4, v1]]

term "SCC" [[
SCC is the scalar condition code, one bit for the wave. Scalar comparisons set it to their result, additions to their
carry or overflow, and logic to whether the result is not zero. s_cselect and s_cbranch_scc0 and scc1 read it.

  s_cmp_lt_u32 1, 2]]

term "M0" [[
M0 is a scalar register that some instructions read without naming it: as the index of v_movrel, the LDS address of a
load into LDS, and the data of s_sendmsg. Before gfx9 it also limits the addresses of DS instructions.]]

term "null" [[
From gfx10 on, null is a scalar operand that reads as 0 and discards what is written to it.]]

term "TTMP" [[
The trap temporaries, ttmp0 to ttmp15, are SGPRs for the trap handler. On gfx12, ttmp9 and ttmp7 also give a kernel its
work-group's id.]]

term "hwreg" [[
Hardware registers hold a wave's settings and status, such as MODE. s_getreg_b32 and s_setreg_b32 read and write some of
their bits, written hwreg(NAME, FIRST_BIT, COUNT).

  s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 4)]]

term "true16 t16 fake16" [[
From gfx11 on, a 16-bit instruction can name either half of a VGPR, as v1.l or v1.h. LLVM calls that syntax true16, and
the older one, with whole registers and op_sel, fake16. wavesh takes both.

  v_add_f16 v0.h, 1.0, v1.l]]

term = group "Operands"

term "inline-constant inline constant" [[
An inline constant is a number that fits in a source field, and costs nothing: the integers from -16 to 64; 0.5, 1.0,
2.0, 4.0 and their negatives; and, from gfx8 on, 1/(2 pi). Any other number is a literal.

  v_add_f32 v0, 0.5, v1]]

term "literal" [[
A literal is a 32-bit constant in a dword after the instruction. An instruction has at most one. VOP3 can have one only
from gfx10 on, and gfx1250 also has 64-bit literals. info says which operands take a literal.

  v_add_f32 v0, 3.0, v1]]

term "constant-bus" [[
The constant bus carries SGPRs and literals to the vector ALU. One instruction can read one such value before gfx10, and
most can read two from gfx10 on. Inline constants do not count, and an SGPR that is read twice counts once.]]

term = group "Encodings"

term "encoding opcode format" [[
An encoding, or format, is a layout of an instruction's bits. Its first bits name the encoding, and the opcode, in the
op field, names the operation. Many operations have several encodings. info lists them, and diagram draws one.

  diagram VOP2]]

term "VOP1" [[
VOP1 is the 32-bit encoding of vector instructions with one source, such as moves and conversions.

  diagram VOP1]]

term "VOP2 e32" [[
VOP2 is the 32-bit encoding of vector instructions with two sources. Only the first source can be an SGPR or a constant,
and there are no modifiers. The suffix _e32 asks for a 32-bit encoding.

  diagram VOP2]]

term "VOPC" [[
VOPC is the 32-bit encoding of vector comparisons. The result goes to VCC, or for v_cmpx to EXEC.

  diagram VOPC]]

term "VOP3 e64 VOP3A VOP3B VOP3SD" [[
VOP3 is the 64-bit encoding of vector instructions. It has three sources, any of which can be an SGPR or a constant, and
the modifiers neg, abs, omod, clamp and op_sel. Most VOP1, VOP2 and VOPC instructions have a VOP3 form too, which the
suffix _e64 asks for. VOP3B, or VOP3SD, has a scalar destination for a carry in place of abs and op_sel.

  diagram VOP3]]

term "VOP3P packed VOP3P-MAI VOP3PX2" [[
VOP3P is the 64-bit encoding of packed (v_pk_) instructions, which work on both 16-bit halves of a register at once. Dot
products, mixed-precision FMAs and matrix instructions use it too. help op_sel explains its modifiers.

  diagram VOP3P]]

term "VOPD VOPD3 dual-issue" [[
VOPD, from gfx11 on, holds two simple vector instructions, X and Y, that run together in wave32. Their sources must be
in different VGPR banks, and one destination even and the other odd. gfx1250's VOPD3 is longer and has fewer limits.

  v_dual_mul_f32 v0, v1, v2 :: v_dual_add_f32 v3, v6, v7]]

term "SOP1 SOP2 SOPC SOPK SOPP" [[
These are the 32-bit encodings of scalar instructions. SOP1 has one source and SOP2 two. SOPC compares two, SOPK has a
16-bit constant, and SOPP controls the program: branches, waits and s_endpgm.

  diagram SOP2]]

term "SMEM SMRD" [[
Scalar memory instructions load into SGPRs, once for the wave, usually kernel arguments and constants. Their encoding is
SMEM, or SMRD before gfx8.

  diagram SMEM]]

term "FLAT global VFLAT VGLOBAL VSCRATCH VMEM" [[
Vector memory (VMEM) instructions load and store once for each lane. global_ instructions take an address in global
memory, and scratch_ ones an offset in scratch. flat_ ones take an address that may be global, LDS or scratch.

  diagram GLOBAL]]

term "MUBUF MTBUF VBUFFER descriptor" [[
Buffer instructions address global memory through a descriptor: four SGPRs with a base address, a size and a stride. A
load out of range gives 0, and such a store is dropped. MUBUF is their encoding, and MTBUF adds a data format. gfx12
joins the two as VBUFFER.

  diagram MUBUF]]

term "MIMG VIMAGE VSAMPLE EXP VINTERP VINTRP LDSDIR VDSDIR" [[
These are the encodings of graphics instructions: image access and sampling (MIMG, VIMAGE, VSAMPLE), export of colours
and positions (EXP), and interpolation of attributes (VINTRP, VINTERP, LDSDIR, VDSDIR). wavesh assembles, draws and
checks them. info says whether it runs one.]]

term = group "Memory"

term "LDS DS shared" [[
The local data share is fast memory that the waves of one work-group share; HIP calls it shared memory. ds_ instructions
read and write it, at a byte address in a VGPR. Their encoding is DS.

  v1 = lane * 4
  ds_store_b32 v1, v1]]

term "scratch private spill" [[
Scratch, or private memory, belongs to one work-item. It holds the stack, and the registers that a compiler spills. It
lies in global memory, so it is slow.]]

term "kernarg" [[
The kernarg segment is the block of memory that holds a kernel's arguments. A kernel starts with its address in a pair
of SGPRs, and loads from it with s_load.]]

term "code-object hsaco" [[
A code object, often named .hsaco or .co, is an ELF file with kernels for one processor and metadata that describes
their arguments. A bundle holds code objects for several processors. wavesh dis, check and run read both.]]

term "dword" [[
A dword is 32 bits, the size of a register. In AMD's manuals a word is 16 bits.]]

term = group "Numbers"

term "f32 f64 fp32 fp64 float double" [[
f32 and f64 are IEEE 754's single and double precision. f32 has a sign, 8 exponent bits and 23 fraction bits, and f64
has 11 and 52.

  v1 = f32(0.1)
  print v1[0] --parts]]

term "f16 fp16 half" [[
f16 is IEEE 754's half precision, with a sign, 5 exponent bits and 10 fraction bits. Its largest value is 65504. A VGPR
holds two.

  v1 = f16x2(1, 2)]]

term "bf16 bfloat16" [[
bf16 is the top half of an f32: a sign, 8 exponent bits and 7 fraction bits. It has the range of f32, and less precision
than f16.

  v1 = bf16x2(1, 2)]]

term "fp8 bf8 e4m3 e5m2 FNUZ OCP" [[
fp8, or e4m3, has a sign, 4 exponent bits and 3 fraction bits. bf8, or e5m2, has 5 and 2. Each comes in two kinds. The
OCP kind, on gfx950 and gfx12, reaches 448 and 57344. The FNUZ kind, on gfx942, has a bias that is larger by one, no
infinity and no negative zero; 0x80 is its only NaN, and it reaches 240 and 57344. These four names mean the target's
own kind. To choose, write fp8_ocp (e4m3fn), bf8_ocp, fp8_fnuz (e4m3fnuz) or bf8_fnuz (e5m2fnuz).

  v1 = fp8x4(1, 2, 3, 448)]]

term "fp6 bf6 fp4 e2m3 e3m2 e2m1" [[
fp6 (e2m3), bf6 (e3m2) and fp4 (e2m1) are the narrow floats of gfx950 and gfx1250, named here by their exponent and
fraction bits. They have no infinity and no NaN, and reach 7.5, 28 and 6. A block of them usually shares a scale.

  v1 = fp4x8(0.5, 1, 1.5, 2, 3, 4, 6, -6)]]

term "e8m0 MX scale" [[
In the microscaling (MX) formats, a block of 32 narrow floats shares one scale. The scale is an e8m0: 8 exponent bits
with no sign and no fraction, which stand for 2 to the power of the bits minus 127.]]

term "denormal subnormal denorm flush" [[
A denormal, or subnormal, is a float so small that its exponent field is 0. MODE says whether instructions keep
denormals or flush them to zero. A few, such as v_rcp_f32, always flush.

  mode denorm32=flush]]

term "rounding RNE RTZ" [[
A float result that the format cannot hold exactly is rounded. MODE chooses how: to the nearest value, with ties to even
(RNE), which is the default; up; down; or toward zero (RTZ). help mode shows how to set it.]]

term "ulp ulps" [[
An ulp, a unit in the last place, is the gap between a float and the next one. Errors are measured in ulps: a correctly
rounded result is within half an ulp.]]

term "NaN sNaN qNaN" [[
A NaN, not a number, is the result of an invalid operation such as 0 times infinity. The top bit of its fraction is 1 in
a quiet NaN and 0 in a signalling one, and the other bits are its payload. Arithmetic passes a source's NaN on.]]

term "FMA MAD" [[
A fused multiply-add (v_fma) computes a * b + c and rounds once. The older v_mad_f32 rounds the product and then the
sum, and flushes denormals. In v_fmac and v_mac, c is the destination.]]

term = group "Matrices"

term "MFMA SMFMAC" [[
Matrix fused multiply-add instructions, on CDNA 1 to 4, compute D = A x B + C, with each matrix spread over the
registers of all lanes. v_mfma_f32_16x16x16_f16 has f32 results, M, N and K of 16, and f16 factors. In SMFMAC, A is
sparse: two of every four elements are zero. The layout command shows where each element is.]]

term "WMMA SWMMAC" [[
Wave matrix multiply-accumulate instructions, from gfx11 on, compute D = A x B + C, with each matrix spread over the
registers of all lanes. In SWMMAC, A is sparse. The layout command shows where each element is.

  info v_wmma_f32_16x16x16_f16]]

term = group "Processors"

term "GCN RDNA CDNA gfx" [[
These are AMD's families of GPU architecture. GCN is gfx6 to gfx9. Two lines descend from it: CDNA, in the Instinct
accelerators (gfx908, gfx90a, gfx942, gfx950), and RDNA, in Radeon cards (gfx10 to gfx12). gfx1250 is CDNA 5, though its
instructions descend from gfx12. A name such as gfx1100 is LLVM's for one processor; the target command chooses it.]]

return terms
