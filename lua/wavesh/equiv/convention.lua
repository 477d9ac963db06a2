-- Where a function's results are and what its caller promises, by LLVM's AMDGPUCallingConv.td, and the MODE that
-- it starts in, by SIModeRegisterDefaults.cpp.
local convention = {}

---The share of a value that one register holds, in its low bits.
---@class wavesh.equiv.Part
---@field bits integer
---@field is_float? boolean a shader returns it in a VGPR

---@class wavesh.equiv.Returned
---@field name string
---@field bits? integer how many of its low bits count, if not all

local CALLABLE_RESULTS = { ccc = 32, amdgpu_gfx = 136 } -- more registers than these are returned through memory
local SHADERS = { amdgpu_vs = true, amdgpu_gs = true, amdgpu_ps = true, amdgpu_cs = true, amdgpu_hs = true,
  amdgpu_es = true, amdgpu_ls = true, amdgpu_cs_chain = true, amdgpu_cs_chain_preserve = true }
local WORK_ITEM_BITS = 10
local MAX_PARTS = 1024
local ARGUMENT_VGPRS, ARGUMENT_SGPRS = 31, 14 -- at the least: implicit arguments may take the others

---@param signature wavesh.equiv.Signature
---@return boolean
function convention.is_shader(signature) return SHADERS[signature.convention] or false end

---@param signature wavesh.equiv.Signature
---@return boolean
function convention.is_kernel(signature) return signature.convention == "amdgpu_kernel" end

---@param parts wavesh.equiv.Part[]
---@param bits integer
---@param is_float boolean
local function add_dwords(parts, bits, is_float)
  for low = 0, bits - 1, 32 do parts[#parts + 1] = { bits = math.min(bits - low, 32), is_float = is_float } end
end

---@param value wavesh.equiv.Value
---@param target wavesh.Target
---@return wavesh.equiv.Part[]? parts nothing where LLVM's releases differ, or the type is not understood or is huge
local function parts_of(value, target)
  local parts, has_halves = {}, target:opcode "v_add_f16" ~= nil
  for _, type in ipairs(value.types or {}) do
    local is_float, count = type.float ~= nil and type.bits <= 32, type.count or 1
    if #parts + count * ((type.bits + 31) // 32) > MAX_PARTS then return nil end
    if type.bits == 16 and not has_halves and (type.float or type.count) then return nil end
    if type.count and type.bits > 32 and type.bits % 32 ~= 0 then return nil end
    if type.bits == 16 then
      add_dwords(parts, 16 * count, is_float)
    else
      for _ = 1, count do add_dwords(parts, type.bits, is_float) end
    end
  end
  return value.types and parts
end

---@param value wavesh.equiv.Value
---@return boolean
local function is_extended(value)
  local is_scalar = value.types ~= nil and #value.types == 1 and not value.types[1].count
  return is_scalar and (value.attributes.zeroext or value.attributes.signext) or false
end

---@param signature wavesh.equiv.Signature
---@return boolean
local function is_unsettled(signature)
  if signature.convention == "amdgpu_gfx" then return signature.result.attributes.inreg or false end
  if not convention.is_shader(signature) then
    return not CALLABLE_RESULTS[signature.convention] and not convention.is_kernel(signature)
  end
  for _, type in ipairs(signature.result.types or {}) do
    if type.float == "bfloat" and type.count then return true end
  end
  return false
end

---@param signature wavesh.equiv.Signature
---@param target wavesh.Target
---@return wavesh.equiv.Returned[]? registers nothing where they are not known
function convention.returned(signature, target)
  local parts = parts_of(signature.result, target)
  if not parts or is_unsettled(signature) then return nil end
  if #parts > (CALLABLE_RESULTS[signature.convention] or math.huge) then return {} end
  local registers, used = {}, { s = 0, v = 0 }
  for index, part in ipairs(parts) do
    local file = convention.is_shader(signature) and not part.is_float and "s" or "v"
    registers[index] = { name = file .. used[file], bits = is_extended(signature.result) and 32 or part.bits }
    used[file] = used[file] + 1
  end
  return registers
end

---What the caller has done to the arguments that are zeroext or signext; of a kernel, the range of its work-item ID.
---@param signature wavesh.equiv.Signature
---@param target wavesh.Target
---@return string[] conditions
---@return boolean is_complete false if some argument's register, or its form there, is not known
function convention.promises(signature, target)
  if convention.is_kernel(signature) then
    return { ("v0 < 0x%x"):format(1 << WORK_ITEM_BITS * (target:has "packed_item_ids" and 3 or 1)) }, true
  end
  local result = parts_of(signature.result, target)
  local is_known = signature.convention == "ccc" and result ~= nil and #result <= CALLABLE_RESULTS.ccc
  local conditions, is_complete, used = {}, true, { s = 0, v = 0 }
  for _, argument in ipairs(signature.arguments) do
    local parts = argument.attributes.byval and {} or parts_of(argument, target)
    local file = argument.attributes.inreg and "s" or "v"
    used[file] = used[file] + #(parts or {})
    is_known = is_known and parts ~= nil and used.v <= ARGUMENT_VGPRS and used.s <= ARGUMENT_SGPRS
    local bits = parts and #parts == 1 and is_extended(argument) and parts[1].bits or 32
    if not parts or bits < 32 and (file == "s" or not is_known) then
      is_complete = false
    elseif bits < 32 and argument.attributes.zeroext then
      conditions[#conditions + 1] = ("v%d < 0x%x"):format(used.v - 1, 1 << bits)
    elseif bits < 32 then
      local half, upper_bits = 1 << bits - 1, -1 << bits & 0xffffffff
      conditions[#conditions + 1] = ("(v%d + 0x%x) & 0x%x == 0"):format(used.v - 1, half, upper_bits)
    end
  end
  return conditions, is_complete
end

---@param text string such as "preserve-sign,ieee": results, and then inputs
---@return integer field of MODE
local function denormal_field(text)
  local results, inputs = text:match "^%s*([%a-]+)%s*[,|]?%s*([%a-]*)"
  local function keeps(kind) return (kind == "ieee" or kind == "dynamic") and 1 or 0 end
  return keeps(results) << 1 | keeps(inputs ~= "" and inputs or results)
end

---@param text string a function's attributes, or llc's options
---@return string? all, string? of_f32
local function denormal_settings(text)
  local environment = text:match "denormal_fpenv(%b())"
  if not environment then
    return text:match 'denormal%-fp%-math"?="?([%a,-]+)', text:match 'denormal%-fp%-math%-f32"?="?([%a,-]+)'
  end
  return environment:match "^%(%s*([%a|]+)%s*[,)]", environment:match "float:%s*([%a|]+)"
end

---@param signature? wavesh.equiv.Signature
---@param command string llc's options
---@return table<string, integer> settings by the field of MODE
function convention.mode(signature, command)
  local attributes, mode = signature and signature.attributes or "", {}
  if signature and convention.is_shader(signature) then mode.ieee = 0 end
  for field, name in pairs { ieee = "amdgpu%-ieee", dx10_clamp = "amdgpu%-dx10%-clamp" } do
    local value = attributes:match('"' .. name .. '"="(%a+)"')
    if value then mode[field] = value == "true" and 1 or 0 end
  end
  local all, of_f32 = denormal_settings(attributes)
  local default_all, default_of_f32 = denormal_settings(command)
  all = all or default_all
  of_f32 = of_f32 or default_of_f32 or all
  mode.denorm16_64, mode.denorm32 = all and denormal_field(all), of_f32 and denormal_field(of_f32)
  return mode
end

return convention
