-- Swizzles, permutes and transposed loads.
local memory = require "memory"
local case = memory.case

local function numbered(lane) return 100 + lane end
local function from(source) return function(lane) return 100 + source(lane) end end

-- The lists are the examples in RDNA4's entry for DS_SWIZZLE_B32, which count from 1.
local function listed(list)
  local sources = {}
  for number in list:gmatch "%x+" do sources[#sources + 1] = tonumber(number, 16) - 1 end
  return from(function(lane) return lane & 32 | sources[lane % 32 + 1] end)
end
local function swizzle(targets, pattern, wanted)
  case(targets, "ds_swizzle_b32 v1, v4 offset:" .. pattern, { v4 = numbered }, { v1 = wanted })
end
swizzle("gfx600 gfx1100", "swizzle(QUAD_PERM,3,0,1,1)",
  from(function(lane) return lane & ~3 | ({ 3, 0, 1, 1 })[lane % 4 + 1] end))
swizzle("gfx803", "swizzle(SWAP,16)", from(function(lane) return lane ~ 16 end))
swizzle("gfx803", "swizzle(BROADCAST,8,5)", from(function(lane) return lane & ~7 | 5 end))
swizzle("gfx900", 0xe010, listed "1,9,5,d,3,b,7,f,2,a,6,e,4,c,8,10,11,19,15,1d,13,1b,17,1f,12,1a,16,1e,14,1c,18,20")
swizzle("gfx900", 0xc021, listed "1,4,3,6,5,8,7,a,9,c,b,e,d,10,f,12,11,14,13,16,15,18,17,1a,19,1c,1b,1e,1d,20,1f,2")
swizzle("gfx1200", 0xc421, listed "1f,2,1,4,3,6,5,8,7,a,9,c,b,e,d,10,f,12,11,14,13,16,15,18,17,1a,19,1c,1b,1e,1d,20")

local function backwards(lane) return 4 * (63 - lane) end
case("gfx900 gfx1200/64", "ds_bpermute_b32 v4, v0, v4", { v0 = backwards, v4 = numbered },
  { v4 = from(function(lane) return 63 - lane end) })
case("gfx1030/64 gfx1100/64", "ds_bpermute_b32 v1, v0, v4", { v0 = backwards, v4 = numbered },
  { v1 = from(function(lane) return lane ~ 31 end) })
case("gfx1100", "ds_bpermute_b32 v1, v0, v4 offset:4", { v4 = numbered, exec = 3 }, { ["v1[0]"] = 101, ["v1[1]"] = 0 })
case("gfx1200", "ds_bpermute_fi_b32 v1, v0, v4 offset:4", { v4 = numbered, exec = 3 }, { ["v1[1]"] = 102 })
case("gfx900", "ds_permute_b32 v1, v0, v4", { v0 = function(lane) return lane // 2 * 4 end, v4 = numbered, v1 = 7 },
  { ["v1[3]"] = 107, ["v1[32]"] = 0 })

-- A matrix is in memory with its 16 rows running fastest. Each lane's address is that of the column and first row
-- that `loads` gives it, and it must end up with row lane % 16, as the matrix instructions want it.
local function element(row, column, bits) return (row * 7 + column * column * 3 + column * row) % (1 << bits) end

local function bits_of(values, bits)
  local bytes = {}
  for bit = 0, #values * bits - 1 do
    bytes[bit // 8 + 1] = (bytes[bit // 8 + 1] or 0) | (values[bit // bits + 1] >> bit % bits & 1) << bit % 8
  end
  return string.char(table.unpack(bytes))
end

local function transposed(targets, code, bits, count, loads, first_column)
  local stored, wanted = {}, {}
  for index = 0, 16 * 64 - 1 do stored[index + 1] = element(index % 16, index // 16, bits) end
  local bytes = bits_of(stored, bits):sub(1, 1024)
  for dword = 0, count * bits // 32 - 1 do
    wanted["v" .. 8 + dword] = function(lane)
      local row = {}
      for index = 1, count do
        row[index] = element(lane % 16, (first_column and first_column(lane) or lane // 16 * count) + index - 1, bits)
      end
      return (string.unpack("<I4", bits_of(row, bits), 4 * dword + 1))
    end
  end
  local function address(lane)
    local column, row = loads(lane)
    return (16 * column + row) * bits // 8
  end
  case(targets, code, { v0 = address, ["x+0"] = bytes, ["lds+0"] = bytes }, wanted)
end

-- The figure in CDNA5 10.9.2, by lane.
local function halves_16(lane) return lane % 8 + lane // 16 * 8, lane & 8 end
local function halves_8(lane) return lane % 4 + lane // 8 * 4, (lane & 4) * 2 end
local function columns(order) return function(lane) return order[lane // 4 + 1] + lane % 4, 0 end end
transposed("gfx1200", "global_load_tr_b128 v[8:11], v0, s[0:1]", 16, 8, halves_16)
transposed("gfx1200", "global_load_tr_b64 v[8:9], v0, s[0:1]", 8, 8, halves_8)
transposed("gfx1200/64", "global_load_tr_b64 v8, v0, s[0:1]", 8, 4, halves_8,
  function(lane) return (lane & 16) // 2 + (lane & 32) // 8 end)
transposed("gfx1250", "ds_load_tr16_b128 v[8:11], v0", 16, 8, halves_16)
transposed("gfx1250", "ds_load_tr4_b64 v[8:9], v0", 4, 16, columns { 0, 4, 16, 20, 8, 12, 24, 28 })
transposed("gfx1250", "global_load_tr6_b96 v[8:10], v0, s[0:1]", 6, 16, columns { 0, 8, 4, 12, 16, 24, 20, 28 })

-- On gfx950 the lanes take the matrix in the order of memory.
local function in_order(count) return function(lane) return lane * count // 16, lane * count % 16 end end
transposed("gfx950", "ds_read_b64_tr_b16 v[8:9], v0", 16, 4, in_order(4))
transposed("gfx950", "ds_read_b64_tr_b8 v[8:9], v0", 8, 8, in_order(8))
transposed("gfx950", "ds_read_b96_tr_b6 v[8:10], v0", 6, 16, in_order(16))
transposed("gfx950", "ds_read_b64_tr_b4 v[8:9], v0", 4, 16, in_order(16))
case("gfx950", "ds_read_b64_tr_b4 v[8:9], v0", { exec = 1 }, "undefined unless every lane is active")
case("gfx950", "ds_read_b64_tr_b16 v[8:9], v0", {}, "lane 1 has the address 0x4, but a transposed load must be")
