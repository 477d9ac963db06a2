-- The debugger's commands, through piped lines. docs/debugger.md shows what they print in full.
local process = require "process"
local test = require "test"

local KERNEL = ("debug %s/examples/neighbours.s out=u32[64] -s 64"):format(test.source)

-- The lines must succeed. Returns their output and their warnings.
local function typed(lines, target)
  local result = test.wavesh({ "-t", target or "gfx1100" }, table.concat(lines, "\n"))
  test.equal(result.status, 0, result.err)
  return result.out, result.err
end

test("typed lines are checked, assignments count as writes, and undo rewinds both", function()
  local LOAD = "ds_load_b32 v1, v0"
  test.equal(select(2, typed { "v0 = 0", LOAD, "undo", "v_mov_b32 v2, v1" }), "")
  test.contains(select(2, typed { "v0 = 0", "undo", LOAD }), "in v0 that nothing wrote")
  test.contains(select(2, typed { "v0 = 0", LOAD, "s_waitcnt 0", "undo", "v_mov_b32 v2, v1" }), "lgkmcnt(0)")
  test.equal(select(2, typed { "checks off", LOAD }), "")
end)

test("a snippet starts from the shell's registers, and detach returns to them", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "a.s", "v_add_nc_u32 v1, 1, v1\r\nds_load_b32 v2, v3\r\n")
  local _, warnings = typed { "v1 = lane", "v3 = 0", "debug " .. path, "continue", "expect v1[4] = 5", "detach",
    "expect v1[4] = 4" }
  test.equal(warnings, "")
end)

test("the shell's wave and last instruction follow each move", function()
  local out = typed { KERNEL, "wave 1", "step 3", "expect v2[1] = 4", "back", "expect inst.mnemonic == 'v_lshlrev_b32'",
    "explain 1" }
  test.contains(out, "132")
end)

test("undo takes back a move and an assignment in a session", function()
  local undone = typed { KERNEL, "until round", "v3 = 7", "continue", "undo", "expect v3[1] = 7", "undo",
    "expect v3[1] = 1", "undo", "expect s6 = 0", "continue", "x out 64" }
  local direct = typed { KERNEL, "continue", "x out 64" }
  test.equal(assert(undone:match "out%+0x0:.*"), direct:match "out%+0x0:.*")
end)

test("a condition on a vector register picks its lane", function()
  test.contains(typed { KERNEL, "break /^ds_store/ if v0 == 40", "continue", "expect v0[8] = 40" },
    "wave 1 of group 0, lane 8")
end)

test("watch, x, display and trace show values", function()
  local out = typed { KERNEL, "watch lds 0x84", "display s6 * 10", "trace /s_mov/", "continue", "x lds 0x80 2 u32" }
  for _, part in ipairs { "lds 0x84 changed from 0x00000000 to 0x00000021", "s6 * 10 = 20", "s6 = u32(2)", "32  33" } do
    test.contains(out, part)
  end
end)

test("backtrace names the calls, and a step says what is not exact", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "a.s",
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n"
    .. "main: s_nop 0\ns_call_b64 s[0:1], f\ns_endpgm\nf: v_sin_f32 v0, 1.0\ns_nop 0")
  local out, notes = typed { "debug " .. path, "step 3", "bt", "step" }
  test.contains(out, "#0  f+0x4 at a.s:6\n#1  main+0x4 at a.s:3\n")
  test.equal(select(2, notes:gsub("v_sin_f32 is approximate", "")), 1)
end)

test("a display follows the lane, and a typed instruction says that it changes the run", function()
  local out, notes = typed { KERNEL, "lane 7", "display v0", "v_mov_b32 v1, 0" }
  test.contains(out, "v0 = 0x00000007  u32(7)  lane 7")
  test.contains(notes, "changes the rest of its run")
end)

test("a stop is data with --json", function()
  local out = typed { KERNEL, "step 2 --json" }
  local stop = require("dkjson").decode(out:match "[^\n]+\n$")
  test.equal({ stop.reason, stop.steps, stop.place, stop.registers[1].name }, { "arrived", 2, "neighbours.s:7", "v1" })
end)

for _, case in ipairs {
  { { "step" }, "no program is being debugged" },
  { { KERNEL, "reset", "list" }, "no program is being debugged" },
  { { KERNEL, "break rond" }, "did you mean round?" },
  { { KERNEL, "break /(/" }, "bad pattern" },
  { { KERNEL, "break done if nothing > 1", "continue" }, "'nothing' is not defined" },
  { { KERNEL, "watch v3[32]" }, "no lane 32" },
  { { KERNEL, "wave 2" }, "no wave 2" },
  { { KERNEL, "wave --group 1" }, "no group 1" },
  { { KERNEL, "x out+256" }, "out of bounds" },
  { { KERNEL, "delete 1" }, "no breakpoint or watchpoint 1" },
  { { KERNEL:gsub("%[64%]", "[8]"), "continue" }, "global_store_b32" },
} do
  test(("%s fails with: %s"):format(case[1][#case[1]], case[2]), function()
    local result = test.wavesh({}, table.concat(case[1], "\n"))
    test.equal(result.status, 1)
    test.contains(result.err, case[2])
  end)
end

test("a stop shows how the lanes of many registers differ", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "a.s", "v_sub_nc_u32 v1, 100, v0\nv_mul_u32_u24 v2, v0, v0\nv_sqrt_f32 v3, v4\n")
  local out = typed { "v0 = lane", "v4 = f32(lane == 20 and -1 or lane * lane)", "debug " .. path, "continue" }
  for _, part in ipairs { "u32(100 - lane)  all 32 lanes", "= 0 1 4 9 16 25", "... 961  u32 in all 32 lanes",
    "... 31.0  f32 in all 32 lanes; nan in lane 20" } do
    test.contains(out, part)
  end
end)
