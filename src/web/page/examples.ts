// Worked examples. The first is what a visit without a link opens.
import neighbours from "../../../examples/neighbours.s";
import { bytesOf, DEFAULT_TARGET, type Work } from "./link.ts";

export interface Example {
  title: string;
  work(): Work;
}

function example(title: string, name: string, lines: string[], rest = (): Partial<Work> => ({})): Example {
  return { title, work: () => ({ target: { name }, lines, files: new Map(), ...rest() }) };
}

export const EXAMPLES: [Example, ...Example[]] = [
  example("Packed halves and op_sel", "gfx1100", [
    "v1 = f16x2(lane + 1, 0.5)",
    "v2 = f16x2(10, 100)",
    "v_pk_mul_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,1]",
  ]),
  example("DPP: reading other lanes", "gfx1100", [
    "v1 = f32(lane)",
    "v_add_f32_dpp v0, v1, v1 row_shr:3 bound_ctrl:1",
    "lane 5",
  ]),
  example("SDWA: picking bytes", "gfx942", [
    "v1 = u8x4(1, 2, 3, lane)",
    "v2 = u16x2(100, 200)",
    "v_add_u16_sdwa v0, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2 src1_sel:WORD_0",
  ]),
  example("Rounding to fp8", "gfx950", ["v1 = f32(lane / 10)", "v2 = f32(lane * 10)", "v_cvt_pk_fp8_f32 v0, v1, v2"]),
  example("A matrix instruction", "gfx942", [
    "v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], 0",
    "fill A row - col",
    "fill B (row == col or row == col + 1) and 2 or 0",
    "again",
  ]),
  example(
    "A kernel with a race",
    "gfx1100",
    ["debug neighbours.s out=u32[64] --group-size 64", "break 16", "continue"],
    () => ({
      files: new Map([["neighbours.s", bytesOf(neighbours)]]),
      program: "neighbours.s",
      launch: "out=u32[64] --group-size 64",
      view: "program",
    }),
  ),
  example("A fresh wave", DEFAULT_TARGET, []),
];

export const FIRST_PROGRAM = `; Halves each lane's number, four times over. Edit it, or drop a .s file or a code object here.
    v_mbcnt_lo_u32_b32 v0, -1, 0
    v_cvt_f32_u32 v1, v0
    s_mov_b32 s0, 4
loop:
    v_mul_f32 v1, 0.5, v1
    s_sub_u32 s0, s0, 1
    s_cmp_lg_u32 s0, 0
    s_cbranch_scc1 loop
    s_endpgm
`;
