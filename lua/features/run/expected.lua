-- `wavesh run --expect`: comparing a buffer with what it should hold, and finding what wrote a wrong element.
local buffers = require "features.buffers.buffers"
local launch = require "features.run.launch"
local say = require "shell.views.say"
local trail = require "features.debug.trail"
local wavesh = require "wavesh"
local array, style, text = wavesh.array, wavesh.style, wavesh.text

local expected = {}

---@class shell.Expectation
---@field held shell.Buffer
---@field source string as it was typed
---@field content wavesh.Array

---@class shell.WrongElement
---@field index integer
---@field name string "out[3][5]"
---@field found string
---@field expected string

---@class shell.Comparison
---@field name string the buffer's
---@field source string
---@field count integer of its elements
---@field wrong integer
---@field first? shell.WrongElement
---@field worst? shell.WrongElement
---@field trail? shell.Trail of the first
---@field command? string opens the debugger at its store

---@param shape integer[]
---@return string
local function without_ones(shape)
  local sizes = {}
  for _, size in ipairs(shape) do sizes[#sizes + 1] = size > 1 and size or nil end
  return table.concat(sizes, " ")
end

---A list fits any shape, but two matrices must have the same, or one may be the other's transpose.
---@param held shell.Buffer
---@param source string a description of a buffer
---@param target wavesh.Target
---@return shell.Expectation
function expected.read(held, source, target)
  if not buffers.is_description(source) then
    wavesh.fail(("'%s' does not describe a buffer"):format(source), "give a .npy, .csv or .bin file, or f32[256]:i*2")
  end
  local content = buffers.content_of(target, held.name, source, held.type)
  -- A .npy file keeps its own type, but integers may be a float's bits. Reading them as that float refuses those.
  local has_own_integers = source:lower():find "^[^:]*%.npy$" and not array.element_type(content.type, target).format
  if has_own_integers and array.element_type(held.type, target).format then
    content = buffers.content_of(target, held.name, held.type .. ":" .. source)
  end
  local own, given = without_ones(held.shape), without_ones(content.shape)
  if #content ~= array.count(held.shape) or own:find " " and given:find " " and own ~= given then
    wavesh.fail(("%s holds %s elements, but %s has %s"):format(source, array.shape_text(content.shape), held.name,
      array.shape_text(held.shape)))
  end
  return { held = held, source = source, content = content }
end

---@param expectation shell.Expectation
---@param target wavesh.Target
---@param tolerance wavesh.Tolerance
---@return shell.Comparison
function expected.compare(expectation, target, tolerance)
  local held, content = expectation.held, expectation.content
  local wrong = buffers.content(held, target):compare(content, tolerance)
  local function read_expected(offset, size) return content.bytes:sub(offset + 1, offset + size) end
  local function element(index)
    local subscripts = array.subscripts(index, without_ones(held.shape):find " " and held.shape or content.shape)
    return {
      index = index,
      name = held.name .. subscripts,
      found = buffers.read(held, target, index, 1).texts[1],
      expected = buffers.read({ name = held.name, type = content.type, shape = content.shape }, target, index, 1,
        read_expected).texts[1],
    }
  end
  return {
    name = held.name,
    source = expectation.source,
    count = #content,
    wrong = wrong and wrong.count or 0,
    first = wrong and element(wrong.first),
    worst = wrong and element(wrong.worst),
  }
end

---@param expectations shell.Expectation[]
---@param target wavesh.Target
---@return boolean
function expected.has_floats(expectations, target)
  for _, expectation in ipairs(expectations) do
    if array.element_type(expectation.held.type, target).format then return true end
  end
  return false
end

---@param prepared shell.Launch before it has run
---@return fun() rewind brings back its memory, and a snippet's wave
function expected.mark(prepared)
  local module, wave, saved = prepared.module, prepared.options.wave, {}
  local first_wave = wave and wave:clone()
  saved[module.base] = module:image()
  for _, held in ipairs(prepared.buffers) do saved[held.buffer.address] = held.buffer:bytes() end
  return function()
    if wave and first_wave then wave:restore(first_wave) end
    local writer = module.target:wave()
    writer:share_memory(module)
    for address, bytes in pairs(saved) do writer:write(address, bytes) end
  end
end

---@param word string
---@return string as a POSIX shell reads it
local function quoted(word)
  if word:find "^[%w_./=,+-]+$" then return word end
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

---@param args table
---@param target wavesh.Target
---@param write wavesh.Event
---@return string
local function debugger_command(args, target, write)
  local words = { "wavesh", "-t", target.name, "-i", "-c", quoted("debug " .. launch.line(args)), "-c",
    quoted("goto " .. write.time) }
  if args.wave then table.insert(words, 4, "--wave " .. args.wave) end
  return table.concat(words, " ")
end

---Runs the launch again with history, and follows each first wrong element back from the end.
---@param comparisons shell.Comparison[]
---@param expectations shell.Expectation[]
---@param prepared shell.Launch
---@param rewind fun()
---@param args table
---@return string? note
function expected.find_causes(comparisons, expectations, prepared, rewind, args)
  local module, settings = prepared.module, prepared.options
  rewind()
  local dispatch = module:dispatch(prepared.name, settings)
  local session <close> = dispatch:debug { steps = settings.steps }
  local _ <close> = wavesh.launch.show_progress(dispatch, "Looking for the cause")
  local stop = session:continue()
  if stop.reason == "interrupted" then return "the search for the cause was interrupted" end
  for index, comparison in ipairs(comparisons) do
    local held, first = expectations[index].held, comparison.first
    if first then
      if stop.fault or buffers.read(held, module.target, first.index, 1).texts[1] ~= first.found then
        return ("on one thread the run does not give this %s, so its work-groups race; try --jobs 1"):format(first.name)
      end
      -- Of 64 bits, the high ones say more.
      local width = array.element_type(held.type, module.target).width
      local size, last = math.min((width + 7) // 8, 4), ((first.index + 1) * width - 1) // 8
      comparison.trail = trail.follow(session, { address = held.buffer.address + last + 1 - size, size = size })
      local store = comparison.trail.writes[1]
      comparison.command = store and debugger_command(args, module.target, store)
    end
  end
end

---@param element shell.WrongElement
---@return string
local function difference(element)
  return ("%s is %s, not %s"):format(style.strong(text.safe(element.name)), element.found, element.expected)
end

---@param comparison shell.Comparison
function expected.show(comparison)
  local name, source = text.safe(comparison.name), text.safe(comparison.source)
  local elements = text.count(comparison.count, "element")
  if not comparison.first then return say.wrapped(("%s agrees with %s in its %s."):format(name, source, elements)) end
  say.wrapped(("%s %s from %s in %d of %s."):format(name, style.error "differs", source, comparison.wrong, elements))
  if comparison.worst.index ~= comparison.first.index then
    say.wrapped("The worst: " .. difference(comparison.worst))
  end
  say.wrapped("The first: " .. difference(comparison.first))
  if not comparison.trail then return end
  if not comparison.command then return print "No instruction wrote it: it is as it was before the run." end
  print "Its store, and the instructions that the value came through:"
  trail.show(comparison.trail, 1)
  print "To stop just before the store:"
  print("  " .. text.safe(comparison.command))
end

return expected
