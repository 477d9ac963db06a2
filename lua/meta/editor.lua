---@meta shell.editor
-- The line editor: what src/cli/editor.c provides, to the shell alone.

---@class shell.Editor
local Editor = {}

---Reads a line. After a paste of several, they all come at once, with their line breaks.
---@param prompt string ASCII; colours go between two \1
---@param start? string text that the line starts with
---@return string? text, "interrupted"|"ended"|nil why
function Editor:read(prompt, start) end

---@param line string for the arrow keys and Ctrl-R
function Editor:remember(line) end

---@param history_size integer
---@param completer fun(before_cursor: string): string, string? gives text to insert, and a list to print
---@return shell.Editor
return function(history_size, completer) end
