-- Tries the prover on random integer functions, as SelectionDAG and GlobalISel compile them for five targets.
-- usage: wavesh compare_selectors.lua [COUNT [SEED [FOLDER]]]
--
-- It fails unless 95% of the pairs are proved and none is refuted, and 95% of the spoiled copies are refuted and none
-- is proved. A folder keeps the IR and the assembly.
package.path = arg[0]:gsub("[^/]*$", "../support/?.lua;") .. package.path
local process = require "process"
local selectors = require "selectors"
local wavesh = require "wavesh"

local count, seed = tonumber(arg[1] or 100), tonumber(arg[2] or 1)
local temporary <close> = process.folder()
local LEAST_SHARE = 0.95

local kinds = {
  { name = "right", wanted = "proved", wrong = "refuted" },
  { name = "spoiled", wanted = "refuted", wrong = "proved" },
}
for _, kind in ipairs(kinds) do
  kind.counts, kind.seconds = { proved = 0, refuted = 0, unknown = 0, identical = 0 }, {}
end

for index, processor in ipairs(selectors.TARGETS) do
  local results = { selectors.compare(processor, count, wavesh.random_bits(seed, index), arg[3] or temporary.path, {}) }
  for position, kind in ipairs(kinds) do
    for _, each in ipairs(results[position].functions) do
      kind.counts[each.verdict] = kind.counts[each.verdict] + 1
      if each.identical then kind.counts.identical = kind.counts.identical + 1 end
      table.insert(kind.seconds, each.seconds)
      if each.verdict ~= kind.wanted then
        print(("%s, %s %s: %s %s"):format(processor, kind.name, each.name, each.verdict, each.reason or ""))
      end
    end
  end
end

local passed = true
for _, kind in ipairs(kinds) do
  local counts, total = kind.counts, #kind.seconds
  table.sort(kind.seconds)
  print(("%-8s %d proved (%d of them identical), %d refuted, %d unknown; median %.2f s"):format(kind.name,
    counts.proved, counts.identical, counts.refuted, counts.unknown, kind.seconds[(total + 1) // 2]))
  passed = passed and counts[kind.wrong] == 0 and counts[kind.wanted] >= LEAST_SHARE * total
end
if not passed then wavesh.fail "the prover falls short" end
