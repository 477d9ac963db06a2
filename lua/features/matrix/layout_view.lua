-- The answers of `layout`, as text, CSV, Markdown or SVG.
local grid = require "features.matrix.grid"
local lazy = require "shell.lazy"
local sheet = require "features.matrix.sheet"
local wavesh = require "wavesh"
local text = wavesh.text

local picture = lazy "features.matrix.picture"

local view = {}

local ROLES = { K = "the index of A", SA = "A's scales", SB = "B's scales" }

---A heading, and then either a table or sheets.
---@class views.Answer
---@field heading string[]
---@field columns? (wavesh.Column|string)[]
---@field rows? table[]
---@field sheets? views.Sheet[]
---@field tables? { columns: string[], rows: table[] }[] the table in parts, which fit a terminal

local SPARSE_FIELDS = {
  A = "Four columns of A share one field, which holds two values.",
  K = "Four columns of K share one field, which holds two 2-bit positions.",
}

---@param facts wavesh.MatrixFacts
---@return views.Answer
local function operands(facts)
  local rows = {}
  for _, name in ipairs(wavesh.matrix.operands) do
    local operand = facts.operands[name]
    rows[#rows + 1] = operand and {
      operand = name,
      shape = operand.rows .. " x " .. operand.columns,
      type = operand.type,
      registers = operand.registers or "constant",
      count = operand.registers and operand.dwords,
      alignment = operand.registers and operand.alignment,
      note = operand.copies > 1 and operand.copies .. " copies" or name == "A" and facts.sparse and "2:4 sparse"
        or ROLES[name],
    }
  end
  local blocks = facts.blocks > 1 and (" in each of %d blocks"):format(facts.blocks) or ""
  local cycles = facts.cycles and facts.cycles .. " cycles" or "cycles not published"
  return {
    heading = {
      ("D = A x B + C with M = %d, N = %d, K = %d%s"):format(facts.m, facts.n, facts.k, blocks),
      ("%d operations, %s"):format(facts.operations, cycles),
      ("%s in a step: %s"):format(text.count(facts.step, "product"), facts.arithmetic),
    },
    columns = { "operand", "shape", "type", "registers", "count", "alignment", { key = "note", title = "" } },
    rows = rows,
  }
end

---@param result shell.LayoutAnswer
---@param options views.LayoutOptions
---@return views.Answer
local function whole_operand(result, options)
  local name, facts = result.operand, result.matrix
  local operand, sparse_field = facts.operands[name], facts.sparse and SPARSE_FIELDS[name] or nil
  local shows_lanes = not options.values and not options.registers
  local fold = shows_lanes and options.format == "table" and operand.registers and (operand.bits <= 8 or sparse_field)
  local kind = sheet.kind({ facts.blocks, operand.rows, operand.columns }, operand.type)
  local role = ROLES[name] and ", " .. ROLES[name] or ""
  local heading = { ("%s: %s in %s%s"):format(name, kind, operand.registers or "a constant", role) }
  local function say(sentence) heading[#heading + 1] = sentence or nil end

  local cell = options.values and "the value as stored" or options.registers and "the element that is there"
  say(("Each cell is %s."):format(cell or "the lane that holds the element"))
  say(fold and "Elements that share a register lie in order from its lowest bits up.")
  say(shows_lanes and operand.copies > 1 and ("There are %d copies, 16 lanes apart."):format(operand.copies))
  say(32 % operand.bits ~= 0 and (shows_lanes or options.registers) and "Bits past 31 run on into the next register.")
  say(sparse_field)
  local full = options.format == "csv" or options.format == "markdown"
  local sheets = sheet.of(result.elements, facts, { registers = options.registers, fold = fold, full = full })
  return { heading = heading, sheets = sheets }
end

---A row for each field of a register, with the elements that share it.
---@param result shell.LayoutAnswer
---@return views.Answer
local function places(result)
  local facts, rows, heading = result.matrix, {}, {}
  local function key_of(element) return ("%s %s %d"):format(element.operand, element.lane, sheet.first_bit(element)) end
  local fields = sheet.group(result.elements, key_of)
  for index, shared in ipairs(fields) do
    local first = shared[1]
    wavesh.list.add_once(heading, facts.sparse and SPARSE_FIELDS[first.operand] or nil)
    rows[index] = {
      element = first.operand .. sheet.indices(shared),
      block = sheet.range(shared, "block"),
      register = sheet.bits(first),
      lane = first.lane,
      value = sheet.values(shared, facts),
      order = { first.lane or 0, first.operand, sheet.first_bit(first) },
    }
  end
  table.sort(rows, function(a, b)
    local level = a.order[1] ~= b.order[1] and 1 or a.order[2] ~= b.order[2] and 2 or 3
    return a.order[level] < b.order[level]
  end)
  local columns = { "element", "register", "lane", "value" }
  if facts.blocks > 1 then table.insert(columns, 2, "block") end
  return { heading = heading, columns = columns, rows = rows }
end

---The bits of one lane from the first of some elements to the last.
---@param first wavesh.MatrixElement
---@param last wavesh.MatrixElement
---@return string
local function stretch(first, last)
  local final = last.next_register or last.register
  if not first.register or final == first.register then
    return sheet.place { register = first.register, lane = first.lane, low = first.low, high = last.high }
  end
  return ("%s[%s:%s] lane %d"):format(final:sub(1, 1), first.register:sub(2), final:sub(2), first.lane)
end

---"v5[15:8] lane 3 = 2.0"
---@param element wavesh.MatrixElement
---@param facts wavesh.MatrixFacts
---@return string
local function valued(element, facts)
  local value = sheet.number(element.value, facts.operands[element.operand].type)
  return element.register and sheet.place(element) .. " = " .. value or "the constant " .. value
end

---Whether a product follows another in the same lanes and under the same scales.
---@param product table<string, wavesh.MatrixElement>
---@param previous table<string, wavesh.MatrixElement>
---@return boolean
local function continues(product, previous)
  for name, element in pairs(product) do
    if element.lane ~= previous[name].lane then return false end
  end
  return not product.SA or product.SA.column == previous.SA.column
end

---A row for each product with its values, or else for each run of them.
---@param result shell.LayoutAnswer
---@param with_values? boolean
---@return table[]
local function product_rows(result, with_values)
  local products, rows, start = result.products, {}, 1
  for k, last in ipairs(products) do
    if with_values or k == #products or not continues(products[k + 1], last) then
      local row = { k = start == k and tostring(k - 1) or ("%d-%d"):format(start - 1, k - 1) }
      for name, first in pairs(products[start]) do
        local is_one_value = with_values or name == "SA" or name == "SB"
        row[name] = is_one_value and valued(first, result.matrix) or stretch(first, last[name])
      end
      rows[#rows + 1], start = row, k + 1
    end
  end
  return rows
end

---@param result shell.LayoutAnswer
---@return table[]
local function scale_rows(result)
  local facts, rows = result.matrix, {}
  for first = 0, facts.k - 1, facts.scale_block do
    local product, range = result.products[first + 1], ("%d-%d"):format(first, first + facts.scale_block - 1)
    rows[#rows + 1] = { k = range, SA = valued(product.SA, facts), SB = valued(product.SB, facts) }
  end
  return rows
end

---What one element of D is made from.
---@param result shell.LayoutAnswer
---@param with_values? boolean
---@return views.Answer
local function inputs(result, with_values)
  local facts, d, columns, rows = result.matrix, result.D, { "k" }, product_rows(result, with_values)
  for _, name in ipairs(wavesh.matrix.operands) do columns[#columns + 1] = result.products[1][name] and name end
  local c = ("C[%d][%d] (%s)"):format(d.row, d.column, valued(result.C, facts))
  return {
    heading = {
      ("%s is in %s"):format(sheet.result_name(d, facts.blocks > 1), sheet.place(d)),
      ("It is %s plus A[%d][k] * B[k][%d] for each k:"):format(c, d.row, d.column),
    },
    columns = columns,
    rows = rows,
    tables = facts.scale_block and {
      { columns = { "k", "A", "B" }, rows = rows },
      { columns = { "k", "SA", "SB" }, rows = scale_rows(result) },
    },
  }
end

---@param answer views.Answer
---@param style wavesh.Style
---@return string
local function as_text(answer, style)
  local pieces = {}
  for index, line in ipairs(answer.heading) do
    pieces[index] = table.concat(text.wrap(line, style.columns() or math.huge, "  "), "\n") .. "\n"
  end
  if answer.sheets then return table.concat(pieces) .. grid.text(answer.sheets, style) end
  for _, part in ipairs(answer.tables or { answer }) do
    pieces[#pieces + 1] = wavesh.tabular.render(part.columns, part.rows)
  end
  return table.concat(pieces)
end

---@class views.LayoutOptions
---@field format "table"|"csv"|"markdown"|"json"|"svg"
---@field values? boolean
---@field registers? boolean
---@field colour? "lane"|"register"

---@param result shell.LayoutAnswer
---@param options views.LayoutOptions
---@param style wavesh.Style
---@return string
function view.render(result, options, style)
  local format = options.format
  if format == "json" then return wavesh.json.encode(result) .. "\n" end
  local answer = result.operand and whole_operand(result, options)
    or result.products and inputs(result, options.values)
    or result.elements and places(result)
    or operands(result.matrix)
  if format == "table" then return as_text(answer, style) end
  if format == "svg" then
    local source = ("%s wave%d: %s"):format(result.target, result.wave_size, result.instruction)
    local heading = { answer.heading[1], source, table.concat(answer.heading, " ", 2) }
    local operand = result.matrix.operands[result.operand]
    return picture.draw(heading, answer.sheets, operand, options.colour or "lane")
  end
  if answer.sheets then answer.columns, answer.rows = grid.table(answer.sheets) end
  return wavesh.tabular.render(answer.columns, answer.rows, format)
end

---Prints what `inst:matrix()` gives.
---@param facts wavesh.MatrixFacts
function view.facts(facts)
  io.write(as_text(operands(facts), wavesh.style))
  if #facts.modifiers > 0 then print(wavesh.style.strong "Modifiers") end
  wavesh.tabular.write({ "name", "description" }, facts.modifiers, { header = false, indent = "  " })
end

return view
