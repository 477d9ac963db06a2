-- A line that fails changes nothing, undo takes back exactly one, and a saved script leads to the same state.
local core = require "shell.core"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local folder = process.folder()

local function succeeds(lines)
  local run = test.wavesh({}, table.concat(lines, "\n"))
  test.equal(run.status, 0, run.err)
  return run.out
end

local SNIPPET = process.write(folder / "snippet.s", [[
  s_add_u32 s4, s4, 1
  global_atomic_add_u32 v2, v0, v1, s[0:1] glc
  s_waitcnt 0
  ds_add_u32 v0, v2
  v_add_nc_u32 v1, v1, v2
  global_store_b32 v0, v1, s[0:1] offset:128
  s_mul_i32 s5, s4, 3
]])

-- Two waves in each of the groups add to out[i] and to LDS.
local KERNEL = process.write(folder / "kernel.s", [[
  .amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
  .text
  .globl add
  .p2align 8
  .type add,@function
add:
  s_load_b64 s[0:1], s[0:1], 0
  v_lshlrev_b32 v0, 2, v0
  v_mov_b32 v1, 3
  s_waitcnt 0
  ds_add_u32 v0, v1
  global_atomic_add_u32 v0, v1, s[0:1]
  s_barrier
  global_atomic_add_u32 v0, v0, s[0:1]
  s_endpgm
  .rodata
  .p2align 6
  .amdhsa_kernel add
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_kernarg_size 8
    .amdhsa_group_segment_fixed_size 512
    .amdhsa_next_free_vgpr 8
    .amdhsa_next_free_sgpr 8
    .amdhsa_wavefront_size32 1
  .end_amdhsa_kernel
]])

-- Reads the state through the module alone. A replay runs it too, in a process of its own.
local DESCRIBE = [[
return function(shell)
  local wave, parts = shell.wave, { shell.target.name }
  local function add(bytes) parts[#parts + 1] = require("wavesh").seed_for(bytes) end
  for index = 0, 5 do parts[#parts + 1] = table.concat(wave:get("v" .. index), ",") .. "/" .. wave:get("s" .. index) end
  parts[#parts + 1] = wave:get "exec" .. "/" .. wave:get "mode"
  add(wave:read(0, 256, { space = "lds" }))
  for _, name in ipairs { "x", "y", "out" } do
    local held = shell.buffers[name]
    parts[#parts + 1] = held and held.buffer.address .. held.type or "none"
    if held then add(wave:read(held.buffer.address, 256) .. held.buffer:bytes(#held.buffer - 4)) end
  end
  local place = shell.debugger and shell.debugger.session:place()
  if place then parts[#parts + 1] = ("time %d, wave %d.%d"):format(place.time, place.group, place.wave) end
  return table.concat(parts, " ")
end]]
local describe = load(DESCRIBE)()
local REPORT = process.write(folder / "report.lua", ([[
local describe = load(%q)()
print("STATE", describe(shell), shell.last and shell.last.inst.text, n)]]):format(DESCRIBE))

-- N stands for a small number.
local LINES = {
  "v0 = lane * 4", "v1 = lane + N", "v2 = random(0, 99)", "s4 = N", "v3 = n", "exec = lane < 20 + N", "v9 = nothing",
  "s[0:1] = x", "s[0:1] = x", "s[0:1] = y", "s[0:1] = N", "mode round32=zero", "mode round32=up denorm32=what",
  "buffer x = u32[64]: i + N", "buffer x = u32[2000]", "buffer y = i32[1100]: N", "buffer x[N] = 77",
  "buffer y[1099] = N", "buffer out[N] = 5", "buffer y = u32[64]: 1 // (i - 9)",
  "v_add_nc_u32 v1, N, v1", "global_load_b32 v3, v0, s[0:1]", "global_store_b32 v0, v1, s[0:1]", "ds_add_u32 v0, v1",
  "global_atomic_add_u32 v2, v0, v1, s[0:1] glc", "global_store_b32 v0, v1, s[0:1] offset:4000",
  "again", "again", "field offset=8", "field offset=2000", "field vdst=4", "flip 0",
  "undo", "undo", "undo", "undo 2", "expect --fails v1 = N", "expect --fails again", "lane N",
  "lua n = s4 + N", "lua n = N; wave:set('v2', n)", "lua n = N; wave:set('v2', n); error 'no'", "= wave:write(x, 'ab')",
  "program\nv_add_nc_u32 v4, 1, v4\nglobal_store_b32 v0, v4, s[0:1]\ns_add_u32 s5, s5, 1\nend",
  "debug " .. SNIPPET .. " s4=N", "debug " .. KERNEL .. " out=u32[64]:N -g 2 -s 64", "debug " .. KERNEL .. " x -s 64",
  "debug " .. SNIPPET .. " s4=N v1=nothing", "detach", "reset",
}
local MOVES = { "step", "step N", "step 3", "back", "back 2", "continue", "rc", "goto N", "wave 1", "break /atomic/",
  "watch s[0:1] + 4", "delete" }

local function play(seed)
  local random, shell, played, earlier = wavesh.random(seed), core.new(), {}, {}
  local function run(line)
    played[#played + 1] = line
    local before, steps = describe(shell), shell.steps
    local ran, result = pcall(shell.run, shell, line)
    local context = ("seed %d:\n%s"):format(seed, table.concat(played, "\n"))
    assert(ran or not tostring(result):find "wavesh:[%w_/]+%.lua", context .. "\n" .. tostring(result))
    if ran and line:find "^undo" then
      for _ = 2, #result.undone do table.remove(earlier) end
      test.equal(describe(shell), table.remove(earlier), context)
    elseif shell.steps ~= steps then
      earlier[#earlier + 1] = before
      assert(ran or line:find "^program" or shell.debugger, context)
    else
      test.equal(describe(shell), before, context)
    end
  end
  for _, line in ipairs { "buffer x = u32[64]: i", "v0 = lane * 4", "s[0:1] = x" } do run(line) end
  for _ = 1, 40 do
    local choices = shell.debugger and random(2) == 1 and MOVES or LINES
    run((choices[random(#choices)]:gsub("%f[%w]N%f[%W]", random(1, 9))))
  end
  -- These show what the state hides: the history and the breakpoints.
  for _, line in ipairs { "back 3", "continue", "goto 4", "again" } do run(line) end
  shell:run("save --force " .. folder / "work.wsh")
  local replay = test.wavesh { "-c", "source " .. folder / "work.wsh", REPORT }
  local wanted = ("%s\t%s\t%s"):format(describe(shell), shell.last and shell.last.inst.text, shell.globals.n)
  test.equal(replay.out:match "STATE\t([^\n]*)", wanted, ("seed %d:\n%s"):format(seed, table.concat(played, "\n")))
end

test("random lines fail cleanly, are undone exactly, and replay to the same state", function()
  for seed = 1, tonumber(os.getenv "WAVESH_SEEDS") or 25 do play(seed) end
end)

test("undo covers a buffer of any size, whoever wrote it", function()
  succeeds { "buffer x = u32[300000000]", "s[0:1] = x + 1000000000", "v1 = 5", "global_store_b32 v0, v1, s[0:1]",
    "buffer x[299999999] = 6", "lua local other = wave:clone(); other:exec 'global_store_b32 v0, v1, s[0:1] offset:4'",
    "expect wave:read(x + 1000000000, 8) == string.pack('<I4I4', 5, 5)", "undo 3",
    "expect wave:read(x + 1000000000, 8) .. wave:read(x + 1199999996, 4) == ('\\0'):rep(12)" }
end)

test("field runs an atomic once, and what was set since stays", function()
  local start = { "buffer x = u32[4]: 7", "s[0:1] = x", "exec = 1", "v1 = 1" }
  local function holds(...)
    return ("expect wave:read(x, 16) == string.pack('<I4I4I4I4', %d, %d, %d, %d)"):format(...)
  end
  local atomic = "global_atomic_add_u32 v0, v1, s[0:1]"
  succeeds(wavesh.list.join(start, { atomic, "field offset=4", holds(7, 8, 7, 7), "v1 = 2", "buffer x[3] = 0",
    "field offset=8", holds(7, 7, 9, 0), "buffer x[2] = 0x109", "field offset=0", holds(9, 7, 0x109, 0) }))
  local path = process.write(folder / "atomic.s", atomic .. "\ns_nop 0\n")
  succeeds(wavesh.list.join(start, { "debug " .. path, "step", "v5 = 5", "buffer x[3] = 0", "field offset=4",
    holds(7, 8, 7, 0), "expect v5 = 5", "undo", holds(8, 7, 7, 0) }))
  succeeds { "v1 = 1", "exec = 1", "ds_add_u32 v0, v1", "v2 = 2", "field offset0=4",
    "expect wave:read(0, 8, { space = 'lds' }) == string.pack('<I4I4', 0, 1)" }
end)

test("a field that faults leaves the old instruction and its result", function()
  succeeds { "buffer x = u32[1]: 3", "s[0:1] = x", "global_load_b32 v1, v0, s[0:1]", "expect --fails field offset=4",
    "expect v1 = 3", "expect inst.fields.offset == 0" }
end)

test("explain sees memory as the instruction did", function()
  local out = succeeds { "buffer x = u32[1]: 0x1234", "s[0:1] = x", "global_load_b32 v1, v0, s[0:1]", "buffer x[0] = 9",
    "explain" }
  test.contains(out:match "  0: 9\n.*", "1234")
end)

test("a store is shown by where it lands", function()
  local out = succeeds { "v[0:1] = 0x1000000000000 + 40000 + lane * 4", "v2 = 9", "flat_store_b32 v[0:1], v2" }
  test.contains(out, "changed in 10000-10031")
  out = succeeds { "buffer x = u8[9000]", "s[0:1] = x", "v0 = 8193", "v1 = 4", "global_store_b8 v0, v1, s[0:1]" }
  test.contains(out, "changed in 8193\n")
  assert(not succeeds { "ds_store_b32 v0, v1" }:find "lds = ")
end)

test("starting debug again frees the buffers that it replaces, and undo brings them back", function()
  local start = ("debug %s out=u32[1000000000] -s 64"):format(KERNEL)
  succeeds { start, "lua count = #wave:buffers()", start, start, start, "continue", "lua old = out", start,
    "expect #wave:buffers() == count", "expect --fails x old", "undo", "expect wave:read(out, 1) == '\\3'" }
end)

test("two shells in one Lua state share no name", function()
  local one, other = core.new(), core.new()
  one:run "buffer x = u32[4]"
  one:run "lua count = 1"
  other:run "buffer y = u32[4]"
  other:run "buffer x = u32[8]"
  test.equal(one:run "= descriptor(x)[3], y, count".values, { 16, wavesh.json.null, 1 })
  test.equal(other:run "= descriptor(x)[3], count".values, { 32, wavesh.json.null })
end)

test("a Lua file, and what it loads, sees the shell's names", function()
  process.write(folder / "beside.lua", "return shell.target.name .. factor .. x")
  local path = process.write(folder / "main.lua",
    'factor = 2; print(require "beside" == load "return ... .. x" "gfx11002")')
  test.contains(succeeds { "buffer x = u32[1]", "source " .. path }, "true")
end)
