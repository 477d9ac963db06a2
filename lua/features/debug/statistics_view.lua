-- A run's statistics: instructions by class, the lanes that they used, and the worst bank conflicts.
local wavesh = require "wavesh"

local CLASSES = { "valu", "matrix", "salu", "branch", "smem", "vmem", "lds", "control" }
local BAR_WIDTH = 24
local WORST_SHOWN = 5

---@param part integer
---@param whole integer
---@return string?
local function percent(part, whole) return whole > 0 and ("%.1f%%"):format(100 * part / whole) or nil end

---@param name string
---@param counts wavesh.Counts
---@param total integer
---@return table
local function class_row(name, counts, total)
  return {
    class = name,
    instructions = counts.instructions,
    share = percent(counts.instructions, total),
    ["lanes on"] = percent(counts.active_lanes, counts.lanes),
  }
end

---@param statistics wavesh.Statistics
local function show_classes(statistics)
  local style, rows = wavesh.style, {}
  for _, name in ipairs(CLASSES) do
    local counts = statistics.classes[name]
    if counts.instructions > 0 then
      local row, share = class_row(name, counts, statistics.instructions), counts.instructions / statistics.instructions
      row.bar = (style.unicode and "█" or "#"):rep(math.floor(BAR_WIDTH * share + 0.5))
      rows[#rows + 1] = row
    end
  end
  rows[#rows + 1] = class_row("all", statistics, statistics.instructions)
  wavesh.tabular.write({
    "class",
    { key = "instructions", align = "right" },
    { key = "lanes on", align = "right" },
    { key = "share", align = "right" },
    { key = "bar", title = "", paint = style.accent },
  }, rows)
end

---@param statistics wavesh.Statistics
---@param module? wavesh.Module
local function show_conflicts(statistics, module)
  local passes, conflicts = statistics.lds_passes, statistics.lds_conflicts
  local cause = conflicts > 0 and ("%d of them from bank conflicts"):format(conflicts) or "with no bank conflict"
  print(("\nLDS takes %s, %s"):format(wavesh.text.count(passes, "pass", "passes"), cause))
  local rows = {}
  for _, counts in ipairs(statistics.by_instruction) do
    if counts.lds_conflicts > 0 then
      rows[#rows + 1] = {
        address = counts.address,
        place = module and wavesh.code.place(module, counts.address),
        added = counts.lds_conflicts,
        ways = ("%.3g"):format(counts.lds_passes / (counts.lds_passes - counts.lds_conflicts)),
        instruction = counts.text,
      }
    end
  end
  if #rows == 0 then return end
  table.sort(rows, function(a, b) return a.added > b.added or a.added == b.added and a.address < b.address end)
  local columns = { { key = "added", align = "right" }, { key = "ways", align = "right" }, "instruction" }
  if module then table.insert(columns, 3, "place") end
  wavesh.tabular.write(columns, wavesh.list.slice(rows, 1, WORST_SHOWN))
end

---@param statistics wavesh.Statistics
---@param module? wavesh.Module names the places
return function(statistics, module)
  if statistics.instructions == 0 then return print "no instruction has run" end
  show_classes(statistics)
  if statistics.lds_passes > 0 then show_conflicts(statistics, module) end
end
