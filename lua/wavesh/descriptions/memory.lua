-- Descriptions of loads, stores, atomics and image instructions, put together from the words of their ids.

local SPACES = {
  s = "global memory, once for the wave,",
  s_buffer = "a buffer, once for the wave,",
  s_scratch = "scratch memory, once for the wave,",
  buffer = "a buffer",
  tbuffer = "a buffer, in the format that the instruction gives,",
  flat = "a flat address (global, LDS or scratch)",
  global = "global memory",
  cluster = "global memory, shared out among the work-groups of a cluster,",
  scratch = "the lane's scratch memory",
  ds = "LDS",
  image = "an image",
}

local ATOMICS = {
  add = "add to",
  pk_add = "add two halves to",
  ordered_add = "add, if an id matches, to",
  sub = "subtract from",
  rsub = "subtract in reverse from",
  sub_clamp = "subtract, stopping at zero, from",
  cond_sub = "subtract, unless that would go below zero, from",
  wrap = "subtract, or if that would go below zero add, in",
  inc = "count up, wrapping to zero past a limit, in",
  dec = "count down, wrapping to a limit past zero, in",
  min = "keep the minimum in",
  max = "keep the maximum in",
  ["and"] = "and bits into",
  ["or"] = "or bits into",
  xor = "xor bits into",
  mskor = "clear some bits and set others in",
  swap = "exchange a value with",
  cmpswap = "compare and exchange in",
  condxchg32 = "exchange each of two words whose top bit is set with",
}

local SYNONYMS = {
  smin = "min", umin = "min", smax = "max", umax = "max", fcmpswap = "cmpswap", cmpst = "cmpswap",
  cmpstore = "cmpswap", storexchg = "swap", read = "load", write = "store",
}

-- What a further word of the id adds. Words that only repeat the type are "".
local DETAILS = {
  ["2addr"] = "at two offsets",
  stride64 = "counted in 64s",
  addtid = "at an address that grows with the lane's number",
  d16 = "in 16-bit halves of registers",
  hi = "using the high half",
  format = "converting the data's format",
  lds = "by way of LDS and not registers",
  async = "asynchronously",
  block = "for a block of registers that M0 picks",
  monitor = "and watch the cache line for writes",
  tr = "transposed across lanes",
  rtn = "returning the old value",
  src2 = "with the operand also in LDS",
  mip = "at a mip level",
  pck = "without format conversion",
  sgn = "sign-extended",
}

local SAMPLING = {
  b = "with a bias on the level of detail",
  c = "with a depth comparison",
  cd = "with coarse derivatives",
  cl = "with a clamp on the level of detail",
  d = "with derivatives",
  g16 = "of 16 bits",
  l = "at a given level of detail",
  lz = "at level 0",
  o = "with offsets",
}

local IMAGE_VERBS = {
  sample = "Sample an image",
  gather4 = "Gather one channel of four texels",
  gather4h = "Gather one channel of four texels in a row",
  msaa = "Load four samples of a multisampled image",
  get = "Query an image's size or level of detail",
  bvh = "Intersect a ray with a node of a bounding-volume hierarchy",
}

---@param sentence string
---@param words string
---@param phrases table<string, string>
---@return string
local function with_details(sentence, words, phrases)
  local parts = { (sentence:gsub(",$", "")) }
  for word in words:gmatch "[^_]+" do parts[#parts + 1] = phrases[word] or phrases[word:match "^(tr)%d+$"] end
  return table.concat(parts, ", ")
end

---@param words string
---@return string? phrase, string? rest
local function atomic(words)
  local first, second, rest = (words .. "__"):match "^([^_]*)_([^_]*)_(.*)$"
  local phrase = ATOMICS[first .. "_" .. second]
  if phrase then return phrase, rest end
  return ATOMICS[SYNONYMS[first] or first], second .. "_" .. rest
end

---@param stem string An id without its types.
---@return string?
return function(stem)
  local space, words = stem:match "^(s_%a+)_(.+)$"
  if not SPACES[space] then space, words = stem:match "^(%a+)_(.+)$" end
  if not SPACES[space] then return nil end

  local verb, rest = words:match "^([^_]+)_?(.*)$"
  verb = SYNONYMS[verb] == "load" and "load" or SYNONYMS[verb] == "store" and "store" or verb
  if verb == "load" then return with_details("Load from " .. SPACES[space], rest, DETAILS) end
  if verb == "store" then return with_details("Store to " .. SPACES[space], rest, DETAILS) end
  if verb == "atomic" or space == "ds" then
    local phrase, details = atomic(verb == "atomic" and rest or words)
    return phrase and with_details(("Atomically %s %s"):format(phrase, SPACES[space]), details, DETAILS)
  end
  local sentence = space == "image" and IMAGE_VERBS[verb:match "^bvh" or verb]
  return sentence and with_details(sentence, rest, SAMPLING) or nil
end
