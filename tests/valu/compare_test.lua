-- Every compare and class test against Lua's own operators, on each pair of a type's edge values.
local test = require "test"
local wavesh = require "wavesh"

local CONDITIONS = {
  f = function() return false end,
  t = function() return true end,
  tru = function() return true end,
  lt = function(a, b) return a < b end,
  eq = function(a, b) return a == b end,
  le = function(a, b) return a <= b end,
  gt = function(a, b) return a > b end,
  ge = function(a, b) return a >= b end,
  ne = function(a, b) return a ~= b end,
  lg = function(a, b) return a < b or a > b end,
  o = function(a, b) return a == a and b == b end,
  u = function(a, b) return a ~= a or b ~= b end,
}
for _, name in ipairs { "lt", "eq", "le", "gt", "ge", "lg" } do
  CONDITIONS["n" .. name] = function(a, b) return not CONDITIONS[name](a, b) end
end

-- Eight values, each as its bits and as a number that sorts as it does.
local function edges(kind, width)
  local top = 1 << width - 1
  if kind == "f" then
    local values = {}
    for index, number in ipairs { -math.huge, -1.5, -0.0, 0.0, 2 ^ -20, 1.5, math.huge, 0 / 0 } do
      values[index] = { wavesh.value[kind .. width](number), number }
    end
    return values
  end
  local values = {}
  for rank, bits in ipairs { 0, 1, 1 << width // 2, top - 1, top, top + 1, 2 * top - 2, 2 * top - 1 } do
    values[rank] = { bits, kind == "i" and rank > 4 and rank - 9 or rank }
  end
  return values
end

local function check(isa, mnemonic, holds, kind, width)
  local values, wave, want = edges(kind, width), isa:wave(), 0
  local a, b = table.unpack(width == 64 and { "v[0:1]", "v[2:3]" } or { "v0", "v2" })
  for lane = 0, 63 do
    local x, y = values[lane // 8 + 1], values[lane % 8 + 1]
    wave:set(a, x[1], lane)
    wave:set(b, y[1], lane)
    want = want | (holds(x[2], y[2]) and 1 or 0) << lane
  end
  wave:exec(isa:encode(("%s vcc, %s, %s"):format(mnemonic, a, b)) or ("%s %s, %s"):format(mnemonic, a, b))
  test.equal(wave:get(mnemonic:find "x_" and "exec" or "vcc"), want, mnemonic)
end

for _, name in ipairs { "gfx600", "gfx900", "gfx1100" } do
  test(name .. " compares as Lua does", function()
    local isa, count = wavesh.target(name, { wave = 64 }), 0
    for _, mnemonic in ipairs(isa:mnemonics()) do
      local condition, kind, width = mnemonic:match "^v_cmps?x?_(%l+)_([fiu])(%d%d)$"
      if CONDITIONS[condition] then
        check(isa, mnemonic, CONDITIONS[condition], kind, tonumber(width))
        count = count + 1
      end
    end
    assert(count >= 180, count)
  end)
end

for width, fraction in pairs { [16] = 10, [32] = 23, [64] = 52 } do
  test(("v_cmp_class_f%d gives each class its bit"):format(width), function()
    local sign, normal = 1 << width - 1, 1 << fraction
    local infinity = sign - normal
    local members = { infinity + 1, infinity + normal // 2, sign | infinity, sign | normal, sign | 1, sign }
    table.move({ 0, normal - 1, infinity - 1, infinity }, 1, 4, 7, members)
    local wave, source = wavesh.target("gfx900"):wave(), width == 64 and "v[0:1]" or "v0"
    for lane = 0, 9 do wave:set("v2", 1 << lane, lane) end
    for index, bits in ipairs(members) do
      wave:set(source, bits)
      wave:exec(("v_cmp_class_f%d vcc, %s, v2"):format(width, source))
      test.equal(wave:get "vcc", 1 << index - 1)
    end
  end)
end
