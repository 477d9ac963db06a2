---@meta lpeg
-- As much of LPeg as the shell uses.

---@alias lpeg.Operand lpeg.Pattern|string|integer|boolean|table

---@class lpeg.Pattern
---@operator add(lpeg.Operand): lpeg.Pattern
---@operator sub(lpeg.Operand): lpeg.Pattern
---@operator mul(lpeg.Operand): lpeg.Pattern
---@operator div(string|function): lpeg.Pattern
---@operator pow(integer): lpeg.Pattern
---@operator unm: lpeg.Pattern
---@operator len: lpeg.Pattern
local Pattern = {}

---@param text string
---@param start? integer
---@param ... any
---@return any ...
function Pattern:match(text, start, ...) end

---@class lpeg
---@field P fun(value: lpeg.Operand): lpeg.Pattern
---@field R fun(...: string): lpeg.Pattern
---@field S fun(characters: string): lpeg.Pattern
---@field V fun(rule: string|integer): lpeg.Pattern
---@field C fun(pattern: lpeg.Operand): lpeg.Pattern
---@field Carg fun(index: integer): lpeg.Pattern
---@field Cc fun(...: any): lpeg.Pattern
---@field Cg fun(pattern: lpeg.Operand, name?: string): lpeg.Pattern
---@field Cmt fun(pattern: lpeg.Operand, match: function): lpeg.Pattern
---@field Cp fun(): lpeg.Pattern
---@field Cs fun(pattern: lpeg.Operand): lpeg.Pattern
---@field Ct fun(pattern: lpeg.Operand): lpeg.Pattern
local lpeg = {}

return lpeg
