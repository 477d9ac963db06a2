-- The generation tree, the processors that hang from it, and their features.
local reader = require "reader"
local check = reader.check

---@class Generation
---@field name string
---@field parent Generation?
---@field index integer  counting from 0
---@field properties table<string, string>
---@field model string?
---@field facts table<string, boolean>  its own name, its ancestors' names and its features

---@class Processor
---@field name string
---@field generation Generation
---@field elf integer
---@field aliases string[]
---@field generic Processor?  the generic processor whose code it runs
---@field features table<string, boolean>

---@class Targets
---@field generations Generation[]  parents first
---@field generation table<string, Generation>
---@field processors Processor[]
---@field processor table<string, Processor>
---@field features string[]

local MOST_GENERATIONS = 32 -- the bits of wsh_meaning.generations

---@param targets Targets
---@param line Line
local function add_generation(targets, line)
  local name, parent_name = line.words[1], line.words[2]
  local parent = targets.generation[parent_name]
  check(parent or parent_name == "-", line, "%s is not a generation above this line", parent_name)
  check(#targets.generations < MOST_GENERATIONS, line, "there is no bit left for another generation")
  local generation = {
    name = name,
    parent = parent,
    index = #targets.generations,
    properties = reader.copy(parent and parent.properties or {}),
    facts = reader.copy(parent and parent.facts or {}, { [name] = true }),
  }
  for index = 3, #line.words do
    local key, value = line.words[index]:match "^([%w_]+)=(.+)"
    local owner = check(key, line, "expected NAME=VALUE") == "model" and generation or generation.properties
    owner[key] = value
  end
  table.insert(targets.generations, generation)
  targets.generation[name] = generation
end

---@param targets Targets
---@param line Line
local function add_processor(targets, line)
  local name, generation, elf = table.unpack(line.words)
  local is_generic = line.words[4] == "on"
  local processor = {
    name = name,
    generation = check(targets.generation[generation], line, "%s is not a generation", generation),
    elf = check(tonumber(elf), line, "expected the ELF machine number"),
    aliases = is_generic and {} or { table.unpack(line.words, 4) },
    features = {},
  }
  table.insert(targets.processors, processor)
  targets.processor[name] = processor
  if not is_generic then return end
  for _, member in ipairs { table.unpack(line.words, 5) } do
    check(targets.processor[member], line, "%s is not a processor above this line", member).generic = processor
  end
end

---@param targets Targets
---@param line Line
local function add_feature(targets, line)
  local feature, says, known = line.words[1], {}, {}
  check(targets.generations[1].facts[feature] == nil, line, "%s is already defined", feature)
  for index = 2, #line.words do
    local name, ends = line.words[index]:match "([^=]*)(.*)"
    check(ends == "" or ends == "=-", line, "expected %s or %s=-", name, name)
    says[name] = ends == ""
  end

  local function decide(name, inherited)
    known[name] = true
    if says[name] == nil then return inherited end
    return says[name]
  end
  for _, generation in ipairs(targets.generations) do
    generation.facts[feature] = decide(generation.name, generation.parent and generation.parent.facts[feature] or false)
  end
  for _, processor in ipairs(targets.processors) do
    processor.features[feature] = decide(processor.name, processor.generation.facts[feature])
  end
  for name in pairs(says) do check(known[name], line, "%s is neither a generation nor a processor", name) end
  table.insert(targets.features, feature)
end

---@param folder string
---@param feature_files string[]
---@return Targets
return function(folder, feature_files)
  local targets = { generations = {}, generation = {}, processors = {}, processor = {}, features = {} }
  for _, line in ipairs(reader.lines(folder .. "/generations.txt")) do add_generation(targets, line) end
  for _, line in ipairs(reader.lines(folder .. "/processors.txt")) do add_processor(targets, line) end
  for _, path in ipairs(feature_files) do
    for _, line in ipairs(reader.lines(path)) do add_feature(targets, line) end
  end
  table.sort(targets.features)
  return targets
end
