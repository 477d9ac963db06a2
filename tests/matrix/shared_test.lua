-- Outside layout tables, in the folder that WAVESH_SHARED names.
local process = require "process"
local test = require "test"
local wavesh = require "wavesh"

-- The example's registers may be the wrong number for a format that the modifiers choose.
local function encode(isa, mnemonic, modifiers)
  local example = assert(isa:opcode(mnemonic)).example
  local line = modifiers == "default" and example or example:gsub(" op_sel_hi:%S+", "") .. " " .. modifiers
  return assert(isa:encode(line, { permissive = true }))
end

local function check_table(name)
  local path, rows, instructions = test.shared(("matrix/layouts-%s.tsv.gz"):format(name)), 0, {}
  local lines <close> = assert(io.popen("gzip -dc " .. process.quote(path)))
  test.equal(lines:read "l", "target\twave\tmnemonic\tmodifiers\tmatrix\tblock\trow\tcol\treg\tlane\tlo\thi")
  for line in lines:lines() do
    local key, operand, block, row, column, place = line:match "^(.-\t.-\t.-\t.-)\t(%u+)\t(%d+)\t(%d+)\t(%d+)\t(.*)"
    if not instructions[key] then
      local wave, mnemonic, modifiers = key:match "\t(.-)\t(.-)\t(.*)"
      instructions[key] = encode(wavesh.target(name, { wave = tonumber(wave) }), mnemonic, modifiers)
    end
    local found = false
    for _, ours in ipairs(instructions[key]:locate(operand, row, column, block)) do
      found = found or place == ("%d\t%d\t%d\t%d"):format(ours.offset, ours.lane, ours.low, ours.high)
    end
    assert(found, line)
    rows = rows + 1
  end
  assert(rows > 0, "the table is empty")
end

for _, name in ipairs { "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1200", "gfx1250" } do
  test(("every row of layouts-%s.tsv.gz agrees"):format(name), function() check_table(name) end)
end
