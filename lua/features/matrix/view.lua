-- What `fill`, `matrix` and `exact` print.
local grid = require "features.matrix.grid"
local lazy = require "shell.lazy"
local say = require "shell.views.say"
local sheet = require "features.matrix.sheet"
local wavesh = require "wavesh"

local layout_view = lazy "features.matrix.layout_view"

local view = {}

---Prints what `inst:matrix()` gives.
---@param facts wavesh.MatrixFacts
function view.facts(facts) layout_view.facts(facts) end

---@param result table of the `fill` command
function view.filled(result)
  local rounded = result.rounded > 0 and (", %s rounded"):format(wavesh.text.count(result.rounded, "value")) or ""
  print(("%s = %s: %s%s"):format(result.registers, result.operand, sheet.kind(result.shape, result.type), rounded))
end

---@param title string
---@param values table of rows, or one such for each block
---@param type_name string
local function print_values(title, values, type_name)
  print(title)
  io.write(grid.text(sheet.of_values(values, type_name), wavesh.style))
end

---@param result table of the `matrix` command
function view.operand(result)
  print_values(("%s: %s"):format(result.operand, sheet.kind(result.shape, result.type)), result.values, result.type)
end

---@param result wavesh.MatrixComparison
local function print_summary(result)
  local worst = result.worst
  if not worst then return print(("All %d elements of D are the exactly rounded result."):format(result.count)) end
  print(("%d of %d elements of D differ from the exactly rounded result."):format(result.different, result.count))
  local unit, side = result.type == "i32" and "" or " ulp", worst.distance < 0 and "below" or "above"
  local distance = worst.distance == worst.distance and (", %s%s %s"):format(math.abs(worst.distance), unit, side) or ""
  say.wrapped(("The furthest is %s: %s for %s%s."):format(sheet.result_name(worst, #result.shape > 2),
    sheet.number(worst.hardware, result.type), sheet.number(worst.exact, result.type), distance))
end

---@param result wavesh.MatrixComparison
---@param part? "values"|"distance"
function view.comparison(result, part)
  if part == "values" then
    print_values("The exactly rounded D: " .. sheet.kind(result.shape, result.type), result.exact, result.type)
  elseif part == "distance" then
    print_values("How many ulps D is above the exactly rounded result", result.distance, "f64")
  else
    print_summary(result)
  end
end

return view
