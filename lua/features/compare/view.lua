-- What `across`, `diff` and `equiv` print.
local generations = require "shell.views.generations"
local say = require "shell.views.say"
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

local comparison = {}

---@param list wavesh.Result[]
---@param target? wavesh.Target
---@return string
local function result_text(list, target)
  return text.trim(table.concat({ wavesh.results.cells(list, target) }, "  "))
end

---@param rows wavesh.AcrossRow[]
---@param size? integer of the bytes that all the rows read, which are then not shown
local function show_generations(rows, size)
  for _, row in ipairs(rows) do
    local where, inst = style.accent(generations(row.targets)), row.inst
    say.wrapped(inst and where or where .. ": " .. style.dim(row.problem))
    if inst then
      say.wrapped("  " .. inst.text)
      local opcode = row.opcode and (" op 0x%x"):format(row.opcode) or ""
      local bytes = not size and "  " .. inst.hex
        or #inst.bytes < size and (", from the first %d bytes"):format(#inst.bytes)
      local code = style.dim(inst.format .. opcode .. (bytes or ""))
      local result = result_text(row.results or {}, inst.target)
      say.wrapped("  " .. code .. (result ~= "" and "  -> " .. result or ""))
      local remark = row.problem and (row.legal and "" or "illegal: ") .. row.problem or row.warning
      if remark then say.wrapped("  " .. style.warning(remark)) end
    end
  end
end

---@param across wavesh.Across
function comparison.across(across)
  print(style.strong "The same operation" .. (across.lane > 0 and ", in lane " .. across.lane or ""))
  show_generations(across.same_operation)
  print("\n" .. style.strong "The same bytes")
  show_generations(across.same_bytes, #across.inst.bytes)
end

---@param field? wavesh.Field
---@return string
local function field_text(field)
  if not field then return "-" end
  local bits = (field.width > 16 and wavesh.value.hex or wavesh.value.binary)(field.value, field.width)
  return field.meaning and bits .. " " .. field.meaning or bits
end

---@param difference wavesh.Difference
function comparison.diff(difference)
  for _, side in ipairs { "a", "b" } do
    local inst = difference[side]
    say.wrapped(style.strong(side:upper()) .. "  " .. inst.text)
    print("   " .. style.dim(inst.format .. " " .. inst.hex))
  end
  local rows, target = {}, difference.a.target
  for _, field in ipairs(difference.fields) do
    rows[#rows + 1] = { field.name, field_text(field.a), field_text(field.b) }
  end
  for _, result in ipairs(difference.results) do
    local some_lanes = result.lanes and #result.lanes < target.wave_size and "[" .. text.ranges(result.lanes) .. "]"
    local name = result.a.name .. (some_lanes or "")
    rows[#rows + 1] = { name, result_text({ result.a }, target), result_text({ result.b }, target) }
  end
  local columns = { { key = 1, title = "", paint = style.accent }, { key = 2, title = "A" }, { key = 3, title = "B" } }
  if #rows > 0 then wavesh.tabular.write(columns, rows) end
  if #difference.fields == 0 then print "The bits are the same." end
  if difference.problem then
    say.wrapped("The results were not compared: " .. difference.problem)
  elseif #difference.results == 0 then
    print "From this state, the results are the same."
  end
end

---@param uses wavesh.Use[]
---@return string
local function names(uses) return text.series(wavesh.list.pluck(uses, "name"), "and") end

---@param verdict wavesh.Equivalence
---@return string
local function method(verdict)
  if verdict.reads_other_state then
    local tried = #verdict.inputs == 0 and "tried once"
      or ("on %d edge and random values of %s"):format(verdict.tried, names(verdict.inputs))
    return tried .. ", with memory and the other state that it reads left as they are"
  end
  if #verdict.inputs == 0 then return "there are no inputs" end
  if verdict.exhaustive then
    return ("exhaustive, over all 2^%d values of %s"):format(verdict.input_bits, names(verdict.inputs))
  end
  local sentence = "on %d edge and random values of %s, out of 2^%d"
  return sentence:format(verdict.tried, names(verdict.inputs), verdict.input_bits)
end

---Every line of a counterexample but its assignments is a comment, so that all of it can be pasted.
---@param verdict wavesh.Equivalence
local function show_counterexample(verdict)
  local example = verdict.counterexample
  local is_exhaustive = verdict.method == "exhaustion" or verdict.method == "search" and verdict.exhaustive
  local search = is_exhaustive and "an exhaustive search" or verdict.method
  if search == "search" then search = "a search of edge and random values" end
  print(("; %s, as %s found:"):format(style.error "not equivalent", search))
  for _, line in ipairs(example.assignments) do print(line) end
  for _, line in ipairs(example.memory) do print("; " .. line) end
  local lane = example.lane > 0 and (" in lane %d"):format(example.lane) or ""
  for _, side in ipairs { "a", "b" } do
    local result = example[side]
    local bits = table.concat({ result.hex, result.value }, "  ")
    print(("; %s gives %s%s: %s"):format(side:upper(), result.name, lane, bits))
  end
end

---@param verdict wavesh.Equivalence
---@param target wavesh.Target
---@return string
local function mode_text(verdict, target)
  if verdict.modes then return "every float mode" end
  local usual, changes = target:wave():mode(), {}
  for _, field in ipairs(target:mode_fields()) do
    local setting = verdict.mode[field.name]
    if setting ~= usual[field.name] then changes[#changes + 1] = field.name .. " " .. setting end
  end
  return #changes == 0 and "the default MODE" or "MODE with " .. text.series(changes, "and")
end

---@param verdict wavesh.Equivalence
---@param target wavesh.Target
function comparison.equiv(verdict, target)
  if not verdict.equal then return show_counterexample(verdict) end
  local what = #verdict.outputs > 0 and names(verdict.outputs) or "memory"
  if #verdict.tolerated > 0 then what = what .. ", but for " .. table.concat(verdict.tolerated, " and ") end
  local where = verdict.where and ", where " .. verdict.where or ""
  if verdict.verdict == "proved" then
    say.wrapped(("%s in %s: by %s"):format(style.good "proved equivalent", what, verdict.method))
    say.wrapped(style.dim(("for every input and EXEC, in %s%s"):format(mode_text(verdict, target), where)))
  elseif verdict.undecided then
    say.wrapped(("%s for %s: %s"):format(style.warning "unknown", what, verdict.reason))
    local search = ("a search of %d inputs found no difference"):format(verdict.tried)
    if verdict.tried > 0 then say.wrapped(style.dim(search)) end
  else
    local outcome = verdict.exhaustive and "equivalent" or "no difference found"
    say.wrapped(("%s in %s%s, with all lanes on: %s"):format(style.good(outcome), what, where, method(verdict)))
  end
  if #verdict.uncompared > 0 then say.wrapped(style.dim("not compared: " .. names(verdict.uncompared))) end
end

return comparison
