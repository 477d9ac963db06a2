-- A sweep's summary: reading what it is against, and putting what the library found into words.
local results = require "wavesh.explore.results"
local wavesh = require "wavesh"

local summary = {}

---@class wavesh.SummaryOptions: wavesh.PassOptions
---@field ignore_nan? boolean against other code, any NaN equals any other
---@field map? boolean ask for the summary's `map`

---A row that a summary points to.
---@class wavesh.Witness
---@field row integer
---@field error number
---@field at string its settings: "round32=up v1=0x40400000 (3.0)"
---@field result wavesh.Result
---@field expected wavesh.Result the other code's, or the reference's value rounded to nearest even
---@field exact? number the reference's value

---@class wavesh.ErrorBin
---@field above? number absent for the errors of 0
---@field limit number
---@field count integer

---The axes that have several values, cut into equal parts.
---@class wavesh.SweepMap
---@field axes integer[] one or two places in the sweep's `axes`; the last runs along a row
---@field rows integer
---@field columns integer
---@field cells number[] row by row, the largest error or result, as wsh_sweep_map has them

---@class wavesh.Summary: wavesh.Pass
---@field against? string "rcp(v1)", or the other code
---@field reference? wavesh.Reference
---@field result? { name: string, type: string, width: integer } the register that was compared
---@field unit? string "ulp", for floats
---@field compared integer
---@field different integer
---@field not_finite integer differences with an infinity or a NaN on either side, which have no error
---@field opposite_zeros integer differences only in the sign of a zero
---@field not_run integer
---@field obstacle? string why the first of those did not
---@field worst? wavesh.Witness the first with the largest error
---@field first_different? wavesh.Witness
---@field first_not_finite? wavesh.Witness
---@field histogram? wavesh.ErrorBin[] from the first bin that has rows to the last; absent for plain bits
---@field map? wavesh.SweepMap

---@class wavesh.ReferenceCall
---@field reference integer its place in wavesh.references()
---@field [integer] integer the axes that it takes

---@param sweep wavesh.Sweep
---@param text string? "v1, v2"; without it, every register that is swept
---@return integer[] axes
local function argument_axes(sweep, text)
  local names, axes = wavesh.list.pluck(sweep.axes, "name"), {}
  for index, axis in ipairs(text and {} or sweep.axes) do axes[#axes + 1] = axis.use and index or nil end
  for name in (text or ""):gmatch "[^,%s]+" do
    local index = wavesh.list.find(names, name:lower())
    if not (index and sweep.axes[index].use) then
      wavesh.fail(("%s is not a register that is swept"):format(name), "an axis may have one value, as in v2=3")
    end
    axes[#axes + 1] = index
  end
  return axes
end

---@param sweep wavesh.Sweep
---@param text string
---@return wavesh.ReferenceCall? call nothing if the text may be an instruction
function summary.call(sweep, text)
  local name, rest = text:match "^%s*(%a%w*)%s*(.-)%s*$"
  local is_call = rest == "" or rest and rest:find "^%b()$"
  local is_formula = not text:find "_" and text:find "[-+*/^]"
  if not (is_call or is_formula) then return nil end
  local references = wavesh.references()
  local names = wavesh.list.pluck(references, "name")
  local index = is_call and wavesh.list.find(names, name:lower())
  if not index then
    wavesh.fail(("there is no reference function '%s'"):format(is_call and name or text),
      "they are " .. wavesh.text.series(names, "and"))
  end
  local call = argument_axes(sweep, rest:match "^%((.*)%)$") --[[@as wavesh.ReferenceCall]]
  local wanted = references[index].arguments
  if #call ~= wanted then
    wavesh.fail(("%s takes %s, not %d"):format(name, wavesh.text.count(wanted, "swept register"), #call),
      ("name them, as in %s(%s)"):format(name, table.concat({ "v1", "v2", "v3" }, ", ", 1, wanted)))
  end
  call.reference = assert(index)
  return call
end

---@param result wavesh.Result one that is described
---@return string text "0x40400000 (3.0)"
local function result_text(result)
  if not result.value then return assert(result.hex) end
  return (result.value:find "^%(" and "%s %s" or "%s (%s)"):format(result.hex, result.value)
end

---@param axis wavesh.Axis
---@param value any
---@param target wavesh.Target
---@return wavesh.Result? input nothing unless the axis is a register
function summary.input_of(axis, value, target)
  local use = axis.use
  return use and results.described({ name = use.name, type = use.type, width = use.bits, bits = value }, target)
end

---@param witness wavesh.Witness
---@param sweep wavesh.Sweep
---@param is_reference boolean
local function describe_witness(witness, sweep, is_reference)
  local row, settings = assert(sweep:rows(witness.row, witness.row)()), {}
  local target, result = row.inst.target, row.results[1]
  for index, axis in ipairs(sweep.axes) do
    local input = summary.input_of(axis, row.values[axis.name], target)
    settings[index] = ("%s=%s"):format(axis.name, input and result_text(input) or row.values[axis.name])
  end
  local expected = { name = result.name, type = result.type, width = result.width, bits = witness.expected }
  if is_reference then
    local of = assert(wavesh.value.type(result.type, target))
    expected.type, expected.width = of.element, of.width
  else
    witness.exact = nil
  end
  witness.at, witness.result = table.concat(settings, " "), results.described(result, target)
  witness.expected = results.described(expected, target)
end

---@param bins wavesh.ErrorBin[]
---@return wavesh.ErrorBin[]
local function bins_in_use(bins)
  local first, last = nil, 0
  for index, bin in ipairs(bins) do
    bin.above = index > 1 and bins[index - 1].limit or nil
    if bin.count > 0 then first, last = first or index, index end
  end
  return wavesh.list.slice(bins, first or 1, last)
end

---@param found wavesh.Summary as the library gives it
---@param sweep wavesh.Sweep
---@param call? wavesh.ReferenceCall
---@param other? wavesh.Inst[]
function summary.describe(found, sweep, call, other)
  if found.compared == 0 and found.obstacle then wavesh.fail("no row runs: " .. found.obstacle) end
  if other then found.against = table.concat(wavesh.list.pluck(other, "text"), " then ") end
  if call then
    local names = {}
    for index, axis in ipairs(call) do names[index] = sweep.axes[axis].name end
    found.reference = wavesh.references()[call.reference]
    found.against = ("%s(%s)"):format(found.reference.name, table.concat(names, ", "))
  end
  local of = found.result and wavesh.value.type(found.result.type)
  found.unit = of and of.kind == "float" and "ulp" or nil
  local argument = call and wavesh.value.type(sweep.axes[call[1]].type)
  if of and argument and argument.count < of.count then
    local judged = argument.count == 1 and "element is" or argument.count .. " elements are"
    table.insert(found.notes, ("of what is written to %s, only the lowest %s judged"):format(found.result.name, judged))
  end
  found.histogram = found.histogram and bins_in_use(found.histogram)
  for _, key in ipairs { "worst", "first_different", "first_not_finite" } do
    if found[key] then describe_witness(found[key], sweep, call ~= nil) end
  end
end

---@param number number
---@return string text with four decimals at most, rounded up so that it is still a bound
local function error_text(number)
  if number >= 1e15 or number > 0 and number < 1e-4 then return ("%.4g"):format(number) end
  return (("%.4f"):format(math.ceil(number * 1e4) / 1e4):gsub("%.?0+$", ""))
end

---@param limit number
---@return string
local function limit_text(limit)
  if limit == math.huge then return "inf" end
  return limit > 4096 and ("2^%.0f"):format(math.log(limit, 2)) or error_text(limit)
end

---@param found wavesh.Summary
---@param bin wavesh.ErrorBin
---@return string text "0.25 to 0.375", or "3 to 4" where errors are whole numbers
function summary.bin_text(found, bin)
  if not bin.above or not found.reference and bin.limit <= 2 then return limit_text(bin.limit) end
  local is_whole = not found.reference and bin.above < 4096
  return ("%s to %s"):format(limit_text(bin.above + (is_whole and 1 or 0)), limit_text(bin.limit))
end

---@param witness wavesh.Witness
---@return string
local function witness_text(witness)
  local wanted = witness.exact and "the exact value is " .. wavesh.value.float_text(witness.exact)
    or "the other is " .. result_text(witness.expected)
  return ("at %s: %s is %s, and %s"):format(witness.at, witness.result.name, result_text(witness.result), wanted)
end

---What a summary found, but for its histogram. A line that starts with spaces belongs to the one before.
---@param found wavesh.Summary
---@return string[]
function summary.lines(found)
  if found.compared == 0 then return { "no row was compared" } end
  local function add(lines, line, witness)
    lines[#lines + 1] = line
    lines[#lines + 1] = witness and "  " .. witness_text(witness)
  end
  local against = found.reference and found.against .. ", rounded to nearest even" or found.against
  local share = 100 * found.different / found.compared
  local lines = { ("%s against %s"):format(found.result.name, against) }
  add(lines, ("%d of %s %s%s"):format(found.different, wavesh.text.count(found.compared, "row"),
    found.different == 1 and "differs" or "differ", share >= 0.01 and (" (%.4g%%)"):format(share) or ""))
  if found.worst then
    local unit = found.unit and " " .. found.unit or ""
    add(lines, ("the largest error is %s%s"):format(error_text(found.worst.error), unit), found.worst)
  elseif found.different > found.not_finite then
    add(lines, "the first difference is", found.first_different)
  end
  if found.opposite_zeros > 0 then
    add(lines, ("in %d of the differences the sides are zeros of opposite signs"):format(found.opposite_zeros))
  end
  if found.not_finite > 0 then
    add(lines, ("in %d of the differences a side is infinite or a NaN, first"):format(found.not_finite),
      found.first_not_finite)
  end
  if found.not_run > 0 then
    add(lines, ("%s did not run: %s"):format(wavesh.text.count(found.not_run, "more row"), found.obstacle))
  end
  return lines
end

return summary
