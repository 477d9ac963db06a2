-- Pairs each function of one version of a program with its namesake in another.
local body = require "wavesh.equiv.body"
local ir = require "wavesh.equiv.ir"
local llvm_test = require "wavesh.equiv.llvm_test"
local unified_diff = require "wavesh.equiv.unified_diff"
local version = require "wavesh.equiv.version"
local wavesh = require "wavesh"

local pairing = {}

local MAX_BYTES = 64 << 20 -- of any file
local SELECTOR_OPTIONS = { "^%-+global%-isel", "^%-+new%-reg%-bank%-select", "^%-+verify%-machineinstrs", "^2>" }

---@param path string
---@return string
local function read(path)
  local content = wavesh.file.read(path, MAX_BYTES)
  wavesh.text.refuse_utf16(content, path)
  if content:find("\0", 1, true) then
    wavesh.fail(("%s is not text"):format(path), "to compare code objects, give what wavesh dis prints of each")
  end
  return content
end

---@param path string
---@return wavesh.equiv.Text
local function read_text(path) return { lines = wavesh.text.lines(read(path)), first = 1 } end

---@param texts wavesh.equiv.Text[]
---@param file string
---@param options wavesh.EquivFileOptions
---@return wavesh.equiv.Context
local function read_context(texts, file, options)
  local lines = {}
  for _, text in ipairs(texts) do lines[#lines + 1] = ir.mend_definition(text.heading or "") end
  for _, text in ipairs(texts) do wavesh.list.extend(lines, text.lines) end
  local signatures = ir.signatures(options.ir and read_text(options.ir).lines or lines)
  local is_test = llvm_test.recognises(lines)
  return { file = file, lines = lines, signatures = signatures, options = options, is_test = is_test }
end

---@param text wavesh.equiv.Text
---@param context wavesh.equiv.Context
---@return wavesh.equiv.Version[]
local function versions_of(text, context)
  if not context.is_test then return { version.of_assembly(text, context) } end
  context.runs = context.runs or llvm_test.runs(context.lines, not text.ends_inside)
  return version.of_test(text, context, context.runs)
end

---@param each? wavesh.equiv.Version
---@return table<string, wavesh.equiv.Function> by_name, string[] names
local function functions_by_name(each)
  local by_name, names = {}, {}
  for _, fn in ipairs(each and each.functions() or {}) do
    if by_name[fn.name] then fn.problem = "two functions have this name" else names[#names + 1] = fn.name end
    by_name[fn.name] = fn
  end
  return by_name, names
end

---The prefixes that tell a version from the other; the last is the most particular.
---@param own wavesh.equiv.Version
---@param other wavesh.equiv.Version
---@return string?
local function prefix_of(own, other)
  for index = #own.prefixes, 1, -1 do
    if not wavesh.list.find(other.prefixes, own.prefixes[index]) then return own.prefixes[index] end
  end
  return own.prefixes[#own.prefixes]
end

---The pairs that are to be compared.
---@class wavesh.equiv.Work
---@field pairs wavesh.equiv.Pair[]
---@field seen table<string, true> several RUN lines often share their checks
---@field options wavesh.EquivFileOptions
---@field only_changes? boolean

---@param fn? wavesh.equiv.Function
---@return string
local function identity(fn)
  if not fn then return "" end
  local signature = fn.signature or { text = "", attributes = "" }
  return table.concat({ body.text(fn), signature.text, signature.attributes, wavesh.json.encode(fn.descriptor) }, "\0")
end

---@param work wavesh.equiv.Work
---@param old? wavesh.equiv.Version
---@param new? wavesh.equiv.Version
---@param place { file: string?, sides: [string, string]? }
local function add_pairs(work, old, new, place)
  local a, b = assert(old or new), assert(new or old)
  local old_functions, names = functions_by_name(old)
  local new_functions, new_names = functions_by_name(new)
  for _, name in ipairs(new_names) do names[#names + 1] = not old_functions[name] and name or nil end
  local checks = { prefix_of(a, b), prefix_of(b, a) }
  local problem = a.problem or b.problem
  if not problem and a.target ~= b.target then problem = "the two are for different targets or wave sizes" end
  for _, name in ipairs(names) do
    local each = {
      name = name, old = old_functions[name], new = new_functions[name], target = a.target, problem = problem,
      commands = { a.command, b.command }, file = place.file, sides = place.sides or checks,
      checks = checks[1] == checks[2] and checks[1] or checks[1] and table.concat(checks, " vs "),
    }
    local before, after = identity(each.old), identity(each.new)
    local key = table.concat({ place.file or "", name, tostring(a.target), a.target and a.target.wave_size or 0,
      a.command:match "%-denormal.*" or "", before, after }, "\0")
    local wanted = work.options.functions or {}
    local is_wanted = not wanted[1]
    for _, given in ipairs(wanted) do is_wanted = is_wanted or wavesh.code.goes_by(name, given) end
    if is_wanted and not work.seen[key] and not (work.only_changes and before == after) then
      work.seen[key], work.pairs[#work.pairs + 1] = true, each
    end
  end
end

---@param a wavesh.equiv.Version
---@param b wavesh.equiv.Version
---@return integer score how many words their commands share, less those that they do not
local function likeness(a, b)
  local words, score = wavesh.text.words(a.command), 0
  for _, word in ipairs(wavesh.text.words(b.command)) do score = score + (wavesh.list.find(words, word) and 2 or -1) end
  for _, prefix in ipairs(b.prefixes) do score = score + (wavesh.list.find(a.prefixes, prefix) and 1 or 0) end
  return score - #words
end

---@param own wavesh.equiv.Version
---@param candidates wavesh.equiv.Version[]
---@param accepts fun(candidate: wavesh.equiv.Version): any
---@return wavesh.equiv.Version?
local function most_like(own, candidates, accepts)
  local best, best_score = nil, -math.huge
  for _, each in ipairs(candidates) do
    local score = each.target == own.target and accepts(each) and likeness(own, each)
    if score and score > best_score then best, best_score = each, score end
  end
  return best
end

---Pairs each version after a change with the one that it came from.
---@param work wavesh.equiv.Work
---@param olds wavesh.equiv.Version[]
---@param news wavesh.equiv.Version[]
---@param place { file: string?, sides: [string, string] }
local function add_change(work, olds, news, place)
  if #olds == 1 and #news == 1 and not (olds[1].prefixes[1] and news[1].prefixes[1]) then
    return add_pairs(work, olds[1], news[1], place)
  end
  local is_paired = {}
  for _, new in ipairs(news) do
    local old = most_like(new, olds, function(each)
      return each.command ~= "" or not each.prefixes[1] or new.prefixes[1] == each.prefixes[1]
    end)
    is_paired[old or new] = true
    add_pairs(work, old, new, place)
  end
  for _, old in ipairs(olds) do
    if not is_paired[old] then add_pairs(work, old, nil, place) end
  end
end

---@param work wavesh.equiv.Work
---@param nothing string the error if there is no pair
---@return wavesh.equiv.Pair[]
local function pairs_of(work, nothing)
  local options, list = work.options, work.pairs
  for _, name in ipairs(options.functions or {}) do
    local exists = false
    for _, each in ipairs(list) do exists = exists or wavesh.code.goes_by(each.name, name) end
    if not exists then wavesh.fail(("there is no function '%s' to compare"):format(name)) end
  end
  if not list[1] then
    wavesh.fail(nothing, options.target and ("only those for %s were looked for"):format(options.target.name))
  end
  return list
end

---@param old string a path
---@param new string
---@param options wavesh.EquivFileOptions
---@return wavesh.equiv.Pair[]
function pairing.files(old, new, options)
  local work = { pairs = {}, seen = {}, options = options }
  local texts, sides = { read_text(old), read_text(new) }, {}
  for index, path in ipairs { old, new } do
    local context = read_context({ texts[index] }, path, options)
    context.other_lines = texts[3 - index].lines
    sides[index] = versions_of(texts[index], context)
  end
  add_change(work, sides[1], sides[2], { sides = { old, new } })
  return pairs_of(work, ("%s and %s have no functions to compare"):format(old, new))
end

---@param path? string
---@param lines string[]
---@return boolean
local function is_code(path, lines)
  local extension = wavesh.file.extension(path)
  if extension == "ll" or extension == "s" or extension == "asm" then return true end
  if extension == "mir" or extension == "td" or extension == "cpp" or extension == "rst" then return false end
  for _, text in ipairs(lines) do
    if wavesh.listing.has_assembly(text) then return true end
  end
  return false
end

---If a file that the diff names is here, before or after the change, that gives the lines between the hunks.
---@param path string
---@param options wavesh.EquivFileOptions
---@return wavesh.equiv.Pair[]
function pairing.diff(path, options)
  local work = { pairs = {}, seen = {}, options = options, only_changes = true }
  for _, patch in ipairs(unified_diff.read(read(path), path)) do
    local whole, found = unified_diff.complete(patch, MAX_BYTES)
    local hunks, file = whole and { whole } or patch.hunks, found or patch.path and patch.path:gsub("^b/", "")
    local old = read_context(wavesh.list.pluck(hunks, "old"), file or path, options)
    local new = read_context(wavesh.list.pluck(hunks, "new"), file or path, options)
    old.is_test = old.is_test or new.is_test
    new.is_test, old.other_lines, new.other_lines = old.is_test, new.lines, old.lines
    for _, hunk in ipairs(is_code(file, wavesh.list.join(old.lines, new.lines)) and hunks or {}) do
      local place = { file = file, sides = { "the old lines", "the new lines" } }
      add_change(work, versions_of(hunk.old, old), versions_of(hunk.new, new), place)
    end
  end
  return pairs_of(work, ("%s changes the instructions of no function, or is not a unified diff"):format(path))
end

---@param command string
---@return string rest without the options that choose the instruction selector
---@return boolean is_global_isel
local function selector_of(command)
  local rest, is_global_isel = {}, false
  for _, word in ipairs(wavesh.text.words(command)) do
    local value = word:match "^%-+global%-isel=(%w+)$" or word:find "^%-+global%-isel$" and "1"
    if value then is_global_isel = value == "1" or value == "true" end
    for _, pattern in ipairs(SELECTOR_OPTIONS) do word = word:find(pattern) and "" or word end
    rest[#rest + 1] = word ~= "" and word:gsub("^%-%-", "-") or nil
  end
  table.sort(rest)
  return table.concat(rest, " "), is_global_isel
end

---@param versions wavesh.equiv.Version[]
---@param prefixes? [string, string]
---@return fun(old: wavesh.equiv.Version, new: wavesh.equiv.Version): any
local function counterpart_test(versions, prefixes)
  if not prefixes then
    return function(old, new)
      local old_rest, old_is_global = selector_of(old.command)
      local new_rest, new_is_global = selector_of(new.command)
      return old_rest == new_rest and not old_is_global and new_is_global
    end
  end
  local known = wavesh.list.join(table.unpack(wavesh.list.pluck(versions, "prefixes")))
  for _, prefix in ipairs(prefixes) do
    if not wavesh.list.find(known, prefix) then
      wavesh.fail(("no assembly is checked with the prefix %s"):format(prefix), wavesh.text.suggest(prefix, known))
    end
  end
  return function(old, new)
    return old ~= new and wavesh.list.find(old.prefixes, prefixes[1]) and wavesh.list.find(new.prefixes, prefixes[2])
  end
end

---@param path string
---@param options wavesh.EquivFileOptions
---@return wavesh.equiv.Pair[]
function pairing.test(path, options)
  local work, text = { pairs = {}, seen = {}, options = options }, read_text(path)
  local context, prefixes = read_context({ text }, path, options), options.prefixes
  if not context.is_test then
    wavesh.fail { status = "usage", message = path .. " is not an LLVM test", note = "give two files, or use --diff" }
  end
  local versions = versions_of(text, context)
  local are_counterparts = counterpart_test(versions, prefixes)
  for _, new in ipairs(versions) do
    local old = most_like(new, versions, function(each) return are_counterparts(each, new) end)
    if old then add_pairs(work, old, new, {}) end
  end
  local what = prefixes and table.concat(prefixes, " and ") or "both instruction selectors"
  return pairs_of(work, ("%s has no function that is checked for %s on one target"):format(path, what))
end

return pairing
