-- Comparing whole files, a function at a time.
local pair = require "wavesh.equiv.pair"
local pairing = require "wavesh.equiv.pairing"
local wavesh = require "wavesh"

---@class wavesh.equiv
local equiv = {}

---Those of `wave:equiv`, such as `time_limit`, `where` and `ignore_nan`, hold for each function.
---@class wavesh.EquivFileOptions: wavesh.SearchOptions
---@field target? wavesh.Target for a file that names none; in a test, it chooses among the RUN lines
---@field wave? integer the wave size, for a file that does not state it
---@field ir? string the path of LLVM IR that has the functions' signatures
---@field functions? string[] compare only those of these names
---@field prefixes? [string, string] of the two versions in a test
---@field each? fun(verdict: wavesh.FunctionVerdict, done: integer, total: integer) is called as each is settled

---@class wavesh.FileVerdicts
---@field functions wavesh.FunctionVerdict[]
---@field proved integer
---@field refuted integer
---@field unknown integer

---@param list wavesh.equiv.Pair[]
---@param options wavesh.EquivFileOptions
---@return wavesh.FileVerdicts
local function settle(list, options)
  local verdicts = { functions = {}, proved = 0, refuted = 0, unknown = 0 }
  local function make(index) return wavesh.json.encode(pair.verdict(list[index], options)) end
  for index, encoded in wavesh.in_parallel(#list, make, options.jobs) do
    local verdict = wavesh.json.decode(encoded)
    verdicts.functions[index], verdicts[verdict.verdict] = verdict, verdicts[verdict.verdict] + 1
    if options.each then options.each(verdict, index, #list) end
  end
  return verdicts
end

---Compares the functions of two files: assembly, listings, or two revisions of an LLVM test.
---@param old string a path
---@param new string
---@param options? wavesh.EquivFileOptions
---@return wavesh.FileVerdicts
function equiv.files(old, new, options)
  options = options or {}
  return settle(pairing.files(old, new, options), options)
end

---Compares each function that a unified diff changes.
---@param path string
---@param options? wavesh.EquivFileOptions
---@return wavesh.FileVerdicts
function equiv.diff(path, options)
  options = options or {}
  return settle(pairing.diff(path, options), options)
end

---Compares two versions within one LLVM test: those of `options.prefixes`, or else SelectionDAG's and GlobalISel's.
---@param path string
---@param options? wavesh.EquivFileOptions
---@return wavesh.FileVerdicts
function equiv.test(path, options)
  options = options or {}
  return settle(pairing.test(path, options), options)
end

return equiv
