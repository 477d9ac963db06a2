-- One line as it is copied from a transcript, a listing or a debugger. The prompt reads every line through this, so
-- it keeps to Lua's patterns, which need no compiling.
local wavesh = require "wavesh"

local line = {}

---@class wavesh.listing.Row
---@field number integer of its line
---@field text string what the assembler will get; empty for a line that is skipped
---@field address? integer
---@field written? string the line as it came
---@field label? string one to define before it
---@field starts_function? boolean or a shader
---@field has_code? boolean its comment has the instruction's words
---@field is_branch? boolean its last operand is where it branches to
---@field is_relocation? boolean it was llvm-objdump's line for one
---@field repeats? integer how many times it stands for

-- A longer line is taken for plain assembly, since the patterns for other tools' lines are slow on it.
line.LONGEST = 4096

-- Each is taken off in turn. Its capture is where the rest starts.
local PREFIXES = {
  "^gfx%d[%w:+/-]*>%s*()", -- our prompt
  "^gfx%d[%w:+/-]* [^>]*> %s*()", -- with a label
  "^%.%.%.>%s*()", -- inside a program
  "^[+-]%s+()%w+_", -- a line of a diff
  "^%u[%u%d_]*%-[%u%d_-]+:%s+()%w+_", -- FileCheck's prefix, where it cannot be a label
  "^=>%s+()0x", -- gdb's mark
}

-- Each captures an address and the instruction after it. A few decimal digits would be a label.
local ADDRESSES = {
  "^0x(%x+) <.->:%s+(%a.*)", -- gdb, with a symbol
  "^0x(%x+):%s+(%w+_.*)",
  "^0x(%x+):%s+(exp.*)",
  "^(%x%x%x%x%x%x%x%x+):%s+(%w+_.*)",
  "^(%d%x%x%x+):%s+(%w+_.*)",
  "^(%d%x-[a-fA-F]%x?):%s+(%w+_.*)",
}

local SYMBOL_HEADINGS = { "^%x* ?<(.*)>:$", "^" .. ("%x"):rep(16) .. " (%S.*):$" } -- llvm-objdump's, new and old

local SKIPPED = {
  "^Disassembly of section %S+:$",
  "^%S+:%s+file format [Ee][Ll][Ff]%S+$",
  "^%(gdb%)",
  "^End of assembler dump%.$",
  "^```%w*$",
}

local FAMILIES = {
  s = true, v = true, ds = true, buffer = true, tbuffer = true, flat = true, global = true, scratch = true,
  image = true, lds = true, tensor = true, cluster = true,
}

---For wavesh.pattern: the lines at the start of a text that are instructions without a comment, or are empty.
line.PLAIN_LINES = [[\A(?:[ \t]*+(?:(?:(?:[sv]|l?ds|global|t?buffer|flat|scratch|image|tensor|cluster)_\w++|exp)]]
  .. [[(?: [^;/\r\n]*+)?+)?+\r?\n)*+]]

---Lua would make a float of too many digits. They give the largest integer, which no count or wave size may be.
---@param digits? string
---@return integer?
function line.integer(digits) return digits and (math.tointeger(tonumber(digits)) or math.maxinteger) end

---Whether text starts as an instruction does, on any target.
---@param text string
---@return boolean
function line.is_instruction(text)
  local word = text:match "^([%w_]+)%f[%s;{\0]"
  return word == "exp" or word == "export" or FAMILIES[word and word:match "^(%l+)_"] or false
end

---@param text string
---@return boolean
function line.is_directive(text) return text:find "^%.[%a_][%w_]*%f[%s\0]" ~= nil end

---@param text string
---@return boolean
function line.is_comment(text) return text == "" or text:find "^[#;]" ~= nil or text:find "^//" ~= nil end

---Whether a line has an instruction's words in its comment, as Mesa, RGA and llvm-objdump print them.
---@param text string
---@return boolean
function line.has_code(text)
  local start = text:find("//", 1, true) or text:find(";", 1, true)
  if not start or start == text:find "%S" then return false end
  local words = text:match("^// ?%x+: (.*)", start) or text:match("^; (%x[%x ]*)$", start)
  return words ~= nil and words:find "^%x%x%x%x%x%x%x%x%f[^%w]" ~= nil
end

---LLVM's comment where a shader falls through to the code that a driver adds.
---@param text string
---@return boolean
function line.ends_shader_part(text) return text:find "^%s*; return to shader part epilog" ~= nil end

---The name that a line starts by defining. Compiler Explorer's are demangled, and may hold nearly anything.
---@param text string
---@return string?
function line.label(text)
  local name = text:match "^([%a_.$][%w_.$]*):[^:]" or text:match "^([%a_.$][%w_.$]*):$"
  if name or #text > line.LONGEST or not text:find("(", 1, true) then return name end
  name = text:match "^([%a_(][^;]*):%s*$" or text:match "^([%a_(][^;]*):%s*; @"
  if not name or name:find "\\" then return nil end -- a macro's \() joins the parts of a name
  return name:find "%b()" and name or nil
end

---Without what terminals and web pages add: colours, non-breaking spaces and indentation.
---@param text string
---@return string
function line.plain(text)
  if text:find("\27", 1, true) then text = wavesh.text.uncoloured(text) end
  if text:find("\u{a0}", 1, true) then text = text:gsub("\u{a0}", " ") end
  return wavesh.text.trim(text)
end

---@param text string
---@return string text, integer? address
local function without_address(text)
  for _, pattern in ipairs(ADDRESSES) do
    local address, rest = text:match(pattern)
    if address and line.is_instruction(rest) then return (rest:gsub("%s# .*", "")), tonumber(address, 16) end
  end
  return text
end

---@param text string
---@return string text without what came along with it
---@return integer? address where that told it
---@return string? label where it was objdump's heading for a symbol
function line.clean(text)
  text = line.plain(text)
  if #text > line.LONGEST or line.is_instruction(text) then return text end
  text = text:match "^`+([^`]+)`+$" or text
  for _, prefix in ipairs(PREFIXES) do text = text:sub(text:match(prefix) or 1) end
  for _, pattern in ipairs(SKIPPED) do
    if text:find(pattern) then return "" end
  end
  for _, pattern in ipairs(SYMBOL_HEADINGS) do
    local name = text:match(pattern)
    if name then return "", nil, name end
  end
  return without_address(text)
end

return line
