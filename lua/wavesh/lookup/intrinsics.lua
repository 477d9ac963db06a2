-- The instructions behind LLVM's intrinsics (llvm.amdgcn.*) and clang's builtins (__builtin_amdgcn_*). Most are named
-- after their instruction, with words for types and variants at the end.
local generations = require "wavesh.lookup.generations"
local wavesh = require "wavesh"

-- The others: a Lua pattern for the name, with underscores for dots, and a PCRE2 pattern for the mnemonics, less their
-- v_ and their types. The first row that matches counts.
local IRREGULAR = {
  { "[su]?icmpl?", "cmp_(eq|ne|lt|le|gt|ge)_[iu]\\d+" },
  { "fcmp", "cmp_(n?(eq|lt|le|gt|ge|lg)|o|u)_f\\d+" },
  { "ballot", "cmp_ne_u32" },
  { "class", "cmp_class" },
  { "cvt_pk_([iu])16", "cvt_pk_%116_%132" },
  { "cvt_pkrtz", "cvt_pkrtz_f16_f32" },
  { "exp2", "exp_b?f\\d+" },
  { "exp_compr", "exp" },
  { "exp_row", "exp" },
  { "fdot2", "dot2_f32_f16" },
  { "f(dot2c?_.+)", "%1" },
  { "sdot2", "dot2_i32_i16" },
  { "udot2", "dot2_u32_u16" },
  { "sdot([48])", "dot%1_i32_i\\d" },
  { "udot([48])", "dot%1_u32_u\\d" },
  { "sudot([48])", "dot%1_i32_iu\\d" },
  { "fmad_ftz", "ma[dc](_legacy)?_f(16|32)(?<!legacy_f32)" },
  { "fmed3", "med3(_num)?_f\\d+" },
  { "fmul_legacy", "mul_legacy" },
  { "lerp", "lerp_u8" },
  { "mul_([iu])24", "mul_%132_%124" },
  { "mulhi_([iu])24", "mul_hi_%132_%124" },
  { "sbfe", "bfe_i32" },
  { "ubfe", "bfe_u32" },
  { "sffbh", "ffbh_i32" },
  { "mov_dpp8?", "mov_b32" },
  { "update_dpp", "mov_b32" },
  { "interp_p1_f16", "interp_p1l[lv]_f16" },
  { "interp_inreg_(p%d+)", "interp_%1_f32" },
  { "interp_inreg_(p%d+)_f16", "interp_%1_f16_f32" },
  { "endpgm", "s_endpgm" },
  { "wqm_vote", "s_wqm" },
  { "s_barrier_signal_var", "s_barrier_signal" },
  { "s_cluster_barrier", "s_barrier_(signal|wait)" },
  { "s_get_named_barrier_state", "s_get_barrier_state" },
  { "s_sendmsg_rtnl", "s_sendmsg_rtn_b64" },
  { "s_wait_event_export_ready", "s_wait_event" },
  { "ds_ordered_%a+", "ds_ordered_count" },
  { "ds_read_tr(%d+)_(b%d+)", "ds_read_%2_tr_b%1" },
  { "ds_f(%a%a%a)", "ds_%1(_rtn)?_f32" },
  { "ds_atomic_fadd", "ds_(pk_)?add(_rtn)?_b?f\\d+" },
  { "atomic_(%a%ac)(%d%d)", "(flat|global)_atomic_%1_u%2" },
  { "(%a+)_prefetch", "%1_prefetch_b8" },
  { "cooperative_atomic_(%a+)_32x4b", "(flat|global)_%1_b32" },
  { "cooperative_atomic_(%a+)_16x8b", "(flat|global)_%1_b64" },
  { "cooperative_atomic_(%a+)_8x16b", "(flat|global)_%1_b128" },
  { "global_load_lds", "global_load_lds_\\w+" },
  { "load_to_lds", "global_load_lds_\\w+" },
  { "buffer_load_lds", "buffer_load_(u8|u16|b32|b96|b128)" },
  { "(buffer_load)_b(1?[68])", "%1_u%2" },
  { "(buffer_%a+)", "%1(_[biu]\\d+)?" },
  { "(t?buffer_%a+)_format", "%1(_d16)?_format_[xyzw]+" },
  { "(tbuffer_%a+)", "%1(_d16)?_format_[xyzw]+" },
  { "([bfg]%a+_atomic)_f(%a%a%a)[_num]*", "%1_(pk_)?%2(_num)?_b?f\\d+" },
  { "(buffer_atomic)_s(m%a%a)", "%1_%2_i\\d+" },
  { "(buffer_atomic)_u(m%a%a)", "%1_%2_u\\d+" },
  { "(buffer_atomic_%a+)", "%1_[bu]\\d+" },
  { "image_getlod", "image_get_lod" },
  { "image_getresinfo", "image_get_resinfo" },
  { "image_bvh_intersect_ray[_lh]*", "image_bvh(64)?_intersect_ray" },
}

local TYPES = [[(_(b?f|[biu])\d+)*]]
local VARIANT_WORD = wavesh.pattern [[(?x) ^(
  (v\d+)? (b?f|[biu]|p) \d+ | sl | s | v\d+f\d+i\d+s?                     # types, as LLVM spells them in a name
  | w32 | w64 | gfx12 | tied | e5m3 | d2 | nortn | x | [123]d(array)?(msaa)? | cube
)$]]

-- A builtin's last letter may be its type, as in C's library.
local LETTER_TYPES = { f = "f32", h = "f16" }

---@param stem string
---@return string[] mnemonics
local function mnemonics_for(stem)
  local wanted = stem
  for _, row in ipairs(IRREGULAR) do
    local replaced, count = stem:gsub("^" .. row[1] .. "$", row[2])
    if count > 0 then
      wanted = replaced
      break
    end
  end
  if wanted == "exp" then return { "exp" } end -- the export, and not v_exp_f32
  local pattern, found = wavesh.pattern(("^(v_)?%s%s$"):format(wanted, TYPES)), {}
  for mnemonic in pairs(generations.mnemonics()) do
    if pattern:find(mnemonic) then found[#found + 1] = mnemonic end
  end
  table.sort(found)
  return found
end

---The endings that a mnemonic may have for a type, the most telling first.
---@param type_word string "f32", "v2f16", "v4i32"
---@return string[] patterns
local function endings(type_word)
  local digits, kind, width = type_word:match "^v?(%d*)(%a+)(%d+)$"
  if not kind then return {} end
  local count = tonumber(digits) or 1
  local channels = (width == "16" and "_d16" or "%a") .. "_format_" .. ("xyzw"):sub(1, count) .. "$"
  return { channels, "_" .. kind .. width .. "$", "_[bu]" .. count * tonumber(width) .. "$", "_i" .. width .. "$" }
end

---@param mnemonics string[]
---@param ending string
---@return string[]
local function ending_in(mnemonics, ending)
  local kept = {}
  for _, mnemonic in ipairs(mnemonics) do kept[#kept + 1] = mnemonic:find(ending) and mnemonic or nil end
  return kept
end

---@param mnemonics string[]
---@param type_word string
---@return string[] mnemonics those for this type, or all if none is
local function of_type(mnemonics, type_word)
  for _, ending in ipairs(endings(type_word)) do
    local kept = ending_in(mnemonics, ending)
    if #kept > 0 then return kept end
  end
  return mnemonics
end

---@param stem string
---@param is_builtin boolean
---@return string[] mnemonics
local function resolve(stem, is_builtin)
  local type_word = is_builtin and "f64" or ""
  while true do
    local found = mnemonics_for(stem)
    if #found > 0 then return of_type(found, type_word) end
    local shorter, word = stem:match "^(.+)_([^_]+)$"
    if word and VARIANT_WORD:find(word) then
      stem, type_word = shorter, word
    elseif is_builtin and LETTER_TYPES[stem:sub(-1)] then
      stem, type_word, is_builtin = stem:sub(1, -2), LETTER_TYPES[stem:sub(-1)], false
    else
      return {}
    end
  end
end

---@param name string
---@return string[]? ids with the 32-bit ones first; nothing if the name is of neither kind
return function(name)
  local builtin = name:match "^__builtin_amdgcn_([%w_]+)$"
  local stem = builtin or name:match "^@?llvm%.amdgcn%.([%w.]+)$" or name:match "^int_amdgcn_([%w_]+)$"
  if not stem then return name:find "^@?llvm%." and {} or nil end
  stem = stem:lower():gsub("%.", "_"):gsub("^[%a_]-_(t?buffer_)", function(buffer)
    return not stem:find "^s[._]" and buffer or nil -- raw, struct and ptr say how it is addressed
  end)
  local mnemonics, ids = resolve(stem, builtin ~= nil), {}
  for _, mnemonic in ipairs(wavesh.list.join(ending_in(mnemonics, "32$"), mnemonics)) do
    local targets = generations.mnemonics()[mnemonic]
    local oldest, newest = targets[1]:opcode(mnemonic).id, targets[#targets]:opcode(mnemonic).id
    -- LDS interpolation and interpolation from registers share a name.
    if not stem:find "^interp_p2$" then wavesh.list.add_once(ids, newest) end
    if not stem:find "^interp_inreg" then wavesh.list.add_once(ids, oldest) end
  end
  return ids
end
