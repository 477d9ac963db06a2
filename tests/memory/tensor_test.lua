-- gfx1250's tensor moves, against an element-by-element reading of CDNA5 10.11.
local kernels = require "kernels"
local test = require "test"
local wavesh = require "wavesh"

local LOAD, STORE = "tensor_load_to_lds", "tensor_store_from_lds"
local ALL_GROUPS, TWO_GROUPS = " s[0:3], s[4:11], s[12:15], s[16:19]", " s[0:3], s[4:11]"
local SIZE, LDS = 8192, { space = "lds" }

-- Each field's first SGPR, lowest bit from there, and width.
local FIELDS = {
  count = { 0, 0, 2 }, is_restore = { 0, 2, 1 }, wide_rows = { 0, 30, 1 }, gathers = { 0, 31, 1 },
  lds = { 0, 32, 32 }, address = { 0, 64, 57 }, type = { 0, 126, 2 },
  mask = { 4, 0, 16 }, data_size = { 4, 16, 2 }, arrives = { 4, 18, 1 }, iterates = { 4, 19, 1 }, pads = { 4, 20, 1 },
  early_timeout = { 4, 21, 1 }, pad_interval = { 4, 22, 3 }, pad_amount = { 4, 25, 7 }, barrier = { 4, 32, 16 },
  dim0 = { 4, 48, 32 }, dim1 = { 4, 80, 32 }, tile0 = { 4, 112, 16 }, tile1 = { 4, 128, 16 }, tile2 = { 4, 144, 16 },
  stride0 = { 4, 160, 48 }, stride1 = { 4, 208, 48 },
  dim2 = { 12, 0, 32 }, dim3 = { 12, 32, 32 }, stride2 = { 12, 64, 48 }, tile3 = { 12, 112, 16 },
  lds_step = { 12, 32, 32 }, address_step = { 12, 64, 48 }, repeats = { 12, 112, 16 },
  stride3 = { 16, 0, 48 }, dim4 = { 16, 48, 32 }, tile4 = { 16, 80, 16 },
}

local function sgprs_of(fields)
  local words = { ("\0"):rep(20):byte(1, -1) }
  local function put(first, low, width, value)
    for bit = 0, width - 1 do
      local index = first + (low + bit) // 32 + 1
      words[index] = words[index] | (value >> bit & 1) << (low + bit) % 32
    end
  end
  for name, place in pairs(FIELDS) do
    put(place[1], place[2], place[3], fields[name] or ({ count = 1, type = 2 })[name] or 0)
  end
  local width = fields.wide_rows == 1 and 32 or 16
  for index, row in ipairs(fields.rows or {}) do put(12, (index - 1) * width, width, row) end
  return words
end

local function noise()
  local words = {}
  for index = 1, SIZE // 8 do words[index] = ("<i8"):pack(math.random(0)) end
  return table.concat(words)
end

math.randomseed(1250)
local IN_MEMORY, IN_LDS = noise(), noise()

local function describe(wave, fields)
  for index, word in ipairs(sgprs_of(fields)) do wave:set("s" .. index - 1, word) end
end

local function wave_with(fields)
  local wave = wavesh.target("gfx1250"):wave()
  local buffer = wave:buffer(IN_MEMORY, "t")
  wave:write(0, IN_LDS, LDS)
  fields.address = buffer.address + (fields.offset or 0)
  describe(wave, fields)
  return wave, buffer
end

-- Calls `visit` with each element's place in the buffer, or nil outside the tensor, and its place in LDS.
local function each_element(d, is_load, visit)
  local size = 1 << d.data_size
  for iteration = 0, d.repeats or 0 do
    local lds, stored = d.lds + size * iteration * (d.lds_step or 0), 0
    local function walk(axis, offset, is_inside)
      local count = d["tile" .. axis] or 0
      if count == 0 then return walk(axis - 1, offset, is_inside) end
      for index = 0, count - 1 do
        local at = axis == 1 and d.rows and d.rows[index + 1] or index
        local is_in = is_inside and at < d["dim" .. axis]
        if axis > 0 then
          walk(axis - 1, offset + at * d["stride" .. axis - 1], is_in)
        else
          visit(is_in and d.offset + size * (offset + at) or nil, lds, size)
          lds, stored = lds + size, stored + size
          if is_load and d.pads == 1 and stored == 8 << d.pad_interval then
            lds, stored = lds + 4 * (d.pad_amount + 1), 0
          end
        end
      end
    end
    walk(4, iteration * (d.address_step or 0), true)
  end
end

local function expected(d, is_load)
  local memory, lds = { IN_MEMORY:byte(1, -1) }, { IN_LDS:byte(1, -1) }
  each_element(d, is_load, function(place, lds_place, size)
    for byte = 1, size do
      if is_load then
        lds[lds_place + byte] = place and memory[place + byte] or 0
      elseif place then
        memory[place + byte] = lds[lds_place + byte]
      end
    end
  end)
  return string.char(table.unpack(memory)), string.char(table.unpack(lds))
end

local function random_tile(axes)
  local d = { data_size = math.random(0, 3), lds = math.random(0, 64), offset = math.random(0, 64) }
  d.pads, d.pad_interval, d.pad_amount = math.random(0, 1), math.random(0, 3), math.random(0, 1)
  for axis = 0, axes - 1 do
    d["tile" .. axis] = math.random(axes > 3 and 3 or 5)
    d["dim" .. axis] = math.random(8) == 1 and 1 << 31 or math.random(0, d["tile" .. axis] + 2)
    if axis > 0 then d["stride" .. axis - 1] = math.random(0, 40) end
  end
  return d
end

local FORMS = {
  ["iterated tiles"] = function()
    local d = random_tile(math.random(2, 3))
    d.iterates, d.repeats, d.lds_step, d.address_step = 1, math.random(0, 3), math.random(0, 60), math.random(0, 90)
    return d
  end,
  ["gathered and scattered rows"] = function()
    local d = random_tile(2)
    d.gathers, d.wide_rows, d.iterates, d.rows = 1, math.random(0, 1), math.random(0, 1), {}
    d.tile1, d.dim1 = math.random(16 >> d.wide_rows), 20
    for index = 1, 16 >> d.wide_rows do d.rows[index] = math.random(0, 22) end
    d.rows[5] = d.rows[5] + (d.wide_rows << 16)
    return d
  end,
}
for axes = 1, 5 do FORMS[("tiles of %d dimensions"):format(axes)] = function() return random_tile(axes) end end

for name, make in pairs(FORMS) do
  test("loads and stores of " .. name, function()
    math.randomseed(#name, name:byte(10))
    for trial = 1, 40 do
      local d, is_load = make(), trial % 2 == 0
      local wave, buffer = wave_with(d)
      wave:set("exec", trial % 3)
      wave:exec((is_load and LOAD or STORE) .. ALL_GROUPS)
      local memory, lds = expected(d, is_load)
      test.equal({ buffer:bytes() == memory, wave:read(0, SIZE, LDS) == lds }, { true, true }, "trial " .. trial)
    end
  end)
end

-- Two rows of four dwords, with changes.
local function plain(changes)
  local d = { data_size = 2, lds = 0, offset = 0, tile0 = 4, dim0 = 4, tile1 = 2, dim1 = 2, stride0 = 8 }
  for key, value in pairs(changes or {}) do d[key] = value end
  return d
end
local ROWS = IN_MEMORY:sub(1, 16) .. IN_MEMORY:sub(33, 48)

test("groups that are left out count as zeros", function()
  local wave = wave_with(plain { tile3 = 2, dim3 = 2, stride2 = 100 })
  wave:exec(LOAD .. TWO_GROUPS)
  test.equal(wave:read(0, 36, LDS), ROWS .. IN_LDS:sub(33, 36))
end)

test("strides have 48 bits", function()
  for name, changes in pairs {
    stride0 = { tile1 = 2, dim1 = 2 },
    stride1 = { tile2 = 2, dim2 = 2 },
    stride2 = { tile2 = 1, dim2 = 1, tile3 = 2, dim3 = 2 },
    stride3 = { tile2 = 1, dim2 = 1, tile3 = 1, dim3 = 1, tile4 = 2, dim4 = 2 },
    address_step = { iterates = 1, repeats = 1, lds_step = 4 },
  } do
    local d = plain { data_size = 0, tile1 = 1 }
    local wave, near = wave_with(d)
    changes[name] = wave:buffer("far!").address - near.address
    assert(changes[name] >= 1 << 32)
    for key, value in pairs(changes) do d[key] = value end
    describe(wave, d)
    wave:exec(LOAD .. ALL_GROUPS)
    test.equal(wave:read(0, 8, LDS), IN_MEMORY:sub(1, 4) .. "far!", name)
  end
end)

test("a gather ignores the third axis", function()
  local wave = wave_with(plain { gathers = 1, rows = { 0, 1 }, tile2 = 3, stride1 = 100 })
  wave:exec(LOAD .. ALL_GROUPS)
  test.equal(wave:read(0, 36, LDS), ROWS .. IN_LDS:sub(33, 36))
end)

test("a move arrives at its barrier once, and a null descriptor does nothing", function()
  local wave = wave_with(plain { arrives = 1, barrier = 64 })
  local function barrier() return { ("<I4I4"):unpack(wave:read(512, 8, LDS)) } end
  wave:write(512, ("<I4I4"):pack(1, 1), LDS)
  wave:exec(STORE .. TWO_GROUPS)
  test.equal(barrier(), { 0, 1, 9 })
  wave:exec(LOAD .. TWO_GROUPS)
  test.equal(barrier(), { 7 << 29 | 1, 1, 9 }) -- the phase has gone down, and the count starts again
  wave:set("s0", 0)
  wave:write(0, "kept", LDS)
  wave:exec(LOAD .. TWO_GROUPS)
  test.equal({ wave:read(0, 4, LDS), barrier()[1] }, { "kept", 7 << 29 | 1 })
end)

test("past the end of LDS, a load is dropped and a store sends zeros", function()
  local last = 320 * 1024 - 8
  local wave, buffer = wave_with(plain { lds = last })
  wave:exec(LOAD .. TWO_GROUPS)
  test.equal(wave:read(last, 8, LDS), ROWS:sub(1, 8))
  wave:exec(STORE .. TWO_GROUPS)
  test.equal(buffer:bytes():sub(1, 48), ROWS:sub(1, 8) .. ("\0"):rep(8) .. IN_MEMORY:sub(17, 32) .. ("\0"):rep(16))
end)

test("a move that cannot be made changes nothing", function()
  for message, d in pairs {
    ["16 bytes at 0x200002008, out of bounds"] = plain { offset = SIZE - 24 },
    ["restoring a context"] = plain { is_restore = 1 },
    ["more rows"] = plain { gathers = 1, wide_rows = 1, tile1 = 9 },
    ["more than 4 MiB"] = plain { tile0 = 65535, tile1 = 65535, tile2 = 65535, tile3 = 65535, tile4 = 65535 },
  } do
    for _, mnemonic in ipairs { LOAD, STORE } do
      local wave, buffer = wave_with(d)
      test.fails(message, wave.exec, wave, mnemonic .. ALL_GROUPS)
      test.equal({ buffer:bytes() == IN_MEMORY, wave:read(0, SIZE, LDS) == IN_LDS }, { true, true })
    end
  end
end)

test("each guess is said where it decides, and not elsewhere", function()
  local function note(changes)
    local wave = wave_with(plain(changes))
    local basis, why = wave:basis(wave.target:encode(LOAD .. ALL_GROUPS))
    return basis == "assumed" and why or basis
  end
  for _, case in ipairs {
    { "type is not 2", { type = 0 }, { type = 0, count = 0 } },
    { "just one of", { pads = 1, pad_interval = 1 }, { pads = 1, pad_interval = 1, pad_amount = 1 } },
    { "whole dwords", { pads = 1, data_size = 0, tile0 = 3 }, { pads = 1, data_size = 0 } },
    { "outside a cluster", { mask = 1 }, {} },
    { "rising order", { gathers = 1, rows = { 2, 0 } }, { gathers = 1, rows = { 0, 2 } } },
    { "each iteration's tile", { iterates = 1, repeats = 1, address_step = 16, dim1 = 3 },
      { iterates = 1, repeats = 1, address_step = 16, dim1 = 4 } },
    { "afresh", { iterates = 1, repeats = 1, pads = 1 }, { iterates = 1, pads = 1 } },
    { "29 bits", { arrives = 1 }, { barrier = 1 } },
  } do
    test.contains(note(case[2]), case[1])
    test.equal(note(case[3]), "manual", case[1])
  end
end)

local AT_THE_PROMPT = [[
target gfx1250
buffer t = u32[16]: 1 + i
s[0:3] = {1, 0, t & 0xffffffff, t >> 32 | 2 << 30}
s[4:11] = {2 << 16, 3 << 16, 2 << 16, 4 << 16, 2, 8, 0, 0}
tensor_store_from_lds s[0:3], s[4:11]
]]

test("explain reads the descriptor out, and undo takes a store back", function()
  local printed = test.wavesh({}, AT_THE_PROMPT .. "buffer t\nundo\nbuffer t").out:gsub("%s+", " ")
  test.contains(printed, "0: 0 0 0 4 5")
  test.contains(printed, "0: 1 2 3 4 5")
  printed = test.wavesh({}, AT_THE_PROMPT .. "explain").out:gsub("%s+", " ")
  test.contains(printed, "at a stride of 8 elements")
  test.contains(printed, "8 more lie outside the tensor")
end)

-- A kernel whose wave 0 moves the tile that `fields` describe, at the address in its first argument.
local function kernel(fields, before, mnemonic, after, wait)
  local code = { "s_load_b64 s[20:21], s[0:1], 0|s_wait_kmcnt 0|v_lshlrev_b32 v1, 2, v0|v_and_b32 v1, 28, v1", before }
  for index, word in ipairs(sgprs_of(fields)) do table.insert(code, ("s_mov_b32 s%d, %d"):format(index - 1, word)) end
  table.insert(code, "s_or_b64 s[2:3], s[2:3], s[20:21]|s_bfe_u32 s22, ttmp8, 0x50019|s_cbranch_scc1 moved|")
  table.insert(code, ("%s%s|%s|moved:|%s"):format(mnemonic, TWO_GROUPS, wait or "s_wait_tensorcnt 0", after))
  local module = kernels.assemble("gfx1250", table.concat(code, "|"), ".amdhsa_group_segment_fixed_size 64")
  return module, module:buffer(IN_MEMORY)
end

local MEET = "s_barrier_signal -1|s_barrier_wait -1|"
local USE = "ds_load_b32 v2, v1|s_wait_dscnt 0|global_store_b32 v1, v2, s[20:21] offset:256"

test("the checks see what a load writes, with its zeros but not its padding", function()
  local function kinds(changes, after)
    local module, buffer = kernel(plain(changes), "", LOAD, after)
    local result = module:launch("k", { group_size = 64, args = { buffer }, checks = true, statistics = true })
    return wavesh.list.pluck(result.findings, "kind")
  end
  test.equal(kinds({ dim0 = 3, dim1 = 1 }, MEET .. USE), {})
  test.equal(kinds({ pads = 1 }, MEET .. USE), { "unwritten" })
  test.equal(kinds({}, USE)[1], "race")
  test.equal(#kinds({ lds = 48 }, ""), 1)
end)

-- CDNA5 10.11.1: a wave's moves finish in order, and in no order with its other accesses.
test("only s_wait_tensorcnt covers a move", function()
  local AGAIN = "s_mov_b32 s1, 32|" .. LOAD .. TWO_GROUPS .. "|"
  local READ, WRITE = "ds_load_b32 v2, v0 offset:%d|", "ds_store_b32 v0, v0|"
  for _, case in ipairs {
    { LOAD, READ:format(0), "s_wait_tensorcnt 0" },
    { LOAD, "s_wait_asynccnt 0|s_wait_loadcnt_dscnt 0|" .. READ:format(0), "s_wait_tensorcnt 0" },
    { LOAD, "s_wait_tensorcnt 0|" .. READ:format(0) },
    { LOAD, READ:format(32) },
    { LOAD, AGAIN .. READ:format(0), "s_wait_tensorcnt 1" },
    { LOAD, AGAIN .. "s_wait_tensorcnt 1|" .. READ:format(0) },
    { LOAD, AGAIN .. "s_wait_tensorcnt 1|" .. READ:format(32), "s_wait_tensorcnt 0" },
    { LOAD, STORE .. TWO_GROUPS },
    { STORE, WRITE, "s_wait_tensorcnt 0" },
    { STORE, "s_wait_tensorcnt 0|" .. WRITE },
    { STORE, READ:format(0) },
  } do
    local wave = wave_with(plain())
    local monitor, code = wave:monitor { checks = true }, case[1] .. TWO_GROUPS .. "|" .. case[2]
    wave:set("v0", 0)
    wave:run(wave.target:assemble((code:gsub("|", "\n"))))
    test.equal(wavesh.list.pluck(monitor:findings(), "fix"), { case[3] and ("needs `%s`"):format(case[3]) }, code)
  end
end)

test("a barrier does not wait for a move", function()
  local module, buffer = kernel(plain(), "", LOAD, MEET .. USE, "")
  local found = module:launch("k", { group_size = 64, args = { buffer }, checks = true }).findings
  test.contains(table.concat(wavesh.list.pluck(found, "fix")), "needs `s_wait_tensorcnt 0` before the barrier")
end)

test("each group of a multicast gets the tile, and a store has no mask", function()
  local ADD = "ds_load_b32 v2, v1|s_wait_dscnt 0|global_atomic_add_u32 v1, v2, s[20:21] offset:256"
  for _, case in ipairs { { LOAD, 3, 0 }, { LOAD, 1, 1 }, { STORE, 1, 0 } } do
    local module, buffer = kernel(plain { mask = case[2], early_timeout = 1 }, "", case[1], ADD)
    buffer:write(("<I4"):pack(21) .. ("\0"):rep(256))
    local notes = module:launch("k", { cluster_size = 2, group_size = 1, args = { buffer } }).notes
    test.equal({ #notes, kernels.words(buffer)[65] }, { case[3], case[1] == LOAD and 42 or 0 })
  end
end)

test("in lockstep, a wave sees the tile just after another has loaded it", function()
  local module, buffer = kernel(plain(), "", LOAD, USE)
  module:launch("k", { group_size = 64, args = { buffer } })
  test.equal(buffer:bytes():sub(257, 288), ROWS)
end)

test("who names a tensor move, and going back undoes it", function()
  local module, buffer = kernel(plain { lds = 8, address = 4090 }, "ds_store_b32 v1, v1|s_wait_dscnt 0", STORE, "")
  local session = module:debug("k", { args = { buffer } })
  session:continue()
  test.equal(buffer:bytes():sub(4091, 4106), ("<I4I4I4I4"):pack(8, 12, 16, 20))
  test.equal(session:who { address = buffer.address + 4090 + 44, size = 4 }.text, STORE .. TWO_GROUPS)
  test.equal(session:who { address = buffer.address + 4090 + 16, size = 4 }, nil)
  session:go_to_time(0)
  test.equal(buffer:bytes() == IN_MEMORY, true)
  module, buffer = kernel(plain { dim1 = 1 }, "", LOAD, "")
  session = module:debug("k", { args = { buffer } })
  session:continue()
  test.equal(session:who { address = 28, size = 4, space = "lds" }.text, LOAD .. TWO_GROUPS)
end)
