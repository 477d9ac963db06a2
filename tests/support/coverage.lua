-- The text of docs/coverage.md, from what the emulator says of each ALU opcode.
local alu = require "alu"
local wavesh = require "wavesh"

local BASES = { "measured", "model", "approximate", "assumed", "none" }
local NAMES_SHOWN = 4

-- Counts by basis, and for each basis the opcodes under each note.
local function survey(isa, notes)
  local counts, wave = {}, isa:wave()
  for _, opcode in ipairs(alu.opcodes(isa)) do
    local example = assert(isa:encode(opcode.example, { permissive = true }))
    local basis = wave:basis(example)
    counts[basis] = (counts[basis] or 0) + 1
    for _, caveat in ipairs(wave:caveats(example)) do
      local by_note = notes[caveat.basis]
      by_note[caveat.detail] = by_note[caveat.detail] or {}
      by_note[caveat.detail][opcode.id] = true
    end
  end
  return counts
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

local function note_table(heading, by_note)
  local rows = {}
  for note, ids in pairs(by_note) do
    local names = sorted_keys(ids)
    local more = #names > NAMES_SHOWN and (" and %d more"):format(#names - NAMES_SHOWN) or ""
    rows[#rows + 1] = ("| `%s`%s | %s |"):format(table.concat(names, "`, `", 1, math.min(#names, NAMES_SHOWN)), more,
      (note:gsub("|", "\\|")))
  end
  table.sort(rows)
  return ("| Opcodes | %s |\n| --- | --- |\n%s"):format(heading, table.concat(rows, "\n"))
end

local notes, rows = { manual = {} }, {}
for _, basis in ipairs(BASES) do notes[basis] = {} end
for _, isa in ipairs(wavesh.generations()) do
  local counts, cells = survey(isa, notes), {}
  for i, basis in ipairs(BASES) do cells[i] = counts[basis] or 0 end
  rows[#rows + 1] = ("| %s | %s |"):format(isa.name, table.concat(cells, " | "))
end

return ([[
# ALU coverage

A scalar or vector ALU opcode follows the manual, unless it is among those counted here. An opcode counts once,
whatever its encodings. Memory and matrix instructions are left out. `info` gives the basis of any one instruction.

| Target | Measured | Model | Approximate | Assumed | Not emulated |
| --- | ---: | ---: | ---: | ---: | ---: |
%s

The tables below name opcodes as the newest generation that has them does.

## Not emulated

Each of these stops with its reason and changes nothing.

%s

## Approximate

%s

## Assumed

Each of these holds on at least one target, some only for the inputs that they name.

%s

## Keeping this page current

A test fails when an opcode, in any encoding on any processor, has neither semantics nor a reason, and another when
this page differs from what this command writes:

    LUA_PATH='tests/support/?.lua' wavesh -c 'lua io.write(dofile "tests/support/coverage.lua")' > docs/coverage.md
]]):format(table.concat(rows, "\n"), note_table("Reason", notes.none), note_table("Bound", notes.approximate),
  note_table("Assumption", notes.assumed))
