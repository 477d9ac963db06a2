-- Makes a listing's labels and branches what an assembler can take.
local line = require "wavesh.listing.line"
local wavesh = require "wavesh"

local labels = {}

local NAME = "[%a_.$][%w_.$]*"
local WORD = 4

-- As LLVM, ACO, RGA and llvm-objdump name basic blocks.
local BLOCK_NAMES = { "^%.LBB%d+_%d+$", "^BB%d+$", "^BB%d+_%d*$", "^label_%x+$", "^_?L%d+$" }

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
  local code = row.text:match "^[^;/]*"
  local after_mnemonic = code:match "%f[%w_]s_[%w_]+%s()"
  if not after_mnemonic then return nil end
  local start, operand = code:match("^.*%f[^%s,]()([^%s,]+)%s*$", after_mnemonic)
  return operand, start
end

labels.branch_operand = branch_operand

---@param row wavesh.listing.Row
---@param name string
local function branch_to(row, name)
  local operand, start = branch_operand(row)
  row.text = row.text:sub(1, start - 1) .. name .. row.text:sub(start + #operand)
end

---@param taken table<string, true> the new names are added
---@return fun(name: string): string namer it gives the name itself if that is free, or else name.2, name.3 ...
local function new_namer(taken)
  local counts = {}
  return function(name)
    local candidate = name
    while taken[candidate] do
      counts[name] = (counts[name] or 1) + 1
      candidate = ("%s.%d"):format(name, counts[name])
    end
    taken[candidate] = true
    return candidate
  end
end

---"void ns::sum<int>(int*)" gives "sum".
---@param name string
---@return string
local function plain_name(name)
  local bare = name:gsub("%b<>", ""):gsub("%(anonymous namespace%)", "")
  return bare:match "%f[%w_]([%a_][%w_]*)%(" or bare:match(NAME) or "function"
end

---A trie of demangled names, so that a line is searched for all of them at once. Its keys are tokens.
---@class wavesh.listing.Names
---@field after table<string, wavesh.listing.Names>
---@field plain? string for the name that ends here

---@param text string
---@param at integer
---@return string token a word or one other character; empty at the end
local function token_at(text, at) return text:match("^[%w_]+", at) or text:sub(at, at) end

---@param names wavesh.listing.Names
---@param name string
---@param plain string
local function add_name(names, name, plain)
  local at = 1
  while at <= #name do
    local token = token_at(name, at)
    names.after[token] = names.after[token] or { after = {} }
    names, at = names.after[token], at + #token
  end
  names.plain = plain
end

---The longest name that starts at a place, since one may hold another.
---@param names wavesh.listing.Names?
---@param text string
---@param at integer
---@return string? plain, integer after
local function name_at(names, text, at)
  local plain, after = nil, at
  while names do
    if names.plain then plain, after = names.plain, at end
    local token = token_at(text, at)
    names, at = names.after[token], at + #token
  end
  return plain, after
end

---A name may be in quotes, which are dropped, or follow the .L of a local symbol.
---@param text string
---@param names wavesh.listing.Names
---@return string
local function with_plain_names(text, names)
  local pieces, at = {}, 1
  while at <= #text do
    local prefix = text:match("^%.L", at) or text:match('^"', at) or ""
    local plain, after = name_at(names, text, at + #prefix)
    if plain and prefix == '"' and text:sub(after, after) == '"' then prefix, after = "", after + 1 end
    pieces[#pieces + 1] = plain and prefix .. plain or token_at(text, at)
    at = plain and after or at + #pieces[#pieces]
  end
  return table.concat(pieces)
end

---Gives each demangled name a plain one, wherever it stands.
---@param rows wavesh.listing.Row[]
function labels.simplify(rows)
  local taken, demangled = {}, {}
  for _, row in ipairs(rows) do
    if row.text:find(") ", 1, true) then -- llvm-cxxfilt and c++filt set a suffix such as .kd apart
      row.text = row.text:gsub(" %((%.[%w_.]+)%)", "%1"):gsub(" %[clone (%.[%w_.]+)%]", "%1")
    end
    local name = line.label(row.text) or row.text:match "^s_add[%w_]*%s[^,]*,[^,]*,%s*([%a_(][^;@]*%))@"
    name = name and #name <= line.LONGEST and name:gsub("%)%.[%w_.]+$", ")")
    if name and not taken[name] and not name:find("^" .. NAME .. "$") then demangled[#demangled + 1] = name end
    if name then taken[name] = true end
  end
  if not demangled[1] then return end
  local names, unused = { after = {} }, new_namer(taken)
  for _, name in ipairs(demangled) do add_name(names, name, unused(plain_name(name))) end
  for _, row in ipairs(rows) do
    if row.text:find("(", 1, true) and (row.text:find("@", 1, true) or not line.is_instruction(row.text)) then
      row.text = with_plain_names(row.text, names)
    end
  end
end

---Each shader of a dump, and each part of one, counts its blocks from 0.
---@param parts wavesh.listing.Row[][]
function labels.separate(parts)
  if #parts == 1 then return end
  local unused = new_namer {}
  for _, part in ipairs(parts) do
    local renamed = {}
    for _, row in ipairs(part) do
      local name = line.label(row.text)
      if name then
        renamed[name] = unused(name)
        row.text = renamed[name] .. row.text:sub(#name + 1)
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

---@param part wavesh.listing.Row[]
---@param unused fun(name: string): string
local function label_targets(part, unused)
  local at, origin = {}, nil
  for _, row in ipairs(part) do
    if row.address and at[row.address] then return end -- sections of a relocatable file all start at 0
    if row.address then at[row.address], origin = row, origin or row.address end
  end
  for _, row in ipairs(part) do
    local offset = row.address and math.tointeger(tonumber(branch_operand(row) or ""))
    local target = offset and at[row.address + WORD + WORD * ((offset & 0xffff ~ 0x8000) - 0x8000)]
    if target then
      target.label = target.label or unused(("label_%04x"):format(target.address - origin))
      branch_to(row, target.label)
    end
  end
end

---A branch by a number of words gets a label, where the addresses show its target. It then stays right when a line is
---added, or takes another size than it had.
---@param parts wavesh.listing.Row[][]
---@param defined table<string, true>
function labels.from_addresses(parts, defined)
  local unused = new_namer(defined)
  for _, part in ipairs(parts) do label_targets(part, unused) end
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
