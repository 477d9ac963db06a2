-- Control-flow graphs: as text with arrows in the margin, and in Graphviz's language DOT.
local wavesh = require "wavesh"

local MOST_LANES, MOST_LINES_IN_BOX = 12, 24
local LONGEST_INSTRUCTION = 20
local MARKED = ', color=red3, style=filled, fillcolor="#fff0f0"'
local EXITS = { ["end"] = "ends", ["return"] = "returns", unknown = "may lead anywhere" }

local drawing = {}

---@type table<wavesh.Module, string>
local images = setmetatable({}, { __mode = "k" })

---@param module wavesh.Module
---@param report wavesh.FunctionReport
---@param block wavesh.Block
---@return { address: integer, text: string }[]
local function code_of(module, report, block)
  images[module] = images[module] or module:image()
  local target = wavesh.target(module.target.name, { wave = report.wave_size })
  local lines, offset = {}, block.offset
  for index = 1, block.instructions do
    local inst = assert(target:decode(images[module]:sub(offset + 1, offset + LONGEST_INSTRUCTION)))
    local address = module.base + offset
    lines[index], offset = { address = address, text = wavesh.code.text(module, inst, address) }, offset + #inst.bytes
  end
  return lines
end

---@param module wavesh.Module
---@param block wavesh.Block
---@return string
local function heading(module, block)
  local name = wavesh.code.symbolic(module, block.address)
  return name == block.place and name or ("%s (%s)"):format(name, block.place)
end

---@param block wavesh.Block
---@return string?
local function remark_on(block)
  local remarks = {}
  if block.callee then remarks[1] = "calls " .. wavesh.text.safe(wavesh.demangle(block.callee)) end
  if block.calls_unknown then remarks[1] = "calls an unknown function" end
  remarks[#remarks + 1] = EXITS[block.exit]
  return remarks[1] and table.concat(remarks, ", then ")
end

-- Text. Each block has two rows: arrows arrive at its heading, and leave from its last instruction.

---@class check.Arrow
---@field top integer
---@field bottom integer
---@field head integer the row that it points at
---@field tails table<integer, boolean>

---One for each block that is jumped to, the shortest first.
---@param blocks wavesh.Block[]
---@return check.Arrow[]
local function arrows_of(blocks)
  local arrows, by_head = {}, {}
  for index, block in ipairs(blocks) do
    for _, successor in ipairs(block.successors) do
      local head, tail = 2 * successor - 1, 2 * index
      if successor ~= index + 1 then
        local arrow = by_head[head] or { head = head, top = head, bottom = head, tails = {} }
        if not by_head[head] then arrows[#arrows + 1], by_head[head] = arrow, arrow end
        arrow.top, arrow.bottom, arrow.tails[tail] = math.min(arrow.top, tail), math.max(arrow.bottom, tail), true
      end
    end
  end
  table.sort(arrows, function(a, b)
    local difference = (a.bottom - a.top) - (b.bottom - b.top)
    return difference < 0 or difference == 0 and a.head < b.head
  end)
  return arrows
end

---@param lane table<integer, check.Arrow> by row
---@param arrow check.Arrow
---@return boolean
local function has_room(lane, arrow)
  for row = arrow.top, arrow.bottom do
    if lane[row] then return false end
  end
  return true
end

---The nearest to the text comes first. An arrow for which there is no lane is left out; its branch still names it.
---@param arrows check.Arrow[]
---@return table<integer, check.Arrow>[]
local function lanes_of(arrows)
  local lanes = {}
  for _, arrow in ipairs(arrows) do
    local number = 1
    while lanes[number] and not has_room(lanes[number], arrow) do number = number + 1 end
    if number <= MOST_LANES then
      lanes[number] = lanes[number] or {}
      for row = arrow.top, arrow.bottom do lanes[number][row] = arrow end
    end
  end
  return lanes
end

local STROKES = {
  [true] = { top = "╭", bottom = "╰", tee = "├", down = "│", across = "─", head = "▶" },
  [false] = { top = "+", bottom = "+", tee = "+", down = "|", across = "-", head = ">" },
}

---@param lanes table<integer, check.Arrow>[]
---@param row integer
---@return string
local function margin(lanes, row)
  local strokes, cells, filler, tip = STROKES[wavesh.style.unicode], {}, " ", " "
  for number = #lanes, 1, -1 do
    local arrow, stroke = lanes[number][row], filler
    if arrow and (row == arrow.head or arrow.tails[row]) then
      stroke, filler = strokes.tee, strokes.across
      if row == arrow.top then stroke = strokes.top end
      if row == arrow.bottom then stroke = strokes.bottom end
      tip = row == arrow.head and strokes.head or strokes.across
    elseif arrow then
      stroke = strokes.down
    end
    cells[#cells + 1] = stroke .. filler
  end
  return "  " .. table.concat(cells) .. tip .. " "
end

---@param module wavesh.Module
---@param report wavesh.FunctionReport
---@return string
function drawing.text(module, report)
  local lanes, rows = lanes_of(arrows_of(report.blocks)), {}
  for index, block in ipairs(report.blocks) do
    local code, remark = code_of(module, report, block), remark_on(block)
    local last = code[1] and code[#code].text or ""
    rows[2 * index - 1] = ("%s%s: %s"):format(margin(lanes, 2 * index - 1), wavesh.style.strong(heading(module, block)),
      wavesh.text.count(block.instructions, "instruction"))
    rows[2 * index] = ("%s  %s%s%s"):format(margin(lanes, 2 * index), #code > 1 and "... " or "", last,
      remark and wavesh.style.dim("  ; " .. remark) or "")
  end
  return table.concat(rows, "\n")
end

-- DOT.

---@param text string
---@return string
local function escaped(text) return (wavesh.text.safe(text):gsub('[\\"]', "\\%0"):gsub("&", "&amp;")) end

---A long block keeps its first and last lines, and those that findings are about.
---@param module wavesh.Module
---@param report wavesh.FunctionReport
---@param block wavesh.Block
---@param rules table<integer, string> of the findings, by address
---@return string
local function box(module, report, block, rules)
  local code, lines = code_of(module, report, block), { heading(module, block) .. ":" }
  local is_marked, has_elided = false, false
  for index, line in ipairs(code) do
    local rule = rules[line.address]
    local is_shown = rule ~= nil or math.min(index, #code - index + 1) <= MOST_LINES_IN_BOX // 2
    if is_shown then
      lines[#lines + 1] = rule and ("! %s  [%s]"):format(line.text, rule) or "  " .. line.text
    elseif not has_elided then
      lines[#lines + 1] = "  ..."
    end
    is_marked, has_elided = is_marked or rule ~= nil, not is_shown
  end
  lines[#lines + 1] = remark_on(block)
  for index, line in ipairs(lines) do lines[index] = escaped(line) .. "\\l" end
  return ('label="%s"%s'):format(table.concat(lines), is_marked and MARKED or "")
end

---@param module wavesh.Module
---@param check wavesh.PathCheck
---@param number integer keeps its names apart from those of other modules
---@return string clusters one for each function
function drawing.dot(module, check, number)
  local rules, lines = {}, {}
  for _, finding in ipairs(check.findings) do
    rules[finding.first.address], rules[finding.second.address] = finding.rule, finding.rule
  end
  for position, report in ipairs(check.functions) do
    local prefix = ("m%d_f%d"):format(number, position)
    lines[#lines + 1] = ('  subgraph cluster_%s {\n    label="%s";'):format(prefix, escaped(report.title))
    for index, block in ipairs(report.blocks) do
      lines[#lines + 1] = ("    %s_b%d [%s];"):format(prefix, index, box(module, report, block, rules))
      for _, successor in ipairs(block.successors) do
        local falls_through = report.blocks[successor].address == block.address + block.size
        lines[#lines + 1] = ("    %s_b%d -> %s_b%d%s;"):format(prefix, index, prefix, successor,
          falls_through and "" or " [color=blue3]")
      end
    end
    lines[#lines + 1] = "  }"
  end
  return table.concat(lines, "\n")
end

---@param clusters string[]
---@return string
function drawing.document(clusters)
  return ('digraph {\n  fontname=monospace;\n  node [shape=box, fontname=monospace, fontsize=10];\n%s\n}\n')
    :format(table.concat(clusters, "\n"))
end

return drawing
