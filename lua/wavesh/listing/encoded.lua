-- Lines that have an instruction's words beside its text.
local dump = require "wavesh.listing.dump"
local line = require "wavesh.listing.line"
local wavesh = require "wavesh"

local encoded = {}

---@param text string
---@param target wavesh.Target
---@return boolean
local function is_for_other_wave_size(text, target)
  local has_other, other = pcall(wavesh.target, target.name, { wave = target.wave_size == 32 and 64 or 32 })
  return has_other and other:encode(text) ~= nil
end

---Whether text, which does not assemble, is another tool's way to write an instruction.
---@param text string
---@param inst wavesh.Inst
---@return boolean
local function stands_for(text, inst)
  local mnemonic = text:match "^[%w_]*":lower():gsub("_dpp$", ""):gsub("_sdwa$", ""):gsub("_e%d%d$", "")
  local named = inst.target:opcode(mnemonic)
  if not named then return text:find "^integer addition %+ clamp" ~= nil end -- ACO's, for what LLVM did not decode
  return named.mnemonic == inst.mnemonic and not is_for_other_wave_size(text, inst.target)
end

---@class wavesh.ListedInst
---@field inst? wavesh.Inst
---@field why? wavesh.Diagnostic without an instruction
---@field code? wavesh.Hex where the instruction is the one in the comment
---@field is_exact? boolean its text assembles to that code
---@field is_foreign? boolean its text does not assemble
---@field conflict? string where the code in the comment is something else

---A line of a listing has both text and code. The code is exact, so it is taken, unless the text says something
---else: then the text was edited, or the listing is for another target.
---@param text string cleaned
---@param target wavesh.Target
---@return wavesh.ListedInst
function encoded.instruction(text, target)
  local inst, why = target:encode(text, { permissive = true })
  local code = wavesh.hex(text)
  if not code or not code.from_listing then return { inst = inst, why = why } end
  if inst and inst.bytes == code.bytes then return { inst = inst, code = code, is_exact = true } end
  local listed = target:decode(code.bytes)
  if listed and listed.bytes ~= code.bytes then listed = nil end
  if inst and listed and inst.text == listed.text then return { inst = listed, code = code } end
  if listed and not inst and stands_for(text, listed) then return { inst = listed, code = code, is_foreign = true } end
  local conflict = "the code in the comment is %s on %s, so the text was taken"
  return { inst = inst, why = why, conflict = conflict:format(listed and listed.text or "no instruction", target.name) }
end

---@param inst wavesh.Inst
---@return string text that assembles to the same bytes
local function exact_text(inst)
  if inst.target:encode(inst.text) == inst then return inst.text end
  return (".long 0x%s ; %s"):format(inst.hex:gsub(" ", ", 0x"), inst.text)
end

---@param text string
---@param defined table<string, true>
---@return boolean
local function uses_symbol(text, defined)
  for name in text:match "^[^;/]*":gmatch "[%s,]([%a_.$][%w_.$]*)" do
    if defined[name] then return true end
  end
  return false
end

---@param rows wavesh.listing.Row[]
---@param target wavesh.Target
---@param defined table<string, true>
---@param warn wavesh.listing.Warn
function encoded.take_code(rows, target, defined, warn)
  local has_conflict = false
  for _, row in ipairs(rows) do
    if row.has_code and row.text:find "^[^.;#]" and not uses_symbol(row.text, defined) then
      local listed = encoded.instruction(row.text, target)
      if listed.is_foreign then warn(row, "where the text is not in LLVM's syntax, the code beside it is taken") end
      if listed.inst and listed.conflict and not has_conflict then
        has_conflict = true
        warn(row, listed.conflict)
      end
      if listed.code and not listed.is_exact then row.text = exact_text(listed.inst) end
    end
  end
end

---Reads the addresses, and gives back what a listing folds away: ACO's repeats, and the zeros behind objdump's "...".
---@param rows wavesh.listing.Row[]
function encoded.unfold(rows)
  local previous, previous_end, zeros
  for _, row in ipairs(rows) do
    local count, code = dump.repeat_count(row.text), row.has_code and wavesh.hex(row.text)
    if count and not previous then wavesh.fail { message = "there is no instruction to repeat", line = row.number } end
    if count then
      previous.repeats, row.text = count + 1, ""
    elseif row.text == "..." and previous_end then
      zeros, row.text = row, ""
    elseif code or line.is_instruction(row.text) then
      row.address = row.address or code and code.address or nil
      local gap = zeros and row.address and row.address - previous_end
      if gap and gap > 0 then zeros.text = ".zero " .. gap end
      previous, previous_end, zeros = row, code and code.address and code.address + #code.bytes, nil
    end
  end
end

return encoded
