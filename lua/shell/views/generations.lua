-- A list of generations in few words: "gfx803..gfx950, gfx1250".
local wavesh = require "wavesh"

---@param names string[] in the order of wavesh.generations
---@return string
return function(names)
  local place = {}
  for index, target in ipairs(wavesh.generations()) do place[target.name] = index end
  local runs = {}
  for _, name in ipairs(names) do
    local run = runs[#runs]
    local follows = run and place[name] and place[run[#run]] == place[name] - 1
    if follows then run[#run + 1] = name else runs[#runs + 1] = { name } end
  end
  for index, run in ipairs(runs) do
    runs[index] = #run > 2 and run[1] .. ".." .. run[#run] or table.concat(run, ", ")
  end
  return table.concat(runs, ", ")
end
