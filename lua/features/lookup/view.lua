-- What `info` prints.
local generations = require "shell.views.generations"
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local wavesh = require "wavesh"
local style = wavesh.style

local matrix_view = lazy "features.matrix.view"

local BASES = {
  measured = "follows published measurements",
  manual = "follows the manual",
  model = "follows a published model",
  approximate = "approximate",
  assumed = "assumed",
  none = "not emulated",
}

---@param operands wavesh.Operand[]
---@return string
local function operands_text(operands)
  local texts = {}
  for index, operand in ipairs(operands) do
    local kind = operand.type == "tuple" and "b" .. 32 * operand.dwords or operand.type or operand.kind
    texts[index] = operand.role .. ":" .. kind
  end
  return table.concat(texts, " ")
end

---@param info wavesh.Info
return function(info)
  print(style.strong(info.mnemonic) .. style.dim(" on " .. info.target))
  say.wrapped(info.description, "")
  local rows = {}
  local function add(label, text) rows[#rows + 1] = text ~= "" and { label, text } or nil end
  local function add_lines(label, lines)
    for index, line in ipairs(lines) do add(index == 1 and label or "", line) end
  end
  if not info.matrix then add("operands", operands_text(info.operands)) end
  add("formula", info.formula or "")
  local glossary = {}
  for line in (info.glossary or ""):gmatch "[^\n]+" do glossary[#glossary + 1] = line end
  add_lines("where", glossary)
  add_lines("rules", info.rules)
  add("encodings", table.concat(info.encodings, " "))
  add("modifiers", table.concat(info.modifiers, " "))
  for index, row in ipairs(info.generations) do
    local name = row.mnemonic ~= info.mnemonic and " as " .. row.mnemonic or ""
    local where = ("%s 0x%x on %s"):format(row.format, row.number, generations(row.targets))
    add(index == 1 and "opcode" or "", where .. name)
  end
  add("other names", table.concat(info.other_names, " "))
  local results = { BASES[info.basis] .. (info.basis_note and ": " .. info.basis_note or "") }
  for _, caveat in ipairs(info.caveats) do
    if caveat.detail ~= info.basis_note then results[#results + 1] = BASES[caveat.basis] .. ": " .. caveat.detail end
  end
  add_lines("result", results)
  add("example", info.example)
  wavesh.tabular.write({ { key = 1, paint = style.dim }, { key = 2 } }, rows, { header = false, indent = "  " })
  if info.matrix then matrix_view.facts(info.matrix) end
end
