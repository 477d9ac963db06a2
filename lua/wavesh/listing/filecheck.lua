-- The instructions that the FileCheck lines of an LLVM test expect.
local line = require "wavesh.listing.line"
local wavesh = require "wavesh"

local filecheck = {}

---@class wavesh.listing.Check
---@field prefix string
---@field directive? string "NEXT", "DAG" ...
---@field count? integer of a COUNT directive
---@field pattern string
---@field is_comment boolean it follows a comment's mark, as it does in a test

local DIRECTIVES = { NEXT = true, DAG = true, LABEL = true, SAME = true, NOT = true, EMPTY = true }
local NO_PREFIXES = { RUN = true, COM = true, NOTE = true, TODO = true, FIXME = true, XXX = true, WARNING = true }

---@param text string
---@return wavesh.listing.Check?
local function parse(text)
  local mark, name, pattern = text:match("^([;#/]*)%s*(%a[%w_-]*):%s*(.*)", text:match "^%+?%s*()")
  if not name or NO_PREFIXES[name] then return nil end
  local check = { prefix = name, pattern = pattern, is_comment = mark ~= "" }
  local counted, count = name:match "^(.+)%-COUNT%-(%d+)$"
  local prefix, directive = name:match "^(.+)%-(%u+)$"
  if counted then
    check.prefix, check.directive, check.count = counted, "COUNT", line.integer(count)
  elseif DIRECTIVES[directive] then
    check.prefix, check.directive = prefix, directive
  end
  -- Anchors, and regular expressions for blanks, match no part of an instruction.
  check.pattern = wavesh.text.trim((pattern:gsub("{{[ *+^$]*}}", " ")))
  return check
end

filecheck.parse = parse

---Whether a line can only be FileCheck's. Others, such as "; GFX9: ; %bb.0:", are known by their prefix.
---@param check? wavesh.listing.Check
---@return boolean
local function is_plain_to_see(check)
  if not check or check.directive then return check ~= nil end
  local could_be_label = not check.is_comment and not check.prefix:find "-"
  return not could_be_label and not check.prefix:find "%l" and line.is_instruction(check.pattern)
end

---@param text string trimmed
---@return boolean
function filecheck.is_check(text) return is_plain_to_see(parse(text)) end

---@param pattern string
---@return integer? first, integer? last of the first regular expression or variable before any comment
local function find_wildcard(pattern)
  local code = pattern:match "^[^;]*"
  local first = code:find "{{" or code:find "%[%[[^[]"
  return first, first and (select(2, code:find("[]}][]}]", first)) or #code)
end

filecheck.find_wildcard = find_wildcard

---The instruction of a line that can run alone.
---@param text string trimmed
---@return string?
function filecheck.instruction(text)
  local check = parse(text)
  if not (check and is_plain_to_see(check)) or check.directive == "NOT" or check.count then return nil end
  return line.is_instruction(check.pattern) and not find_wildcard(check.pattern) and check.pattern or nil
end

---@param rows wavesh.listing.Row[]
---@return table<wavesh.listing.Row, wavesh.listing.Check>
local function find_checks(rows)
  local checks, prefixes = {}, {}
  for _, row in ipairs(rows) do
    local check = parse(row.text)
    checks[row] = check
    if check and is_plain_to_see(check) then prefixes[check.prefix] = true end
  end
  for row, check in pairs(checks) do
    if not prefixes[check.prefix] then checks[row] = nil end
  end
  return checks
end

---@param check wavesh.listing.Check
---@return boolean
local function expects_code(check)
  if check.directive == "NOT" or check.directive == "LABEL" or check.directive == "SAME" then return false end
  return line.is_instruction(check.pattern) or check.pattern:find "^[%w_]*{{" ~= nil
end

---@param rows wavesh.listing.Row[]
---@param checks table<wavesh.listing.Row, wavesh.listing.Check>
---@return string? prefix
local function only_prefix(rows, checks)
  local prefixes, seen, second = {}, {}, nil
  for _, row in ipairs(rows) do
    local check = checks[row]
    if check and not seen[check.prefix] and expects_code(check) then
      seen[check.prefix], prefixes[#prefixes + 1] = true, check.prefix
    end
    if prefixes[2] then second = second or row end
  end
  if not second then return prefixes[1] end
  wavesh.fail {
    message = ("these lines mix the FileCheck prefixes %s"):format(wavesh.text.series(prefixes, "and")),
    note = "each may be for another target; keep one target's lines, and give them one prefix",
    line = second.number,
  }
end

---@param row wavesh.listing.Row
---@param pattern string
local function refuse_wildcard(row, pattern)
  local first, last = find_wildcard(pattern)
  if not first then return end
  local wildcard = pattern:sub(first, last)
  local kind = wildcard:find "^{" and "regular expression" or "variable"
  wavesh.fail {
    message = ("%s is a FileCheck %s, which cannot be run"):format(wildcard, kind),
    note = "write what it stands for, or paste the output of llc",
    line = row.number,
    text = row.text,
    column = row.text:find(wildcard, 1, true),
    length = #wildcard,
  }
end

---@param rows wavesh.listing.Row[]
---@param checks table<wavesh.listing.Row, wavesh.listing.Check>
---@param prefix string
---@param warn wavesh.listing.Warn
local function take_patterns(rows, checks, prefix, warn)
  local previous, has_code = nil, false
  for _, row in ipairs(rows) do
    local check = checks[row]
    if check and check.directive == "LABEL" then
      local name = check.pattern:match "^@?([%a_.$][%w_.$]*):?$"
      row.text, row.starts_function, has_code = name and name .. ":" or "", true, false
    elseif check and (check.prefix ~= prefix or check.directive == "NOT") then
      row.text = ""
    elseif check and check.directive == "SAME" and previous then
      if not previous.text:find ";" then refuse_wildcard(row, check.pattern) end
      previous.text, row.text = previous.text .. " " .. check.pattern, ""
      if #previous.text > line.LONGEST then
        local message = ("-SAME lines can make a line of at most %d bytes"):format(line.LONGEST)
        wavesh.fail { status = "limit", message = message, line = row.number }
      end
    elseif check then
      refuse_wildcard(row, check.pattern)
      if check.directive == "DAG" then
        warn(row, "FileCheck lets -DAG lines match in any order; they are taken in the order written")
      elseif has_code and check.directive ~= "NEXT" and expects_code(check) then
        warn(row, "without -NEXT, the test may leave out instructions before this line")
      end
      row.text, row.repeats, previous, has_code = check.pattern, check.count, row, has_code or expects_code(check)
    end
  end
end

---Several prefixes each name the function.
---@param rows wavesh.listing.Row[]
---@param checks table<wavesh.listing.Row, wavesh.listing.Check>
local function drop_repeated_names(rows, checks)
  local seen = {}
  for _, row in ipairs(rows) do
    local is_name = checks[row] and checks[row].directive == "LABEL"
    if is_name and seen[row.text] then row.text = "" end
    if is_name then seen[row.text] = true end
  end
end

---Replaces each check with what it expects, and skips the test's IR. Beside other assembly, checks stay comments.
---@param rows wavesh.listing.Row[]
---@param warn wavesh.listing.Warn
function filecheck.apply(rows, warn)
  local checks, others, has_ir, has_assembly = find_checks(rows), {}, false, false
  if not next(checks) then return end
  for _, row in ipairs(rows) do
    if not checks[row] then
      others[#others + 1] = row
      has_ir = has_ir or row.text:find "^define .*@" ~= nil or row.text:find "^%%[%w_.]+ = " ~= nil
      has_assembly = has_assembly or line.is_instruction(row.text:lower()) or line.is_directive(row.text)
    end
  end
  for _, row in ipairs(rows) do
    local check = checks[row]
    if has_assembly and check and check.is_comment then
      if check.directive then warn(row, "FileCheck's lines are taken for comments, since there is other assembly") end
      checks[row] = nil
    end
  end
  local prefix = only_prefix(rows, checks)
  if not prefix then return end
  take_patterns(rows, checks, prefix, warn)
  drop_repeated_names(rows, checks)
  if not has_ir then return end
  for _, row in ipairs(others) do row.text = "" end
end

return filecheck
