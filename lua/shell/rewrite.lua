-- What the commands about rewrites share: sequences joined with `then`, and the options of a proof.
local lazy = require "shell.lazy"
local wavesh = require "wavesh"

local completion = lazy "shell.complete"

local rewrite = {}

---@param text string
---@param word string
---@return string[]
function rewrite.split_at(text, word)
  local pieces = {}
  for piece in (text .. " " .. word .. " "):gmatch("(.-)%f[%S]" .. word .. "%f[%s]") do
    pieces[#pieces + 1] = wavesh.text.trim(piece)
  end
  return pieces
end

---@param text string
---@return string code without a comment
---@return string? condition
function rewrite.split_condition(text)
  local pieces = rewrite.split_at(text:match "^[^;]*", "where")
  if #pieces > 2 then wavesh.fail("give one 'where'", "join conditions with 'and'") end
  return pieces[1], pieces[2]
end

---@param shell shell.Shell
---@param side string
---@return wavesh.Inst[]
function rewrite.sequence(shell, side)
  local insts = {}
  for index, text in ipairs(rewrite.split_at(side, "then")) do insts[index] = shell:read_instruction(text) end
  return insts
end

---@param shell shell.Shell
---@param insts wavesh.Inst[]
---@return string[] messages on what is illegal or misleads in any of them
function rewrite.warnings_of(shell, insts)
  local messages = {}
  for _, inst in ipairs(insts) do
    for _, warning in ipairs(wavesh.list.join(inst.warnings, shell.wave:warnings(inst))) do
      wavesh.list.add_once(messages, warning.message)
    end
  end
  return messages
end

---@type shell.Parameter
rewrite.SIDES = {
  name = "instructions",
  type = "rest",
  complete = function(shell, word, before)
    local side = before:gsub("^.*%svs%s", ""):gsub("^.*%sthen%s", "")
    return completion.instruction(shell, word, side)
  end,
}

---@type shell.Parameter[]
rewrite.FLOAT_OPTIONS = {
  { name = "ignore-nan", summary = "Treat any two NaNs as equal" },
  { name = "ignore-zero-sign", summary = "Treat -0 and +0 as equal" },
  { name = "ulps", type = "positive", value = "N", summary = "Let finite floats be N units in the last place apart" },
  { name = "every-mode", summary = "Compare in every float mode, not only in one" },
}

---@type shell.Parameter[]
rewrite.OPTIONS = wavesh.list.join(rewrite.FLOAT_OPTIONS, {
  { name = "compare", type = "register", many = true, value = "REG", summary = "Compare only this; may be repeated" },
  { name = "samples", type = "positive", value = "N", summary = "Prove nothing: only try N random inputs" },
  { name = "time-limit", type = "number", value = "SECONDS", summary = "Give up after this long, not after 10 s" },
  { name = "smt", type = "file", value = "FILE", summary = "Also write the query there, in SMT-LIB" },
  { name = "seed", type = "integer", value = "N", summary = "For the random inputs" },
  { name = "jobs", short = "j", type = "positive", value = "N", summary = "Use this many cores, not all" },
})

---@param args table as OPTIONS gives them
---@param bar wavesh.Progress
---@param where? string
---@return wavesh.SearchOptions
function rewrite.options(args, bar, where)
  if args.smt then wavesh.file.check_writable(args.smt) end
  return {
    where = where,
    smt = args.smt ~= nil,
    time_limit = args.time_limit,
    outputs = args.compare,
    ignore_nan = args.ignore_nan,
    ignore_zero_sign = args.ignore_zero_sign,
    ulps = args.ulps,
    every_mode = args.every_mode,
    samples = args.samples,
    seed = args.seed,
    jobs = args.jobs,
    progress = function(done, total) bar:update(done / total) end,
  }
end

---@param path? string what --smt names
---@param query? string
---@param warnings string[] hears why there is none
function rewrite.write_query(path, query, warnings)
  if path and query then
    wavesh.file.write(path, query)
  elseif path then
    table.insert(warnings, ("%s was not written, as some of the code is not modelled"):format(path))
  end
end

return rewrite
