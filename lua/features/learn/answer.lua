-- Reads an answer: assembly or machine code, and never Lua. It can read no file.
local wavesh = require "wavesh"

---@class learn.Answer
---@field code string
---@field insts wavesh.Inst[]
---@field lines string[] the text of each

local answer = {}

---@param line string
---@return string lines one for each instruction that `then` joins
local function without_then(line)
  local code = line:sub(1, (line:find ";" or line:find "//" or 0) - 1)
  return code:gsub("%sthen%s", "\n") .. line:sub(#code + 1)
end

---@param exercise learn.Exercise
---@param source string
---@return string code
local function assemble(exercise, source)
  local hex = wavesh.hex(source)
  if hex and hex.bytes ~= "" and not hex.from_listing then return hex.bytes end
  if exercise.in_hex then wavesh.fail("this answer must be machine code, in hex", "type answer and its digits") end
  return (exercise.target:assemble(source:gsub("[^\n]+", without_then), { file = "answer", forbid_files = true }))
end

---An s_endpgm at the end is left out: it changes nothing, and does not count towards a limit.
---@param exercise learn.Exercise
---@param source string
---@return learn.Answer
function answer.read(exercise, source)
  local code, insts, offset = assemble(exercise, source), {}, 0
  while offset < #code do
    local inst = assert(exercise.target:decode(code, offset))
    if not inst.legal then error(inst.warnings[1]) end
    insts[#insts + 1], offset = inst, offset + #inst.bytes
  end
  if insts[1] and insts[#insts].mnemonic == "s_endpgm" then insts[#insts] = nil end
  if #insts == 0 then wavesh.fail "the answer has no instruction" end
  local lines = wavesh.list.pluck(insts, "text")
  return { code = table.concat(wavesh.list.pluck(insts, "bytes")), insts = insts, lines = lines }
end

---@param exercise learn.Exercise
---@param given learn.Answer
local function check_keeps_listing(exercise, given)
  local spare = wavesh.list.join(given.lines)
  for _, line in ipairs(answer.read(exercise, exercise.listing or "").lines) do
    table.remove(spare, wavesh.list.find(spare, line) or wavesh.fail("the answer must keep " .. line))
  end
end

---Refuses an answer that is not in the form that the exercise asks for.
---@param exercise learn.Exercise
---@param given learn.Answer
function answer.check_form(exercise, given)
  if #given.insts > (exercise.most_instructions or math.huge) then
    wavesh.fail(("the answer has %d instructions, and may have %d"):format(#given.insts, exercise.most_instructions))
  end
  if #given.code > (exercise.most_bytes or math.huge) then
    wavesh.fail(("the answer takes %d bytes, and may take %d"):format(#given.code, exercise.most_bytes))
  end
  if exercise.keeps_listing then check_keeps_listing(exercise, given) end
  local objection = exercise.objection and exercise.objection(given.insts)
  if objection then wavesh.fail(objection) end
end

return answer
