-- Makes a listing's labels and branches what an assembler can take.
local line = require "wavesh.listing.line"
local wavesh = require "wavesh"

local labels = {}

local NAME = "[%a_.$][%w_.$]*"
local WORD = 4

-- As LLVM, ACO, RGA and llvm-objdump name basic blocks.
local BLOCK_NAMES = { "^%.LBB%d+_%d+$", "^BB%d+_?%d*$", "^label_%x+$", "^_?L%d+$" }

---@param name string
---@return boolean
function labels.is_block(name)
  for _, pattern in ipairs(BLOCK_NAMES) do
    if name:find(pattern) then return true end
  end
  return false
end

---@param mnemonic string
---@param targets wavesh.Target[]
---@return boolean
local function is_direct_branch(mnemonic, targets)
  for _, target in ipairs(targets) do
    local opcode = target:opcode(mnemonic)
    if opcode then return opcode.traits.direct == true end
  end
  return false
end

---Marks the rows whose last operand says where they branch to.
---@param rows wavesh.listing.Row[]
---@param target? wavesh.Target
function labels.find_branches(rows, target)
  local targets, known = target and { target } or wavesh.generations(), {}
  for _, row in ipairs(rows) do
    local mnemonic = row.text:match "^s_[%w_]+%f[%s]" or row.text:match "^[%w_.$]+:%s*(s_[%w_]+)%s"
    if mnemonic and known[mnemonic] == nil then known[mnemonic] = is_direct_branch(mnemonic, targets) end
    row.is_branch = known[mnemonic]
  end
end

---@param row wavesh.listing.Row
---@return string? operand, integer? start
local function branch_operand(row)
  if not row.is_branch then return nil end
  local start, operand = row.text:match "^[^;/]*":match "^.-s_[%w_]+%s.-()([^%s,]+)%s*$"
  return operand, start
end

labels.branch_operand = branch_operand

---@param row wavesh.listing.Row
---@param name string
local function branch_to(row, name)
  local operand, start = branch_operand(row)
  row.text = row.text:sub(1, start - 1) .. name .. row.text:sub(start + #operand)
end

---@param name string
---@param taken table<string, any>
---@return string
local function unused(name, taken)
  local candidate, count = name, 1
  while taken[candidate] do candidate, count = ("%s.%d"):format(name, count + 1), count + 1 end
  return candidate
end

---"void ns::sum<int>(int*)" gives "sum".
---@param name string
---@return string
local function plain_name(name)
  local bare = name:gsub("%b<>", ""):gsub("%(anonymous namespace%)", "")
  return bare:match "([%a_][%w_]*)%(" or bare:match(NAME) or "function"
end

---@param text string
---@param old string
---@param new string
---@return string
local function replace(text, old, new)
  if not text:find(old, 1, true) then return text end
  local pattern = old:gsub("%p", "%%%0")
  local start = old:find "^%(" and "" or "%f[%w_]"
  return (text:gsub("%.L" .. pattern, ".L" .. new):gsub('("?)' .. start .. pattern .. "%1", new))
end

---Gives each demangled name a plain one, wherever it stands.
---@param rows wavesh.listing.Row[]
function labels.simplify(rows)
  local taken, demangled, plain = {}, {}, {}
  for _, row in ipairs(rows) do
    if row.text:find(") ", 1, true) then -- llvm-cxxfilt and c++filt set a suffix such as .kd apart
      row.text = row.text:gsub(" %((%.[%w_.]+)%)", "%1"):gsub(" %[clone (%.[%w_.]+)%]", "%1")
    end
    local name = line.label(row.text) or row.text:match "^s_add[%w_]*%s[^,]*,[^,]*,%s*([%a_(][^;@]*%))@"
    name = name and name:gsub("%)%.[%w_.]+$", ")")
    if name and not taken[name] and not name:find("^" .. NAME .. "$") then demangled[#demangled + 1] = name end
    if name then taken[name] = true end
  end
  for _, name in ipairs(demangled) do
    plain[name] = unused(plain_name(name), taken)
    taken[plain[name]] = true
  end
  table.sort(demangled, function(a, b) return #a > #b end) -- one may hold another
  for _, row in ipairs(rows) do
    if demangled[1] and (row.text:find("@", 1, true) or not line.is_instruction(row.text)) then
      for _, name in ipairs(demangled) do row.text = replace(row.text, name, plain[name]) end
    end
  end
end

---Each shader of a dump, and each part of one, counts its blocks from 0.
---@param parts wavesh.listing.Row[][]
function labels.separate(parts)
  if #parts == 1 then return end
  local taken = {}
  for _, part in ipairs(parts) do
    local renamed = {}
    for _, row in ipairs(part) do
      local name = line.label(row.text)
      if name then
        renamed[name] = unused(name, taken)
        taken[renamed[name]], row.text = true, renamed[name] .. row.text:sub(#name + 1)
      end
    end
    for _, row in ipairs(part) do
      local name = renamed[branch_operand(row)]
      if name then branch_to(row, name) end
    end
  end
end

---@param rows wavesh.listing.Row[]
---@return table<string, true> names of labels and variables
function labels.defined(rows)
  local names = {}
  for _, row in ipairs(rows) do
    local text = row.text
    local name = line.label(text) or text:match("^(" .. NAME .. ")%s*=") or text:match("^%.%a+%s+(" .. NAME .. ")%s*,")
    if name then names[name] = true end
  end
  return names
end

---A branch by a number of words gets a label, where the addresses show its target. It then stays right when a line is
---added, or takes another size than it had.
---@param part wavesh.listing.Row[]
---@param defined table<string, true>
function labels.from_addresses(part, defined)
  local at, origin = {}, nil
  for _, row in ipairs(part) do
    if row.address and at[row.address] then return end -- sections of a relocatable file all start at 0
    if row.address then at[row.address], origin = row, origin or row.address end
  end
  for _, row in ipairs(part) do
    local offset = row.address and math.tointeger(tonumber(branch_operand(row) or ""))
    local target = offset and at[row.address + WORD + WORD * ((offset & 0xffff ~ 0x8000) - 0x8000)]
    if target then
      target.label = target.label or unused(("label_%04x"):format(target.address - origin), defined)
      defined[target.label] = true
      branch_to(row, target.label)
    end
  end
end

---Nearly any excerpt of a compiler's output has a branch that leaves it.
---@param rows wavesh.listing.Row[]
---@param defined table<string, true>
---@param warn wavesh.listing.Warn
function labels.close_excerpt(rows, defined, warn)
  for _, row in ipairs(wavesh.list.slice(rows, 1)) do
    local name = branch_operand(row)
    if name and not defined[name] and labels.is_block(name) then
      warn(row, name .. " is not here, so it is taken for the end")
      defined[name], rows[#rows + 1] = true, { number = rows[#rows].number + 1, text = name .. ":" }
    end
  end
end

return labels
