-- An encoding with no instruction in it, as a manual draws it.

---What `wavesh.diagram` draws in place of an instruction.
---@class wavesh.BlankFormat
---@field target wavesh.Target
---@field format string
---@field text string
---@field bytes string
---@field layout wavesh.Field[] all but the encoding's own bits are `blank`

-- The manuals' names for a part of a format, or for one of its layouts, which then has a field to tell it by.
local OTHER_NAMES = {
  DPP = { "VOP2+DPP16" }, DPP16 = { "VOP2+DPP16" }, DPP8 = { "VOP2+DPP8" }, SDWA = { "VOP2+SDWA" },
  VOP3A = { "VOP3" }, VOP3B = { "VOP3", "sdst" }, VOP3SD = { "VOP3", "sdst" },
}

local FIXED = { encoding = true, extension = true }

---@param layout wavesh.Field[]
---@return wavesh.Field[] fields without a literal
---@return string key equal for layouts that look alike
local function blanked(layout)
  local fields, key = {}, {}
  for _, field in ipairs(layout) do
    if field.name ~= "literal" then
      field.blank, field.meaning, field.used = not FIXED[field.name], nil, -1
      fields[#fields + 1] = field
      key[#key + 1] = ("%s %d %d %s"):format(field.name, field.pieces[1].low, field.width, field.description)
    end
  end
  return fields, table.concat(key, "\n")
end

---A few opcodes use a format's bits in their own way, so this gives the layout that most of them have.
---@param target wavesh.Target
---@param name string "VOP2", in any case
---@return wavesh.BlankFormat? blank nothing unless the target has that format
return function(target, name)
  local format, telling_field = table.unpack(OTHER_NAMES[name:upper()] or { name:upper() })
  local counts, best, most = {}, nil, 0
  for _, mnemonic in ipairs(target:mnemonics()) do
    local example = target:example(mnemonic, format)
    if example and (not telling_field or example.fields[telling_field]) then
      local fields, key = blanked(example.layout)
      counts[key] = (counts[key] or 0) + 1
      if counts[key] > most then best, most = fields, counts[key] end
    end
  end
  if not best then return nil end
  local width = 0
  for _, field in ipairs(best) do width = width + field.width end
  local title = telling_field and name:upper() or format
  local text = ("%s, %d bits"):format(title, width)
  return { target = target, format = title, text = text, bytes = ("\0"):rep(width // 8), layout = best }
end
