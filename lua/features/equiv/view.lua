-- What `wavesh equiv` prints.
local say = require "shell.views.say"
local wavesh = require "wavesh"
local style, text = wavesh.style, wavesh.text

local view = {}

local PAINTS = { proved = "good", refuted = "error", unknown = "warning" }
local GROUNDS = {
  signature = "by its IR signature",
  default = "as it has no IR signature",
  option = "as asked",
  kernel = "as it is a kernel",
  excerpt = "as its end is not shown",
}
local INDENT = (" "):rep(9)

---@param verdict wavesh.FunctionVerdict
---@return string
local function heading(verdict)
  local places = {}
  for _, key in ipairs { "file", "checks", "target" } do places[#places + 1] = verdict[key] end
  local name = text.safe(verdict.name ~= "" and wavesh.demangle(verdict.name, "signature") or "the code without a name")
  return places[1] and name .. " " .. style.dim(text.safe(("(%s)"):format(table.concat(places, ", ")))) or name
end

---@param verdict wavesh.FunctionVerdict
---@return string
local function scope(verdict)
  if verdict.identical then return "the instructions are the same" end
  local compared = text.series(wavesh.list.join(verdict.compared, { "stores" }), "and")
  local parts = { ("compared %s, %s"):format(compared, GROUNDS[verdict.compared_by]) }
  parts[#parts + 1] = verdict.tolerated[1] and "but for " .. text.series(verdict.tolerated, "and")
  parts[#parts + 1] = verdict.where and "where " .. verdict.where
  parts[#parts + 1] = verdict.aligned_loads and "where scalar loads are aligned" or nil
  parts[#parts + 1] = verdict.mode and "mode = " .. verdict.mode
  return table.concat(parts, "; ")
end

---@param example wavesh.Counterexample
local function show_counterexample(example)
  for _, line in ipairs(example.assignments) do print(INDENT .. line) end
  for _, line in ipairs(example.memory) do print(INDENT .. "; " .. line) end
  local lane = example.lane > 0 and (" in lane %d"):format(example.lane) or ""
  for _, side in ipairs { { "old", example.a }, { "new", example.b } } do
    local result = side[2]
    print(("%s; the %s code gives %s%s: %s"):format(INDENT, side[1], result.name, lane, result.hex))
  end
end

---@param verdict wavesh.FunctionVerdict
function view.verdict(verdict)
  local detail = verdict.verdict == "unknown" and text.safe(verdict.reason) or scope(verdict)
  local word = text.pad(style[PAINTS[verdict.verdict]](verdict.verdict), #INDENT)
  say.wrapped(("%s%s: %s"):format(word, heading(verdict), detail), INDENT)
  if verdict.counterexample then show_counterexample(verdict.counterexample) end
  for _, note in ipairs(verdict.notes or {}) do say.wrapped(INDENT .. style.dim("note: " .. note), INDENT) end
end

---@param verdicts wavesh.FileVerdicts
function view.counts(verdicts)
  print(("%d proved, %d refuted, %d unknown"):format(verdicts.proved, verdicts.refuted, verdicts.unknown))
end

return view
