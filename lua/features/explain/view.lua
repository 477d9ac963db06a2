-- What `explain` prints: a sum for each result, the steps behind it, and which lane goes where.
local say = require "shell.views.say"
local wavesh = require "wavesh"
local style = wavesh.style

local ROW = 16 -- lanes

local STEP_COLUMNS = {
  { key = "stage", paint = style.dim },
  { key = "subject", paint = style.accent },
  { key = "hex" },
  { key = "value" },
  { key = "reason", paint = style.dim },
}

---@param step wavesh.Step
---@return table
local function step_row(step)
  return {
    stage = step.stage == "read" and step.source and string.char(("a"):byte() + step.source) or step.stage,
    subject = step.lane and ("%s[%d]"):format(step.subject, step.lane) or step.subject,
    hex = step.hex,
    value = step.value ~= step.hex and step.value or nil,
    reason = step.reason,
  }
end

---@param sources (integer|false)[]
---@param shown integer the lane that is being explained
local function show_lanes(sources, shown)
  local arrow = style.unicode and "↑" or "^"
  for first = 0, #sources - 1, ROW do
    local lines = { "  lane ", "       ", "  from " }
    for lane = first, first + ROW - 1 do
      local source, paint = sources[lane + 1], lane == shown and style.strong or tostring
      local moved = source and source ~= lane
      lines[1] = lines[1] .. paint(("%4d"):format(lane))
      lines[2] = lines[2] .. "   " .. (moved and style.dim(arrow) or " ")
      lines[3] = lines[3] .. (source and style.hue(source // 4 + 1, ("%4d"):format(source)) or "   -")
    end
    print("\n" .. lines[1] .. "\n" .. lines[2]:gsub(" +$", "") .. "\n" .. lines[3])
  end
end

---@param explanation wavesh.Explanation
return function(explanation)
  if explanation.has_lanes then
    print(style.dim(("In lane %d%s:"):format(explanation.lane, explanation.active and "" or ", which EXEC has off")))
  end
  for _, part in ipairs(explanation.parts) do
    if part.summary then say.wrapped(part.summary) end
    local rows = {}
    for index, step in ipairs(part.steps) do rows[index] = step_row(step) end
    wavesh.tabular.write(STEP_COLUMNS, rows, { header = false, indent = "  " })
  end
  if #explanation.parts == 0 then print "It reads and writes no register." end
  if explanation.source_lanes then show_lanes(explanation.source_lanes, explanation.lane) end
end
