-- What a stream can show. Colour is for terminals only, and never with NO_COLOR (https://no-color.org).
local wavesh = require "wavesh"

---@alias wavesh.Paint fun(text: string): string

---The module is the style of standard output.
---@class wavesh.Style
---@field error wavesh.Paint
---@field warning wavesh.Paint
---@field note wavesh.Paint
---@field good wavesh.Paint
---@field strong wavesh.Paint
---@field dim wavesh.Paint
---@field accent wavesh.Paint
---@field hue fun(index: integer, text: string): string one of a cycle of colours
---@field columns fun(): integer? the terminal's width; off a terminal, $COLUMNS or nothing
---@field coloured boolean
---@field unicode boolean whether the locale is UTF-8
---@field stderr wavesh.Style
---@field plain wavesh.Style for a file: no colour, and no width

local CODES = { error = "1;31", warning = "1;35", note = "1;36", good = "32", strong = "1", dim = "2", accent = "36" }
local HUES = { "36", "33", "32", "35", "34", "31" }
local NARROWEST = 20

---@return boolean
local function locale_is_utf8()
  for _, name in ipairs { "LC_ALL", "LC_CTYPE", "LANG" } do
    local locale = os.getenv(name) or ""
    if locale ~= "" then return locale:lower():find "utf%-?8" ~= nil end
  end
  return false
end

---@param stream? file*
---@return wavesh.Style
local function style_of(stream)
  local terminal = stream ~= nil and wavesh.system.is_terminal(stream)
  local style = {
    coloured = terminal and (os.getenv "NO_COLOR" or "") == "" and os.getenv "TERM" ~= "dumb",
    unicode = locale_is_utf8(),
  }
  local function paint(code, text)
    return style.coloured and text ~= "" and ("\27[%sm%s\27[0m"):format(code, text) or text
  end
  for name, code in pairs(CODES) do
    style[name] = function(text) return paint(code, text) end
  end
  function style.hue(index, text) return paint(HUES[(index - 1) % #HUES + 1], text) end
  function style.columns()
    if not stream then return nil end
    local columns = terminal and wavesh.system.terminal_size(stream)
      or math.tointeger(tonumber(os.getenv "COLUMNS" or ""))
    return columns and columns > 0 and math.max(columns, NARROWEST) or nil
  end
  return style
end

local style = style_of(io.stdout)
style.stderr, style.plain = style_of(io.stderr), style_of()
return style
