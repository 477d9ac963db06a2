-- The answers of the matrix commands, for a person.
local grid = require "views.matrix.grid"
local sheet = require "views.matrix.sheet"
local wavesh = require "wavesh"
local text = wavesh.text

local view = {}

local ROLES = { K = "the index of A", SA = "A's scales", SB = "B's scales" }

---A heading, and then either a table or sheets.
---@class views.Answer
---@field heading string[]
---@field columns? (wavesh.Column|string)[]
---@field rows? table[]
---@field sheets? views.Sheet[]
---@field tables? { columns: string[], rows: table[] }[] the table in parts, which fit a terminal

---@param element { block: integer, row: integer, column: integer }
---@param name string
---@param facts wavesh.MatrixFacts
---@return string
local function element_name(element, name, facts)
  local block = facts.blocks > 1 and " of block " .. element.block or ""
  return ("%s[%d][%d]%s"):format(name, element.row, element.column, block)
end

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
      count = operand.dwords,
      alignment = operand.alignment,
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

---@param result table
---@return views.Answer
local function whole_operand(result)
  local name, facts, has_values = result.operand, result.facts, result.elements[1].value ~= nil
  local operand = facts.operands[name]
  local registers, role = operand.registers or "a constant", ROLES[name] and ", " .. ROLES[name] or ""
  local cell = has_values and "the value as stored" or result.registers and "the element that is there"
  local heading = {
    ("%s: %d x %d %s in %s%s"):format(name, operand.rows, operand.columns, operand.type, registers, role),
    ("Each cell is %s."):format(cell or "the lane that holds the element"),
  }
  if operand.copies > 1 and not has_values and not result.registers then
    heading[#heading + 1] = ("There are %d copies, 16 lanes apart."):format(operand.copies)
  end
  if 32 % operand.bits ~= 0 and (result.registers or not has_values) then
    heading[#heading + 1] = "Bits past 31 run on into the next register."
  end
  if facts.sparse and (name == "A" or name == "K") then
    local held = name == "A" and "values" or "2-bit positions"
    heading[#heading + 1] = ("Four columns share one field, which holds two %s."):format(held)
  end
  return { heading = heading }
end

---A row for each field of a register, with the elements that share it.
---@param result table
---@return views.Answer
local function places(result)
  local facts, rows = result.facts, {}
  local function key_of(element) return ("%s %s %d"):format(element.operand, element.lane, sheet.first_bit(element)) end
  local fields = sheet.group(result.elements, key_of)
  for index, shared in ipairs(fields) do
    local first = shared[1]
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
  return { heading = {}, columns = columns, rows = rows }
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

---The products of one element of D. Without their values, those that follow each other in the same lanes and
---under the same scales share a row.
---@param result table
---@param with_values? boolean
---@return views.Answer
local function inputs(result, with_values)
  local facts, rows, names, run = result.facts, {}, {}, {}
  for _, name in ipairs(wavesh.matrix.operands) do names[#names + 1] = result.products[1][name] and name end
  local function valued(element)
    local value = sheet.number(element.value, facts.operands[element.operand].type)
    return element.register and sheet.place(element) .. " = " .. value or "the constant " .. value
  end
  local function ends_run(k)
    local this, following = result.products[k], result.products[k + 1]
    if with_values or not following or this.SA and this.SA.column ~= following.SA.column then return true end
    for name, element in pairs(this) do
      if element.lane ~= following[name].lane then return true end
    end
    return false
  end
  for k, product in ipairs(result.products) do
    run[#run + 1] = product.A
    if ends_run(k) then
      local row, first = { k = sheet.range(run, "column") }, result.products[k - #run + 1]
      for _, name in ipairs(names) do
        local is_one_value = with_values or name == "SA" or name == "SB"
        row[name] = is_one_value and valued(first[name]) or stretch(first[name], product[name])
      end
      rows[#rows + 1], run = row, {}
    end
  end
  local d, tables = result.D, nil
  if facts.scale_block then
    local blocks = {}
    for first = 0, facts.k - 1, facts.scale_block do
      local product, range = result.products[first + 1], first .. "-" .. first + facts.scale_block - 1
      blocks[#blocks + 1] = { k = range, SA = valued(product.SA), SB = valued(product.SB) }
    end
    tables = { { columns = { "k", "A", "B" }, rows = rows }, { columns = { "k", "SA", "SB" }, rows = blocks } }
  end
  local sum = ("C[%d][%d] (%s) plus A[%d][k] * B[k][%d]"):format(d.row, d.column, valued(result.C), d.row, d.column)
  return {
    heading = {
      ("%s is in %s"):format(element_name(d, "D", facts), sheet.place(d)),
      ("It is %s for each k:"):format(sum),
    },
    columns = { "k", table.unpack(names) },
    tables = tables,
    rows = rows,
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
---@field colour? "lane"|"register"

---@param result table of the `layout` command
---@param options views.LayoutOptions
---@param style wavesh.Style
---@return string
function view.layout(result, options, style)
  local format = options.format
  if format == "json" then return wavesh.json.encode(result) .. "\n" end
  local answer = result.operand and whole_operand(result) or result.products and inputs(result, options.values)
    or result.elements and places(result) or operands(result.facts)
  if result.operand then
    local full = format == "csv" or format == "markdown"
    answer.sheets = sheet.of(result.elements, result.facts, { registers = result.registers, full = full })
  end
  if format == "table" then return as_text(answer, style) end
  if format == "svg" then
    local source = ("%s wave%d: %s"):format(result.target, result.wave_size, result.instruction)
    local heading = { answer.heading[1], source, table.concat(answer.heading, " ", 2) }
    local operand = result.facts.operands[result.operand]
    return require("views.matrix.picture").draw(heading, answer.sheets, operand, options.colour or "lane")
  end
  if answer.sheets then answer.columns, answer.rows = grid.table(answer.sheets) end
  return wavesh.tabular.render(answer.columns, answer.rows, format)
end

---Prints what `inst:matrix()` gives.
---@param facts wavesh.MatrixFacts
function view.facts(facts)
  io.write(as_text(operands(facts), wavesh.style))
  wavesh.tabular.write({ "name", "description" }, facts.modifiers, { header = false, indent = "  " })
end

---Prints a table of rows, or one for each block.
---@param values table
---@param type_name string
function view.values(values, type_name)
  local sheets = {}
  for block, rows in ipairs(type(values[1][1]) == "table" and values or { values }) do
    local one = { top = { { name = "col" } }, left = { { name = "row" } }, cells = {} }
    one.title = rows ~= values and "block " .. block - 1 or nil
    for down, row in ipairs(rows) do
      one.cells[down], one.left[1][down] = {}, tostring(down - 1)
      for across, value in ipairs(row) do
        one.cells[down][across], one.top[1][across] = { text = sheet.number(value, type_name) }, tostring(across - 1)
      end
    end
    sheets[block] = one
  end
  io.write(grid.text(sheets, wavesh.style))
end

---@param result table of the `exact` command
function view.comparison(result)
  local type_name, worst = result.facts.operands.D.type, result.worst
  if not worst then return print(("All %d elements of D are the exactly rounded result."):format(result.count)) end
  print(("%d of %d elements of D differ from the exactly rounded result."):format(result.different, result.count))
  local unit = type_name == "i32" and "" or " ulp"
  local distance = worst.distance ~= worst.distance and ""
    or (", %s%s %s"):format(math.abs(worst.distance), unit, worst.distance < 0 and "below" or "above")
  print(("The furthest is %s: %s for %s%s."):format(element_name(worst, "D", result.facts),
    sheet.number(worst.hardware, type_name), sheet.number(worst.exact, type_name), distance))
end

return view
