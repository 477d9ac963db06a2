-- What drivers and debuggers print: stretches of code, each under a heading, among statistics, IR and source lines.
local line = require "wavesh.listing.line"
local wavesh = require "wavesh"

local dump = {}

---@class wavesh.listing.Heading
---@field pattern string
---@field word string a plain part of it
---@field starts_function? boolean
---@field has_source? boolean lines of the source program come between the instructions

---@type wavesh.listing.Heading[]
local HEADINGS = {
  { pattern = "^disasm:$", word = "sm:", starts_function = true }, -- RADV
  { pattern = "^shader: MESA_SHADER_", word = "MESA" },
  { pattern = "^[%a ]+ Shader[%a ()]*:$", word = "Shader", starts_function = true }, -- both of Mesa's drivers
  { pattern = "^%*%*%* SHADER %u+ %*%*%*$", word = "SHADER" },
  { pattern = "^/%* constant data %*/$", word = "/* constant" },
  { pattern = "^SHADER KEY$", word = "SHADER" }, -- radeonsi
  { pattern = "^Shader [%w ]+ disassembly:$", word = "Shader" },
  { pattern = "^shader [%w_]+$", word = "shader", starts_function = true }, -- RGA
  -- rocgdb, and then ROCm's debug agent
  { pattern = "^Dump of assembler code ", word = "ump of", starts_function = true, has_source = true },
  { pattern = "^Disassembly for function ", word = "ly for", starts_function = true, has_source = true },
}

---@param text string trimmed
---@return wavesh.listing.Heading?
function dump.heading(text)
  if #text > line.LONGEST or line.is_instruction(text) then return nil end
  for _, heading in ipairs(HEADINGS) do
    if text:find(heading.pattern) then return heading end
  end
  return nil
end

---A quick look at many lines at once.
---@param text string
---@return boolean
function dump.may_have_heading(text)
  for _, heading in ipairs(HEADINGS) do
    if text:find(heading.word, 1, true) then return true end
  end
  return false
end

---How many more times the instruction above comes, in ACO's dumps.
---@param text string
---@return integer?
function dump.repeat_count(text) return line.integer(text:match "^%(then repeated (%d+) times?%)$") end

---@param row wavesh.listing.Row
---@return boolean
local function could_be_code(row)
  local text = row.text
  return line.is_comment(text) or line.is_instruction(text) or text:find "^[%w_.$]+:%s*%f[;\0]" ~= nil
    or dump.repeat_count(text) ~= nil
end

---The rows from the first that is sure to be code to the last, with the labels and instructions on either side.
---@param part wavesh.listing.Row[]
---@param is_sure fun(row: wavesh.listing.Row): boolean
---@return integer first, integer last
local function extent(part, is_sure)
  local first, last
  for index, row in ipairs(part) do
    if is_sure(row) then first, last = first or index, index end
  end
  if not first then return 1, 0 end
  while part[first - 1] and could_be_code(part[first - 1]) do first = first - 1 end
  while part[last + 1] and could_be_code(part[last + 1]) do last = last + 1 end
  return first, last
end

---`disassemble /m` orders instructions by their source lines.
---@param part wavesh.listing.Row[]
local function check_order(part)
  local previous = 0
  for _, row in ipairs(part) do
    if row.address and math.ult(row.address, previous) then
      local note = "in gdb, use disassemble /s, not /m"
      wavesh.fail { message = "the addresses are out of order", note = note, line = row.number }
    end
    previous = row.address or previous
  end
end

---Skips all but the code. Text without a heading is left as it is, and so is a source with directives, where a
---heading can only be prose in a comment.
---@param rows wavesh.listing.Row[]
---@param warn wavesh.listing.Warn
---@return wavesh.listing.Row[][] parts the rows under each heading that has code
---@return integer? wave_size where the dump states it
function dump.apply(rows, warn)
  for _, row in ipairs(rows) do
    if line.is_directive(row.text) and not row.has_code then return { rows } end
  end
  local parts, has_words, wave_size = { {} }, false, nil
  for _, row in ipairs(rows) do
    local heading = dump.heading(row.text)
    if row.text == "/* constant data */" then warn(row, "the shader's constant data is left out") end
    has_words = has_words or row.has_code == true
    wave_size = wave_size or line.integer(row.text:match "^wave_size%((%d+)%)")
    if heading then
      parts[#parts + 1] = { heading = heading }
      row.text, row.starts_function = "", heading.starts_function
    end
    table.insert(parts[#parts], row)
  end
  if #parts == 1 then return parts end

  -- The IR that Mesa prints has mnemonics too, but no words.
  local function is_sure(row)
    if has_words then return row.has_code end
    return line.is_instruction(row.text)
  end
  local with_code = {}
  for _, part in ipairs(parts) do
    local first, last = extent(part, is_sure)
    local has_source = part.heading and part.heading.has_source
    for index, row in ipairs(part) do
      if index < first or index > last or has_source and not line.is_instruction(row.text) then
        row.text, row.has_code = "", false
      end
    end
    if has_source then check_order(part) end
    if first <= last then with_code[#with_code + 1] = part end
  end
  if #with_code == 0 then wavesh.fail "this dump has no instructions" end
  return with_code, wave_size
end

return dump
