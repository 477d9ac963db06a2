-- The syntax of a line at the prompt, once pasted decoration is off it. Parsing, completion and error messages all
-- read a line through this. It takes any text, finished or not; what a name means is for its callers to look up.
local lpeg = require "lpeg"
local wavesh = require "wavesh"
local C, Cc, Cg, Cmt, Cp, Ct, P, R, S, V = lpeg.C, lpeg.Cc, lpeg.Cg, lpeg.Cmt, lpeg.Cp, lpeg.Ct, lpeg.P, lpeg.R,
  lpeg.S, lpeg.V

local grammar = {}

local any, finish = P(1), P(-1)
local space, digit, letter, hex_digit = S " \t\n\v\f\r", R "09", R("az", "AZ"), R("09", "af", "AF")
local word_character = letter + digit + "_"
local boundary = space + finish

-- Lua's strings. One that is not closed runs to the end.

---@param quote string
---@return lpeg.Pattern
local function lua_quoted(quote) return quote * ("\\" * any + (any - quote)) ^ 0 * P(quote) ^ -1 end

local long_string = Cmt("[" * C(P "=" ^ 0) * "[", function(text, start, level)
  return (select(2, text:find("]" .. level .. "]", start, true)) or #text) + 1
end)
local lua_string = lua_quoted '"' + lua_quoted "'" + long_string

-- A command's words. Spaces do not end one inside quotes or brackets.

---@param quote string
---@return lpeg.Pattern
local function quoted_word(quote)
  local closing = quote * #boundary
  local opening = space * quote * -boundary -- of another word, past which the search need not go
  return quote * Cg((any - closing - opening) ^ 0, "text") * closing * Cg(Cc(true), "quoted")
end

local brackets = P { S "([{" * (V(1) + (any - S ")]}")) ^ 0 * S ")]}" ^ -1 }
local word = Ct(Cg(Cp(), "first") * (quoted_word '"' + quoted_word "'" + Cg((brackets + (any - space)) ^ 1, "text"))
  * Cg(Cp() / function(after) return after - 1 end, "last"))
local words = Ct((space ^ 0 * word) ^ 0)

-- The forms of a line.

local symbol = (letter + S "_.$") * (word_character + S ".$") ^ 0
local comment = finish + S "#;" + "//"
local location = (letter + "_") * (word_character + S ".[]:") ^ 0
local assignment = C(location) * space ^ 0 * "=" * -P "=" * C(any ^ 0)
local label = symbol * ":" - hex_digit ^ 1 * ":" * space ^ 0 * hex_digit * hex_digit + digit * ":"
local command_name = "=" * Cc "eval" + "?" * Cc "help" + C(letter * (letter + digit + "-") ^ 0) * #(boundary + ";")

local operand_end = space + S ";/,<"
local label_operand = (symbol - "s" * digit + digit ^ 1 * S "bf") * #(operand_end + finish)
local operands_end = (space + ",") ^ 0 * (S ";/<" + finish)
local ends_in_label = (any - S ";/<" - (space + ",") * label_operand * operands_end) ^ 0 * (space + ",")
local has_address = (any - "//") ^ 0 * "//" * P " " ^ 0 * hex_digit ^ 1 * ": " * hex_digit

---@param name string
---@param pattern lpeg.Pattern
---@return lpeg.Pattern that takes nothing, and sets a field if `pattern` matches here
local function is(name, pattern) return (#pattern * Cg(Cc(true), name)) ^ -1 end

---A line may have several forms: `mode = 3` is an assignment or a command, by what `mode` is.
---@class shell.Syntax
---@field is_comment? boolean
---@field is_in_program? boolean a label, a directive or a block comment, which have no meaning alone
---@field is_one_word? boolean
---@field location? string the left side of an assignment
---@field code? string its right side
---@field name? string what would be a command's name
---@field words? shell.Word[] its arguments
---@field mnemonic? string what would be an instruction's, with operands after it

local line = Ct(is("is_comment", comment) * is("is_in_program", label + "." * letter + "/*")
  * is("is_one_word", (any - space) ^ 1 * finish)
  * (Cg(command_name, "name") * Cg(words, "words") + Cg(word_character ^ 1, "mnemonic") * space) ^ -1)

---@class shell.Word
---@field text string without its quotes
---@field first? integer its place in the line
---@field last? integer
---@field quoted? boolean

---Each level of brackets takes room on LPeg's stacks.
---@param pattern lpeg.Pattern
---@param text string
---@param ... any
---@return any ...
function grammar.match(pattern, text, ...)
  local results = table.pack(pcall(pattern.match, pattern, text, ...))
  if results[1] then return table.unpack(results, 2, results.n) end
  if wavesh.diagnostic.is(results[2]) then error(results[2]) end
  return wavesh.fail { status = "limit", message = "the brackets are nested too deeply" }
end

---@param text string
---@return shell.Syntax
function grammar.line(text)
  local syntax = grammar.match(line, text)
  syntax.location, syntax.code = grammar.assignment(text)
  return syntax
end

---@param text string
---@return shell.Word[]
function grammar.words(text) return grammar.match(words, text) end

---@param text string
---@return string? location, string? code nothing when the text is no assignment
function grammar.assignment(text) return assignment:match(text) end

local in_lane = C(letter ^ 1 * (digit + "[") * (any - "[" * digit ^ 1 * "]" * finish) ^ 0) * "[" * C(digit ^ 1) * "]"

---@param text string "v1", "s[2:3]", or with a lane, "v1[5]"
---@return string register, string? lane
function grammar.location(text)
  local name, lane = in_lane:match(text)
  return name or text, lane
end

---Whether an instruction's last operand is a label. In a listing, the code that follows says where that is.
---@param text string
---@return boolean
function grammar.needs_label(text) return ends_in_label:match(text) ~= nil and not has_address:match(text) end

local plain_word = C(letter * (letter + digit + S ".[]:-") ^ 0) * -P "_"

---@param text string
---@return string? word its first, unless that has an underscore, as nearly every mnemonic has
function grammar.plain_first_word(text) return plain_word:match(text) end

local before_comment = C((lua_string + (any - ";" - "--")) ^ 0) * (";" * space ^ 0 * C(any ^ 1)) ^ -1

---@param text string Lua, or a line that may hold some
---@return string code up to a comment that starts with a semicolon, or with two dashes as in Lua
---@return string? joined what follows a semicolon that comes straight after a word
function grammar.without_comment(text)
  local code, rest = before_comment:match(text)
  local trimmed = wavesh.text.trim(code)
  return trimmed, code:find "%S$" and rest
end

local json_option = space * "--json"
local before_json = C((any - json_option * finish) ^ 0) * json_option
local has_json = (any - json_option * boundary) ^ 0 * json_option

---@param text string
---@return string text, true? json whether it ended in that option
function grammar.without_json(text)
  local before = before_json:match(text)
  if not before then return text end
  return wavesh.text.trim(before), true
end

---For a line that could not be parsed.
---@param text string
---@return boolean
function grammar.mentions_json(text) return has_json:match(text) ~= nil end

---What shell.dialect builds on.
grammar.parts = { lua_string = lua_string, word_character = word_character, space = space, digit = digit }

return grammar
