-- What `shorten` found. All but the instructions is a comment, so that a line can be pasted.
local say = require "shell.views.say"
local wavesh = require "wavesh"

local style, text = wavesh.style, wavesh.text

local view = {}

---@param uses wavesh.Use[]
---@return string
local function names(uses) return text.series(wavesh.list.pluck(uses, "name"), "and") end

---@param candidate wavesh.Candidate
---@return string
local function remarks_on(candidate)
  local verdict = candidate.verdict == "proved" and style.good "proved" or style.error "not proved"
  local clobbers = #candidate.clobbers > 0 and ", also writes " .. names(candidate.clobbers) or ""
  return ("  ; %d bytes, %s%s"):format(#candidate.inst.bytes, verdict, clobbers)
end

---@param found wavesh.Shortening
function view.shortening(found)
  local width, reasons, room = 0, {}, style.columns() or math.huge
  local function fits(candidate) return #candidate.text + text.width(remarks_on(candidate)) <= room end
  for _, candidate in ipairs(found.candidates) do
    if fits(candidate) then width = math.max(width, #candidate.text) end
  end
  for _, candidate in ipairs(found.candidates) do
    if not fits(candidate) then print(candidate.text) end
    print(text.pad(fits(candidate) and candidate.text or "", width) .. remarks_on(candidate))
    wavesh.list.add_once(reasons, candidate.reason)
  end
  if #found.candidates == 0 then
    say.wrapped(("none of the %d instructions tried gives the same %s"):format(found.tried, names(found.outputs)))
    return
  end
  for _, reason in ipairs(reasons) do print("; not proved: " .. reason) end
  local others = #found.uncompared > 0 and ", but not " .. names(found.uncompared) or ""
  print(style.dim(("; compared %s%s"):format(names(found.outputs), others)))
end

return view
