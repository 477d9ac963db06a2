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

---@param choices wavesh.OperandChoice[]
---@return string[] lines with the operands that take the same on one: "dst, src1: VGPR"
local function choice_lines(choices)
  local order, roles, lines = {}, {}, {}
  for _, choice in ipairs(choices) do
    local kinds = wavesh.text.series(choice.kinds, "or")
    wavesh.list.add_once(order, kinds)
    roles[kinds] = wavesh.list.join(roles[kinds] or {}, { choice.role })
  end
  for index, kinds in ipairs(order) do lines[index] = table.concat(roles[kinds], ", ") .. ": " .. kinds end
  return lines
end

---@param takes wavesh.EncodingChoices[]
---@return { formats: string[], lines: string[] }[] groups of the encodings whose operands take the same
local function group_encodings(takes)
  local groups, by_content = {}, {}
  for _, encoding in ipairs(takes) do
    local lines = choice_lines(encoding.operands)
    if encoding.scalar_sources then
      local most = wavesh.text.count(encoding.scalar_sources, "SGPR or literal", "different SGPRs or literals")
      lines[#lines + 1] = ("the constant bus limits the sources to %s"):format(most)
    end
    local content = table.concat(lines, "\n")
    if not by_content[content] then
      by_content[content] = { formats = {}, lines = lines }
      groups[#groups + 1] = by_content[content]
    end
    table.insert(by_content[content].formats, encoding.format)
  end
  return groups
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
  for index, group in ipairs(group_encodings(info.takes)) do
    add(index == 1 and "encodings" or "", table.concat(group.formats, " "))
    rows[#rows].is_heading = true
    for _, line in ipairs(group.lines) do add("", "- " .. line) end
  end
  add("modifiers", table.concat(info.modifiers, " "))
  for index, row in ipairs(info.generations) do
    local name = row.mnemonic ~= info.mnemonic and " as " .. row.mnemonic or ""
    local where = ("%s 0x%x on %s"):format(row.format, row.number, generations(row.targets))
    add(index == 1 and "opcode" or "", where .. name)
  end
  add("other names", table.concat(info.other_names, " "))
  local results = { BASES[info.basis] .. (info.basis_note and ": " .. info.basis_note or "") }
  for _, caveat in ipairs(info.caveats) do
    local is_said = (info.basis_note or ""):find(caveat.detail, 1, true)
    if not is_said then results[#results + 1] = BASES[caveat.basis] .. ": " .. caveat.detail end
  end
  add_lines("result", results)
  add("example", info.example)
  local function paint(cell, row) return row.is_heading and style.accent(cell) or cell end
  local columns = { { key = 1, paint = style.dim }, { key = 2, paint = paint } }
  wavesh.tabular.write(columns, rows, { header = false, indent = "  " })
  if info.matrix then matrix_view.facts(info.matrix) end
  if info.also then say.wrapped(("Other matches: %s."):format(table.concat(info.also, ", ")), "") end
end
