-- The names of opcodes in LLVM's machine IR and TableGen files, such as V_ADD_F16_t16_e64 and
-- BUFFER_LOAD_DWORD_OFFEN_gfx10: a mnemonic in capitals, and then words for the form.
local generations = require "wavesh.lookup.generations"
local wavesh = require "wavesh"

local FORM_WORD = wavesh.pattern [[(?x) ^(
  e32 | e64 | e96 | dpp8? | sdwa | t16 | fake16 | opsel | op | sel | nosdst | inreg | 16bank  # vector encodings
  | mac | vgprcd | acd | vcd | f[468] | w32 | w64 | twoaddr | threeaddr | tied                # matrix instructions
  | offset | offen | idxen | bothen | addr64 | vbuffer | format | exact | lds | tfe | rtn     # buffers
  | saddr | st | svs | ve | agpr | imm | sgpr | opt | alt | ec | m0 | d2                      # other memory
  | v\d+ | nsa | sa | a16 | nortn | x | done | row                                            # images and exports
  | term | pseudo | soft | mode | const | return | sideeffects | indirect | read | write | pad | s | nop
  | si | ci | vi | gfx\w+                                                                     # generations
)$]]

-- Where generations gave one mnemonic to two opcodes, a name without a generation means the older, but for these.
local MEANS_THE_NEWER = wavesh.pattern "^v_(add|sub|subrev)_[iu]32$"

-- These were never the mnemonics of any target.
local RENAMED = {
  s_load_dwordx3 = "s_load_b96", s_buffer_load_dwordx3 = "s_buffer_load_b96",
  v_add_u64 = "v_add_nc_u64", v_sub_u64 = "v_sub_nc_u64", v_dual_dot2c_f32_bf16 = "v_dual_dot2acc_f32_bf16",
}

---@param mnemonic string
---@param form string[] the words after it
---@return string? id
local function meaning(mnemonic, form)
  if RENAMED[mnemonic] then return RENAMED[mnemonic] end
  local targets = generations.mnemonics()[mnemonic] or {}
  for _, word in ipairs(form) do
    local is_generation, named = pcall(wavesh.target, word)
    local opcode = is_generation and named:opcode(mnemonic)
    if opcode and opcode.mnemonic == mnemonic then return opcode.id end
  end
  local is_newer = MEANS_THE_NEWER:find(mnemonic) or wavesh.list.find(form, "inreg")
  local target = targets[is_newer and #targets or 1]
  if target then return target:opcode(mnemonic).id end
  for _, other in ipairs(wavesh.list.reversed(wavesh.generations())) do -- one that LLVM takes but never prints
    local opcode = other:opcode(mnemonic)
    if opcode then return opcode.id end
  end
end

---@param name string in lower case
---@return string? id
local function single(name)
  local form = {}
  while true do
    local stem, word = name:match "^(.+)_([^_]+)$"
    local is_form = word and FORM_WORD:find(word)
    local may_be_mnemonic = generations.mnemonics()[name] or not is_form
    local id = may_be_mnemonic and meaning(name, form)
    if id or not is_form then return id or nil end
    name = stem
    table.insert(form, 1, word)
  end
end

---@param half string "add_f32_e32", named after the opcode that runs alone
---@return string? id
local function dual_half(half)
  local alone = single("v_" .. half) or ("v_" .. half:gsub("_e%d%d.*", ""))
  return single((alone:gsub("^v_", "v_dual_")))
end

---@param name string
---@return string[] ids two for a dual-issue pair; none if it is no such name
return function(name)
  -- Without a word for the form, it is a mnemonic as AMD's manuals write it.
  if not name:find "^%u" or generations.mnemonics()[name:lower()] then return {} end
  name = name:lower():gsub("^v_[%w_]-%d(v_)", "%1") -- TableGen repeats the mnemonic in some
  local x, y = name:match "^v_dual_(.+)_x_(.+)$"
  if not x then return { single(name) } end
  local ids = { dual_half(x) }
  wavesh.list.add_once(ids, dual_half(y))
  return ids
end
