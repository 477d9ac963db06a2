-- The orders in which a group's waves take turns.
local kernels = require "kernels"
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

local WAVES, SLOTS, LONGEST_SKIP = 4, 2, 16
local LDS = ".amdhsa_group_segment_fixed_size 64\n"

-- s3 is the wave's number, v1 is 0, v2 is a value to store that no other wave has, and v4 sums up what was loaded.
local START = "s_load_b64 s[0:1], s[0:1], 0|v_readfirstlane_b32 s3, v0|s_lshr_b32 s3, s3, 5|v_mov_b32 v1, 0"
  .. "|v_lshlrev_b32 v2, 12, s3|v_mov_b32 v3, 0|v_mov_b32 v4, 0|s_waitcnt 0|"

-- Each step is one instruction, with what it does to a model of the wave and of memory.
local function add_plain_steps(steps, count)
  local function add(text, act) steps[#steps + 1] = { text = text, act = act } end
  for _ = 1, count do
    local choice, slot, is_global = math.random(5), 4 * math.random(0, SLOTS - 1), math.random(2) == 1
    local place = (is_global and "global" or "lds") .. slot
    if choice == 1 then
      add((is_global and "global_store_b32 v1, v2, s[0:1]" or "ds_store_b32 v1, v2") .. " offset:" .. slot,
        function(wave, memory) memory[place] = wave.value end)
    elseif choice == 2 then
      add((is_global and "global_load_b32 v3, v1, s[0:1]" or "ds_load_b32 v3, v1") .. " offset:" .. slot,
        function(wave, memory) wave.loaded = memory[place] or 0 end)
      add("v_mad_u32_u24 v4, v4, 31, v3", function(wave) wave.sum = (wave.sum & 0xffffff) * 31 + wave.loaded end)
    else
      add("v_add_nc_u32 v2, 1, v2", function(wave) wave.value = wave.value + 1 end)
    end
  end
end

local function random_program()
  local steps = {}
  for block = 1, 12 do
    local bit = math.random(0, 1)
    local branch = { text = "s_cbranch_scc1 past" .. block, bit = bit }
    table.insert(steps, { text = "s_bitcmp1_b32 s3, " .. bit })
    table.insert(steps, branch)
    add_plain_steps(steps, math.random(30))
    table.insert(steps, { text = ("past%d: s_nop 0"):format(block) })
    branch.target = #steps
    if math.random(5) == 1 then table.insert(steps, { text = "s_barrier", is_barrier = true }) end
    add_plain_steps(steps, math.random(0, 6))
  end
  return steps
end

-- The documented model, taken literally: in each tick every wave runs one instruction. The last wave to reach a
-- barrier passes it, and the others pass in the same tick.
local function sums_in_lockstep(steps)
  local waves, memory, sums = {}, {}, {}
  for index = 1, WAVES do waves[index] = { at = 1, busy = 0, value = index - 1 << 12, loaded = 0, sum = 0 } end
  repeat
    local ended, arrived = 0, 0
    for index, wave in ipairs(waves) do
      local step = steps[wave.at]
      if wave.busy > 0 then
        wave.busy = wave.busy - 1
      elseif not step then
        ended = ended + 1
      elseif step.is_barrier then
        arrived = arrived + 1
      elseif step.bit and index - 1 >> step.bit & 1 == 1 then
        wave.busy, wave.at = math.min(step.target - wave.at - 1, LONGEST_SKIP), step.target
      else
        if step.act then step.act(wave, memory) end
        wave.at = wave.at + 1
      end
      sums[index] = wave.sum
    end
    for _, wave in ipairs(arrived == WAVES and waves or {}) do wave.at = wave.at + 1 end
  until ended == WAVES
  return sums
end

local function assemble(steps)
  local texts = {}
  for index, step in ipairs(steps) do texts[index] = step.text end
  return kernels.assemble("gfx1100", START .. table.concat(texts, "|"), LDS)
end

local function dispatch_of(module, options)
  options.group_size, options.args = 32 * WAVES, { module:buffer(4 * SLOTS) }
  return module:dispatch("k", options)
end

local function sums_of(dispatch)
  local sums = {}
  for index = 1, WAVES do sums[index] = dispatch:wave(index - 1):get("v4", 0) end
  return sums
end

test("racing waves get what they would if each ran one instruction in turn", function()
  math.randomseed(1)
  for attempt = 1, 60 do
    local steps = random_program()
    local dispatch = dispatch_of(assemble(steps), {})
    dispatch:run()
    test.equal(sums_of(dispatch), sums_in_lockstep(steps), "program " .. attempt)
  end
end)

for _, order in ipairs { "lockstep", "serial", "random" } do
  test(order .. ": checks, stops and going back do not change the order", function()
    math.randomseed(2)
    local module = assemble(random_program())
    local plain = dispatch_of(module, { order = order })
    plain:run()
    local session, states = dispatch_of(module, { order = order }):debug { checks = true }, {}
    local function state()
      local pcs = {}
      for index = 1, WAVES do pcs[index] = session:place(index - 1).pc end
      return { pcs, sums_of(session.dispatch) }
    end
    for time = 1, plain.steps do
      session:go_to_time(time)
      states[time] = state()
    end
    test.equal(sums_of(session.dispatch), sums_of(plain))
    for _ = 1, 40 do
      local time = math.random(plain.steps)
      session:go_to_time(time)
      test.equal(state(), states[time], "at time " .. time)
    end
  end)
end

-- Every wave reads a word that every wave then overwrites. Each group has 4 bytes of `out` for each work-item.
local OVERWRITE = START .. "v_mov_b32 v2, 7|ds_store_b32 v1, v2|s_waitcnt 0|s_barrier|v_mov_b32 v2, 9"
  .. "|ds_load_b32 v3, v1|ds_store_b32 v1, v2|v_lshl_add_u32 v0, s2, 7, v0|v_lshlrev_b32 v0, 2, v0|s_waitcnt 0"
  .. "|global_store_b32 v0, v3, s[0:1]"

local function overwrite(groups, options)
  local module = kernels.assemble("gfx1100", OVERWRITE, LDS)
  local out = module:buffer(groups * 128 * 4)
  options.groups, options.group_size, options.args = groups, 128, { out }
  local result, by_wave = module:launch("k", options), {}
  for index, word in ipairs(kernels.words(out)) do by_wave[(index + 31) // 32] = word end
  return table.concat(by_wave), result
end

test("lockstep hides a race that the other orders expose, and each reports it", function()
  for order, wanted in pairs { lockstep = "7777", serial = "9997" } do
    local words, result = overwrite(1, { order = order, checks = true })
    test.equal({ words, result.findings[1].kind }, { wanted, "race" }, order)
  end
  test.equal(overwrite(1, { seed = 1 }):find "9" ~= nil, true)
end)

test("the random order depends on the seed and the group, not on the threads", function()
  local words = overwrite(64, { seed = 5, threads = 1 })
  test.equal((overwrite(64, { order = "random", seed = 5, threads = 4 })), words)
  test.equal(overwrite(64, { seed = 6 }) ~= words, true)
  test.equal(words ~= words:sub(1, 4):rep(64), true)
  test.fails("the orders are lockstep, serial and random, not 'any'", overwrite, 1, { order = "any" })
  test.fails("the order 'serial' takes no seed", overwrite, 1, { order = "serial", seed = 1 })
end)

test("a loop without barriers keeps step, through calls and idle waves", function()
  local module = wavesh.load_string(kernels.compile("gfx942", [[
__attribute__((noinline)) uint sum(volatile local uint *x, uint i, uint j) { return x[i] + x[j]; }
kernel void k(global uint *out) {
    volatile local uint x[256];
    uint item = __builtin_amdgcn_workitem_id_x();
    x[item] = item;
    for (uint span = 128; span; span /= 2)
        if (item < span) x[item] = sum(x, item, item + span);
    if (item == 0) *out = x[0];
}]]))
  local out = module:buffer(4)
  module:launch("k", { group_size = 256, args = { out } })
  test.equal(kernels.words(out), { 255 * 256 // 2 })
end)

test("run and debug take the order", function()
  local folder <close> = process.folder()
  local path = process.write(folder / "k.s", kernels.source("gfx1100", OVERWRITE, LDS))
  local function first_word(...)
    local command = { os.getenv "WAVESH", "run", "-t", "gfx1100", path, "u32[128]", "-s", "128", "--no-checks", ... }
    return process.output(command):match "0: +(%d+)"
  end
  test.equal({ first_word(), first_word("--order", "serial") }, { "7", "9" })
  local lines = ("debug %s out=u32[128] -s 128 --order serial\ncontinue\nbuffer out\n"):format(path)
  test.equal(process.output({ os.getenv "WAVESH", "-t", "gfx1100" }, lines):match "\n +0: +(%d+)", "9")
end)
