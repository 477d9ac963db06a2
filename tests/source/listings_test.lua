-- Assembly as other tools print it. Each sample is for gfx1030, and leaves 15 in s0 when s1 starts as 3.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local folder <close> = process.folder()

local SAMPLES = {}

SAMPLES["FileCheck's lines"] = [[
; GFX10-LABEL: sum:
; GFX10:       ; %bb.0: ; %entry
; GFX10-NEXT:    s_mov_b32 s0, 0
; GFX10-NEXT:  .LBB0_1: ; %loop
; GFX10-NEXT:    ; =>This Inner Loop Header: Depth=1
; GFX10-NEXT:    s_add_u32 s0, s0, 5
; GFX10-NEXT:    s_sub_u32 s1, s1, 1
; GFX10-NEXT:    s_cmp_lg_u32 s1, 0
; GFX10-NEXT:    s_cbranch_scc1 .LBB0_1
; GFX10-NEXT:  ; %bb.2: ; %exit
; GFX10-NEXT:    s_setpc_b64 s[30:31]
]]

SAMPLES["FileCheck's other directives"] = [[
// my-prefix-LABEL: {{^}}sum:
// my-prefix: s_mov_b32 s0, 0{{$}}
// my-prefix-NOT: s_mov_b32 {{.*}}
// my-prefix-COUNT-3: s_add_u32 s0, s0, 4
// my-prefix-DAG: s_add_u32 s0,
// my-prefix-SAME: s0, s1
// my-prefix-EMPTY:
]]

SAMPLES["Compiler Explorer's output"] = [[
# Compilation provided by Compiler Explorer
int ns::sum<int>(int, float*):          ; @int ns::sum<int>(int, float*)
        s_mov_b32 s0, 0
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
        s_add_u32 s0, s0, 5
        s_sub_u32 s1, s1, 1
        s_cmp_lg_u32 s1, 0
        s_cbranch_scc1 .LBB0_1
        s_setpc_b64 s[30:31]
other(int):                             ; @other(int)
        .set .Lother(int).num_vgpr, 0
        .set other(int) (.num_agpr), 0
        .set other(int) [clone .uses_vcc], or(other(int) (.num_agpr), 1)
        s_getpc_b64 s[4:5]
        s_add_u32 s4, s4, int ns::sum<int>(int, float*)@rel32@lo+4
        s_mov_b32 s0, 99
]]

SAMPLES["RADV's dump"] = [[
shader: MESA_SHADER_COMPUTE
workgroup_size: 32, 1, 1
impl main {
    block b0:  // preds:
    break
}
After RA:
BB0
/* logical preds: / linear preds: / kind: uniform, top-level, */
	s1: %3:s[0] = s_mov_b32 0
	s_endpgm

Compute Shader
disasm:
BB0:
	s_mov_b32 s0, 0                                             ; be800380
BB1:
	s_add_u32 s0, s0, 1                                         ; 80008100
	(then repeated 4 times)
	s_sub_u32 s1, s1, 1                                         ; 80818101
	s_cmp_lg_u32 s1, 0                                          ; bf078001
	s_cbranch_scc1 BB1                                          ; bf85fff8
BB2:
	s_endpgm                                                    ; bf810000

Compute Shader:
*** SHADER STATS ***
SGPRs: 108
Code size: 40
********************
]]

SAMPLES["radeonsi's dump"] = [[
SHADER KEY
  part.ps.epilog.last_cbuf = 0

Pixel Shader:
Shader main disassembly:
main:
BB0_0:
	s_mov_b32 s0, 0          ; BE800380
Shader epilog disassembly:
main:
BB0_0:
	s_add_u32 s0, s0, 5      ; 80008500
	s_sub_u32 s1, s1, 1      ; 80818101
	s_cmp_lg_u32 s1, 0       ; BF078001
	s_cbranch_scc1 BB0_0     ; BF85FFFC
	s_endpgm                 ; BF810000

*** SHADER CONFIG ***
SPI_PS_INPUT_ADDR = 0xf077
*** SHADER STATS ***
SGPRS: 8
Scratch: 0 bytes per wave
********************
]]

SAMPLES["RGA's dump"] = [[
; -------- Disassembly --------------------
shader main
  asic(GFX10_3)
  type(CS)
  sgpr_count(6)
  wave_size(32)
                                                            // s_ps_state in s0

  s_version     { version: UC_VERSION_GFX10, w32: 1 }   // 000000000000: B0804004
  s_mov_b32     s0, lit(0x00000000)                     // 000000000004: BE8003FF 00000000
label_000C:
  s_add_u32     s0, s0, 5                               // 00000000000C: 80008500
  s_sub_u32     s1, s1, 1                               // 000000000010: 80818101
  s_cmp_lg_u32  s1, 0                                   // 000000000014: BF078001
  s_cbranch_scc1  label_000C                            // 000000000018: BF85FFFC
  s_endpgm                                              // 00000000001C: BF810000
  s_code_end                                            // 000000000020: BF9F0000
end
]]

-- The literal takes a word that the text does not show, so the branch's own offset would be wrong.
SAMPLES["rocgdb's dump"] = [[
(gdb) disassemble /s
Dump of assembler code for function sum<int>(int*):
sum.hip:
3	  int total = 0;
   0x00007ffff7e01000 <+0>:	s_mov_b32 s0, 0

4	  do total += 5; while (--count);
=> 0x00007ffff7e01004 <+4>:	s_add_u32 s0, s0, 5
   0x00007ffff7e0100c <+12>:	s_sub_u32 s1, s1, 1
   0x00007ffff7e01010 <+16>:	s_cmp_lg_u32 s1, 0
   0x00007ffff7e01014 <+20>:	s_cbranch_scc1 65531  # 0x7ffff7e01004 <sum<int>(int*)+4>
   0x00007ffff7e01018 <+24>:	s_setpc_b64 s[30:31]
End of assembler dump.
]]

SAMPLES["llvm-objdump's listing"] = [[

sum.o:	file format elf64-amdgpu

Disassembly of section .text:

0000000000001000 <sum>:
	s_mov_b32 s0, 0          // 000000001000: BE800380
	s_add_u32 s0, s0, 5      // 000000001004: 8000FF00 00000005
	s_sub_u32 s1, s1, 1      // 00000000100C: 80818101
	s_cmp_lg_u32 s1, 0       // 000000001010: BF078001
	s_cbranch_scc1 65531     // 000000001014: BF85FFFB <sum+0x4>
	s_setpc_b64 s[30:31]     // 000000001018: BE80201E
]]

local function succeeds(arguments, input)
  local run = test.wavesh(arguments, input)
  test.equal(run.status, 0, run.err)
  return run.out, run.err
end

local function check_sum(line) succeeds { "-t", "gfx1030", "-c", "s1 = 3", "-c", line, "-c", "expect s0 = 15" } end

for _, name in ipairs(wavesh.list.sorted_keys(SAMPLES)) do
  local sample = SAMPLES[name]
  test(name .. ": every command takes it as a file", function()
    local path = process.write(folder / "sample.s", sample)
    check_sum("source " .. path)
    check_sum(("debug %s\ncontinue"):format(path))
    test.contains(succeeds { "run", "-t", "gfx1030", path, "s1=3" }, "s0 = 0x0000000f")
    succeeds { "asm", "-t", "gfx1030", path, "-o", folder / "sample.bin" }
    local function check_code(source) check_sum("source " .. process.write(folder / "again.s", source)) end
    check_code((succeeds { "dis", "-t", "gfx1030", "--raw", folder / "sample.bin" }))
    check_code((succeeds { "dis", "-t", "gfx1030", path }))
  end)

  test(name .. ": it runs from a pipe, and again after save", function()
    local saved = folder / "work.wsh"
    succeeds({ "-t", "gfx1030" }, ("s1 = 3\n%sexpect s0 = 15\nsave --force %s"):format(sample, saved))
    succeeds { "-c", "source " .. saved, "-c", "expect s0 = 15" }
  end)
end

test("what llc prints runs, calls included, and so does a test that is made from it", function()
  test.needs "llc-22"
  local ir = [[
define i32 @outer(i32 %x) {
  %y = call i32 @inner(i32 %x)
  %z = add i32 %y, 1
  ret i32 %z
}
define internal i32 @inner(i32 %x) noinline {
  %y = mul i32 %x, 7
  ret i32 %y
}
]]
  for _, target in ipairs { "gfx942", "gfx1100", "gfx1250" } do
    local source = process.output({ "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=" .. target }, ir)
    source = "s_branch outer\n" .. source -- llc puts the callee first
    local checks = source:gsub("[^\n]+", "; CHECK-NEXT: %0"):gsub("\n[^\n]*%.amdgpu_metadata.*", "\n")
    for _, text in ipairs { source, "; RUN: llc < %s | FileCheck %s\n" .. ir .. checks } do
      local path = process.write(folder / "outer.s", text)
      succeeds { "-t", target, "-c", "v0 = 6", "-c", "source " .. path, "-c", "expect v0 = 43" }
      test.contains(succeeds { "run", "-t", target, "--no-checks", path, "v0=6" }, "v0 = 0x0000002b")
    end
  end
end)

test("a function ends at any of its returns, and leaves no return address behind", function()
  local early = "program\ns_add_u32 s0, s0, 1\ns_setpc_b64 %s\ns_mov_b32 s0, 99\nend\n"
  succeeds({}, early:format "s[30:31]":rep(2) .. early:format "s[4:5]" .. "expect s0 = 3\nexpect s[30:31] = 0")
  succeeds({}, "s[30:31] = 8\n" .. early:format "s[30:31]" .. "expect s0 = 99")
  succeeds({}, "s30 = 77\nprogram\ns_mov_b32 s0, s30\ns_call_b64 s[30:31], f\ns_endpgm\nf: s_setpc_b64 s[30:31]\nend\n"
    .. "expect s0 = 77")
  succeeds({}, "program\ns_mov_b64 s[4:5], s[30:31]\ns_setpc_b64 s[4:5]\nend")
end)

test("a function that Lua launches ends at its return too", function()
  local module = wavesh.load_string("s_nop 0\ns_setpc_b64 s[30:31]\ns_nop 0", { target = "gfx900" })
  test.equal(module:launch(nil, { steps = 9 }).steps, 2)
end)

test("so does one that wave:run is given", function()
  local isa = wavesh.target "gfx1200"
  local wave = isa:wave()
  wave:run(isa:assemble "s_add_u32 s0, s0, 1\ns_setpc_b64 s[30:31]\ns_mov_b32 s0, 99", { steps = 9 })
  test.equal({ wave:get "s0", wave:get "s[30:31]" }, { 1, 0 })
end)

test("a function has a stack, also where it reaches that through a descriptor", function()
  local source = "buffer_store_dword v0, off, s[0:3], s32 offset:4\n"
    .. "buffer_load_dword v1, off, s[0:3], s32 offset:4\ns_waitcnt vmcnt(0)\ns_setpc_b64 s[30:31]\n"
  local path = process.write(folder / "stack.s", source)
  for _, target in ipairs { "gfx600", "gfx803", "gfx90a", "gfx1030" } do
    succeeds({ "-t", target }, ("v0 = lane + 7\nsource %s\nexpect v1 = lane + 7\nexpect s[2:3] = 0"):format(path))
    local out, err = succeeds { "run", "-t", target, path, "v0=7" }
    test.contains(out, "v1 = 0x00000007")
    test.equal(err, "")
  end
  succeeds({ "-t", "gfx900" }, "program\ns_add_u32 s4, s2, s32\ns_setpc_b64 s[30:31]\nend\nexpect s4 = 0")
  succeeds({ "-t", "gfx900" },
    ("buffer x = u32[2]\ns[0:3] = descriptor(x)\nv0 = 7\nsource %s\nexpect wave:read(x + 4, 1) == '\\7'"):format(path))
end)

test("a program at the prompt reaches its constant data, which leaves no buffer behind", function()
  local path = process.write(folder / "table.s", [[
    s_getpc_b64 s[4:5]
    s_add_u32 s4, s4, primes@rel32@lo+4
    s_addc_u32 s5, s5, primes@rel32@hi+12
    s_load_dword s0, s[4:5], 8
    s_waitcnt lgkmcnt(0)
    s_setpc_b64 s[30:31]
    .rodata
    primes: .long 2, 3, 5, 7
  ]])
  succeeds({ "-t", "gfx942" },
    ("source %s\nexpect s0 = 5\nexpect #wave:buffers() == 0\nundo\nexpect s0 = 0"):format(path))
end)

test("a shader part ends where the driver's code would follow", function()
  local part = "s_add_u32 s0, s0, 15\n; return to shader part epilog\n"
  local path = process.write(folder / "parts.s", part .. "s_mov_b32 s0, 99\ns_code_end\n")
  check_sum("source " .. path)
  test.contains(succeeds { "run", "-t", "gfx1030", path }, "s0 = 0x0000000f")
  succeeds({}, part:rep(2):gsub("[^\n]+", "; GFX11-NEXT: %0") .. "expect s0 = 15")
end)

test("a listing with relocations is disassembled, but not run", function()
  local path = process.write(folder / "relocated.s", "\ts_add_u32 s4, s4, lit(0x0) // 00000000000C: 8004FF04 00000000\n"
    .. "\t\t0000000000000010:  R_AMDGPU_REL32_LO\ttable+0x4\n")
  test.contains(succeeds { "dis", "-t", "gfx90a", path }, "00000000000C: 8004FF04 00000000")
  test.contains(test.wavesh { "run", "-t", "gfx90a", path }.err, ":2: error: this listing lacks an address")
end)

test("run says which of several functions it starts with", function()
  local function named(name) return (".type NAME,@function\nNAME:\ns_setpc_b64 s[30:31]\n"):gsub("NAME", name) .. "" end
  local path = process.write(folder / "two.s", named "helper" .. named "entry")
  test.contains(select(2, succeeds { "run", "-t", "gfx1100", path }), "starts with the first, helper")
end)

test("every kind of branch keeps its target when a listing's lines are removed", function()
  local path = process.write(folder / "fork.s", "Dump of assembler code for function f:\n"
    .. "0x0 <+0>: s_subvector_loop_begin s0, 2\n0x8 <+8>: s_nop 0\n0xc <+12>: s_endpgm\n")
  test.contains(succeeds { "asm", "-t", "gfx1030", path }, "[0x01,0x00,0x80,0xbd]")
end)

test("listings show the labels of branches", function()
  local loop = "top:\ns_cbranch_scc1 top\n"
  test.contains(succeeds({}, loop), "top: s_cbranch_scc1 top")
  test.contains(succeeds({ "dis", "-t", "gfx1030" }, SAMPLES["RADV's dump"]), "s_cbranch_scc1 BB1 ")
end)

for text, cause in pairs {
  ["; GCN-LABEL: f:\n; GCN: v_mov_b32 v0, {{[sv]1}}"] = ":2:22: error: {{[sv]1}} is a FileCheck regular expression",
  ["; GCN-LABEL: f:\n; GCN: v_mov_b32 [[R:v[0-9]+]], 0"] = "[[R:v[0-9]+]] is a FileCheck variable",
  ["; SI-NEXT: s_nop 0\n; VI-NEXT: s_nop 1"] = ":2: error: these lines mix the FileCheck prefixes SI and VI",
  ["BB0:\ns_nop 0 ; bf800000\n(then repeated 9 times)\ns_nop v0"] = "bad.s:4:",
  ["shader main\nwave_size(64)\ns_endpgm // 0000: BF810000\nend"] = "for wave64",
  ["v_cmp_eq_u32 vcc, v0, v1 ; 7d840300\ns_nop v0"] = "bad.s:2:",
  ["\n\n<f>:\ns_nop v0"] = "bad.s:4:7",
  ["- s_nop 0\n+ s_nop 1"] = "this is a diff",
  ["Dump of assembler code for function f:\n0x8 <+8>: s_nop 0\n0x0 <+0>: s_nop 1"] = "out of order",
} do
  test("refused: " .. cause, function()
    local run = test.wavesh { "-t", "gfx1030", process.write(folder / "bad.s", text) }
    test.equal(run.status, 1)
    test.contains(run.err, cause)
  end)
end

test("a dump's own wave size is taken, where none is given", function()
  local dump = "shader main\nwave_size(64)\nv_cmp_eq_u32 vcc, v0, v0 // 0000: 7D840100\nend"
  local path = process.write(folder / "wide.isa", dump)
  test.contains(succeeds { "run", "-t", "gfx1030", path, "v0=0" }, "0xffffffffffffffff")
end)

test("an edited line is taken by its text, with a warning", function()
  local _, err = succeeds({ "-t", "gfx1030" }, "BB0:\ns_mov_b32 s0, 7 ; be800380\nexpect s0 = 7")
  test.contains(err, "the text was taken")
end)

test("FileCheck's lines stay comments in a script, and beside other assembly", function()
  succeeds { process.write(folder / "notes.wsh", "; GFX11-NEXT: s_mov_b32 s0, 1\nexpect s0 = 0") }
  local path = process.write(folder / "mc.s", "// GFX11: s_mov_b32 s0, 1\ns_add_u32 s0, s0, 2")
  succeeds { "-c", "source " .. path, "-c", "expect s0 = 2" }
end)

test("of several functions the first runs, with a warning", function()
  local text = "; CHECK-LABEL: f:\n; CHECK: s_endpgm\n; CHECK-LABEL: g:\n; CHECK: s_mov_b32 s0, 1\nexpect s0 = 0"
  test.contains(select(2, succeeds({}, text)), ":3: warning: another function starts here")
end)

test("a macro's label is no demangled name", function()
  succeeds({}, ".macro once n\nat\\n\\()_end:\ns_add_u32 s0, s0, 1\n.endm\nonce 1\nonce 2\nend\nexpect s0 = 2")
end)

test("a dump of memory runs", function()
  local path = process.write(folder / "memory.s", "0x100:\t0xbe8000ff\n0x104:\t0x12345678\n")
  test.contains(succeeds { "run", "-t", "gfx1100", path }, "s0 = 0x12345678")
end)

-- Large and damaged listings

local function read(text)
  return wavesh.listing.read(text, { target = wavesh.target "gfx1030", pasted = true, wave_from_source = true }).source
end

test("thousands of instances of a template each get a name, which their callers use", function()
  local lines = {}
  for index = 1, 5000 do
    lines[index] = ("void f<%d>(int):\ns_add_u32 s4, s4, void f<%d>(int)@rel32@lo+4"):format(index, (index + 1) // 2)
  end
  local source = read(table.concat(lines, "\n"))
  test.contains(source, "\nf:\ns_add_u32 s4, s4, f@rel32@lo+4\nf.2:\n")
  test.contains(source, "\nf.5000:\ns_add_u32 s4, s4, f.2500@rel32@lo+4")
end)

test("a demangled name may be in quotes, or the start of another", function()
  test.equal(read 'a::f(int):\na::f(int) const:\n.size "a::f(int) const", .La::f(int)-ba::f(int)',
    "#line 1\nf:\nf.2:\n.size f.2, .Lf-ba::f(int)")
end)

test("very long lines are passed on as they are", function()
  for _, text in ipairs {
    "+" .. (" "):rep(200000) .. "x", ("a Shader "):rep(30000) .. "!", "s_branch " .. ("s_a "):rep(50000) .. ",",
    "s_branch BB" .. ("1"):rep(200000) .. "x",
  } do
    assert(read(text) == "#line 1\n" .. text, text:sub(1, 20))
  end
  test.fails("at most 4096 bytes", read, "; A-DAG: s_nop\n" .. ("; A-SAME: 0\n"):rep(3000))
end)

test("a number that no integer holds is refused", function()
  local dump = ("shader main\nwave_size(%s)\ns_nop 0"):format(("9"):rep(30))
  test.fails("this shader is for wave", wavesh.listing.read, dump, { target = wavesh.target "gfx1030" })
end)
