-- Hooks and statistics.
local test = require "test"
local wavesh = require "wavesh"

local isa = wavesh.target "gfx1100"
local LOOP = isa:assemble [[
    s_mov_b32 s0, 2
  again:
    v_add_nc_u32 v1, 1, v1
    s_sub_u32 s0, s0, 1
    s_cbranch_scc0 again
    s_endpgm
]]

test("a hook hears each instruction before it runs", function()
  local wave, seen = isa:wave(), {}
  wave:monitor {
    hook = function(hooked, inst)
      if inst.mnemonic == "v_add_nc_u32" then seen[#seen + 1] = { hooked.pc, hooked:get("v1", 0) } end
    end,
  }
  collectgarbage()
  wave:run(LOOP)
  test.equal(seen, { { 4, 0 }, { 4, 1 }, { 4, 2 } })
end)

test("a hook stops the run by returning false", function()
  local wave = isa:wave()
  wave:monitor { hook = function(hooked) return hooked:get("v1", 0) < 2 end }
  test.fails("interrupted", wave.run, wave, LOOP)
  test.equal({ wave.pc, wave:get("v1", 0) }, { 8, 2 })
end)

test("a hook's error is the run's", function()
  local wave = isa:wave()
  wave:monitor { hook = function() error "my own" end }
  test.fails("my own", wave.run, wave, LOOP)
  test.fails("is a function", wave.monitor, wave, { hook = 5 })
end)

test("a hook may run instructions and detach itself, in a coroutine too", function()
  local wave, calls, monitor = isa:wave(), 0, nil
  monitor = wave:monitor {
    hook = function(hooked)
      calls = calls + 1
      hooked:exec "s_add_u32 s5, s5, 1"
      if calls == 2 then monitor:detach() end
    end,
  }
  coroutine.wrap(function() wave:run(LOOP) end)()
  test.equal({ calls, wave:get "s5", wave:get("v1", 0) }, { 2, 2, 3 })
end)

test("a monitor outlives its wave", function()
  local monitor
  do
    local wave <close> = isa:wave()
    monitor = wave:monitor { statistics = true }
    wave:run(LOOP)
  end
  monitor:detach()
  test.equal(monitor:statistics().instructions, 11)
end)

test("statistics count classes and lanes", function()
  local wave = isa:wave()
  local monitor = wave:monitor { statistics = true }
  wave:set("exec", 0xff)
  wave:run(LOOP)
  local statistics, counts = monitor:statistics(), {}
  for name, class in pairs(statistics.classes) do
    counts[name] = class.instructions > 0 and class.instructions or nil
  end
  test.equal(counts, { salu = 4, valu = 3, branch = 3, control = 1 })
  test.equal({ statistics.active_lanes, statistics.lanes }, { 24, 96 })
  test.equal({ statistics.by_instruction[2].address, statistics.by_instruction[2].instructions }, { 4, 3 })
end)

for _, case in ipairs {
  -- target, instruction, bytes from lane to lane, passes, conflicts
  { "gfx1100", "ds_load_b32 v2, v0", 4, 1, 0 },
  { "gfx1100", "ds_load_b32 v2, v0", 0, 1, 0 },
  { "gfx1100", "ds_load_b32 v2, v0", 8, 2, 1 },
  { "gfx1100", "ds_load_b32 v2, v0", 128, 32, 31 },
  { "gfx1100", "ds_load_b32 v2, v0", 132, 1, 0 },
  { "gfx1100", "ds_load_u8 v2, v0", 1, 1, 0 },
  { "gfx1100", "ds_add_u32 v0, v2", 0, 32, 31 },
  { "gfx1100", "ds_load_b64 v[2:3], v0", 8, 2, 0 },
  { "gfx1100", "ds_load_b128 v[4:7], v0", 16, 4, 0 },
  { "gfx1100", "ds_load_b128 v[4:7], v0", 32, 8, 4 },
  { "gfx942", "ds_write_b32 v0, v2", 4, 2, 0 },
  { "gfx942", "ds_read_b32 v2, v0", 128, 64, 62 },
  { "gfx950", "ds_read_b32 v2, v0", 128, 32, 30 },
} do
  local target, text, stride, passes, conflicts = table.unpack(case)
  test(("bank conflicts of %s on %s with a stride of %d"):format(text, target, stride), function()
    local wave = wavesh.target(target):wave()
    local monitor = wave:monitor { statistics = true }
    for lane = 0, wave.lanes - 1 do wave:set("v0", stride * lane, lane) end
    wave:exec(text)
    test.equal({ monitor:statistics().lds_passes, monitor:statistics().lds_conflicts }, { passes, conflicts })
  end)
end
