-- What people type out of habit, or paste: it works, or it is told what would.
local test = require "test"

for lines, shown in pairs {
  ["v1 = lane\nv1[3]"] = "0x00000003",
  ["v1 = lane\nv2 = v1[lane ~ 1]\nv2[4]"] = "0x00000005",
  ["v1 = 31 - lane\n= v1[v1[1]]"] = "\n1\n",
  ["v[2:3] = f64(lane)\nv4 = f16x2(0, lane)\n= as_f64(v[2:3][5]), as_f16(v4.h[6])"] = "5.0, 6.0",
  ["v1 = f32(1.5)\nv2 = f32(as_f32(v1) * 2)"] = "0x40400000",
  ["lua print [==[v[0:1] 0b11 ]] v0.h]==]"] = "v[0:1] 0b11 ]] v0.h",
  ["s_mov_b32 exec_lo, 0xff"] = "lanes 0-7",
  ["+  v_mov_b32 v0, 7"] = "0x00000007",
  ["`v_mov_b32 v0, 7`"] = "0x00000007",
  ["GFX11-NEXT:  v_mov_b32 v0, 7"] = "0x00000007",
  ["v0 = 7; print it later"] = "0x00000007",
  ["v0 = 7; x is seven"] = "0x00000007",
  ["v0 = 7 ; v1 = 8"] = "0x00000007",
  ["v[0:7] = f32x8(1)"] = "v0..v7 = 0x3f800000",
  ["s0 = f32(sqrt(4)) --json"] = '"text":"f32(2.0)"',
  ["v1 = random(1000)\nv2 = random(1000)\nexpect v1[0] ~= v1[1] and v1[0] ~= v2[0]\n= 'all differ'"] = "all differ",
  ["v9 = 1\n= wave:set('v9', 5)\nundo\nv9"] = "Undid: = wave:set",
  ["exec = 1\nexec = s0 == 0"] = "0xffffffff",
  ["v1 = f16x2(1, 2)\nv2 = bf16x2(as_f16x2(v1))\nv3 = f32(as_f16x2(v1)[2])"] = "0x40003f80",
  ["s_mov_b64 vcc, -1"] = "vcc_hi",
  ["exec = ~exec"] = "no lanes",
  ["v1 = -4\nv2 = -v1"] = "0x00000004",
  ["v1 = f32(-0)"] = "0x80000000",
  ["exec = -1\nv_not_b32 v0, v5"] = "v0 = 0xffffffff  i32(-1)",
  ["v9 = 1\nlua n = 2\nundo"] = "Undid: v9 = 1",
  ["sweep v1 = 1, 2 v2= 3 .. 4 of v_mul_f32 v0, v1, v2"] = "0x41000000  8.0",
  ["sweep v1=1,2 of v_add_f32 v0, v1, v1 where as_f32(v0) > 3 and v1 < 0x7f800000"] = "4.0",
  ["sweep mnemonic=^v_add_f.. clamp of v_add_f32 v0, v1, v2"] = "v2 clamp",
  ["help op_sel"] = "halves",
  ["help v_perm_b32"] = "VOP3",
  ["find integer multiply"] = "v_mul_lo_u32",
} do
  test(lines:gsub("\n", "; "), function()
    local run = test.wavesh({}, lines)
    test.equal({ run.status, run.err }, { 0, "" })
    test.contains(run.out, shown)
  end)
end

for line, advice in pairs {
  ["v1 = 1; v2 = 2"] = "would not run",
  ["v1 = 1; print v1"] = "would not run",
  ["expect v1 = 0; expect v1 = 1"] = "would not run",
  ["equiv v_mov_b32 v0, 1 vs v_mov_b32 v0, 1; v_not_b32 v0, v0"] = "then",
  ["v2 = v1[nothing]"] = "a lane of v1 is an integer",
  ["v2 = v1[lane ^ 1]"] = "~ is xor",
  ["= isa:has 'wmma'"] = "no processor has",
  ["= wavesh.value.text('f32', wave:get 'v1')"] = "unless you name one",
  ["sweep neg -o rows.json of v_add_f32 v0, v1, v2"] = "use .csv",
  ["= as_f32(1.5)"] = "an integer's bits",
  ["@ // 000000001000: 7E0002F2"] = "^",
  ["expect v0 ~= bogus"] = "'bogus' is not defined",
  ["lua lane = 3"] = "cannot be assigned",
  ["v1 = vcc[lane]"] = "has no elements",
  ["v1 = -0x80000001"] = "does not fit",
  ["p/x v1"] = "print v1 hex",
  ["x/8d out"] = "x out 8",
  ["set $v1 = 3"] = "write v1 = 3",
  ["info registers"] = "print shows",
  ["print/x v1"] = "'print/x' is no command",
  ["man v_add_f32"] = "help v_add_f32",
  ["what is a wave?"] = "help wave\n",
  ["$vgpr0 = V_MOV_B32_e32 0, implicit $exec"] = "info V_MOV_B32_e32 ",
  ["equiv v_mov_b32 v0, v1 vs v_mov_b32 v0, 0 if v1 == 0"] = "where v1 == 0",
  ["sweep v1=1 -o rows.xlsx of v_add_f32 v0, v1, v2"] = "use .csv",
  ["sweep v1=1.5 of v_mov_b32 v0, v1"] = "f32(1.5)",
  ["sweep v1=2 of v_rcp_f32 v0, v1 vs 1/v1"] = "rcp",
  ["sweep v1=2 of v_rcp_f32 v0, v1 where v0 > 0.5"] = "as_f32(",
  ["1+2"] = "= 1+2",
  ["gfx942"] = "target gfx942",
  ["wave 64"] = "target wave64",
  ["v1 = 2**3"] = "** as ^",
  ["v1 = 1.5f"] = "f32(1.5)",
  ["sweep v_add_f32 v0, v1, v2 v1=1,2"] = "of INSTRUCTION",
  ["lua wave:run 'v_mov_b32 v0, 1'"] = "isa:assemble",
} do
  test(line .. " is refused, with advice", function()
    local run = test.wavesh({}, line)
    test.equal({ run.status, run.out }, { 1, "" })
    test.contains(run.err, advice)
  end)
end

for lines, note in pairs {
  ["v1 = f16(0x3c00)"] = "bits need no type",
  ["v1 = f16x2(f16(1), 2)"] = "bits need no type",
  ["v_add_f32 v6, 100, v1"] = "write 100.0",
  ["v_mul_f32 v0, 1/2, v1"] = "0.5",
  ["s_cbranch_execnz .LBB0_2\nv_mov_b32 v0, 1\nexpect v0 = 0"] = "taken for the end",
  ["exec = lane > 3\nsweep neg of v_add_f32 v0, v1, v1"] = "lane 4's",
  ["v1 = f32(3)\nv_mov_b32_e64 v0, -v1"] = "were applied, and changed this result",
  ["sweep v1=-2..2 of v_add_f32 v0, v1, v1 where v0 > 1"] = "write as_f32(v0)",
  ["equiv v_max_i32 v0, v1, v1 vs v_mov_b32 v0, v1 where (v2 < 4 and v1 >= 0)"] = "write as_i32(v1)",
  ["sweep v1=1 v2=3 of v_cvt_pk_rtz_f16_f32 v0, v1, v2 vs identity(v2)"] = "only the lowest element is judged",
  ["v1 = lane ^ 1"] = "~ is xor",
  ["v1 = f32(1.5)\nv2 = f32(v1 * 2)"] = "as_f32(v1)",
  ["v_mov_b32 v0, 1; v_mov_b32 v1, 2"] = "would not run",
} do
  test(lines:gsub("\n", "; ") .. " runs, with a note", function()
    local run = test.wavesh({}, lines)
    test.equal(run.status, 0)
    test.contains(run.err, note)
  end)
end

test("a command line for another tool is told this one's", function()
  test.contains(test.wavesh { "v_add_f32 v0, v1, v2" }.err, "wavesh -c 'v_add_f32 v0, v1, v2'")
  test.contains(test.wavesh { "asm", "-mcpu=gfx942" }.err, "-t gfx942")
  test.contains(test.wavesh { "help", "run" }.out, "usage: wavesh run")
end)

test("Tab completes suffixes, Lua's fields and both sides of equiv", function()
  local shell, complete = require("shell.core").new(), require "shell.complete"
  for text, insertion in pairs {
    ["v_add_f32_dp"] = "p ",
    ["s_waitcnt vmc"] = "nt(",
    ["= wave:footp"] = "rint(",
    ["= wavesh.value.unp"] = "ack(",
    ["equiv v_nop vs v_bfre"] = "v_b32 ",
  } do
    test.equal(complete.press(shell, text), insertion, text)
  end
end)
