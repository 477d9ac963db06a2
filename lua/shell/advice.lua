-- What to tell someone whose line failed because it was written for gdb, Python, a Unix shell or C.
local advice = {}

---A pattern for the whole line, and a note in which %1 is its capture. The first that matches is taken.
local HABITS = {
  { "^p[rint]*/%a+%s+%$?(.+)", "a view comes last: print %1 hex, or bits, signed, f32 and so on" },
  { "^p[rint]*%s+%$(.+)", "write print %1" },
  { "^print%((.*)%)$", "write print %1 for a register, or = %1 for Lua" },
  { "^x/%w+%s+(.+)", "the count and the type come last: x %1 8 i32" },
  { "^set%s+%$?(.+=.+)", "write %1" },
  { "^i[nfo]*%s+reg%a*$", "print shows the registers" },
  { "^i[nfo]*%s+[bw]%a*$", "break lists the breakpoints and watchpoints" },
  { "^i[nfo]*%s+threads$", "wave lists the waves" },
  { "^(for%s.*%sdo%s.*)", "for a statement of Lua, write lua %1" },
  { "^(local%s.*)", "for a statement of Lua, write lua %1" },
  { "^exit%(%)$", "write quit" },
  { "^quit%(%)$", "write quit" },
  { "^clear$", "Ctrl-L clears the screen, and reset the registers" },
  { "^history$", "Up and Ctrl-R recall earlier lines, and save writes them as a script" },
  { "^r[un]*$", "debug FILE starts a program, continue runs it, and goto 0 starts it again" },
  { "^restart$", "goto 0 starts a program again, and reset starts a fresh wave" },
  { "^i[nfo]*%s+locals$", "wavesh does not read a program's variables; print shows the registers" },
  { "^man%s+(.+)", "write help %1" },
  { "^what%s+is%s+a?n?%s*%f[%w]([^?]+)", "write help %1" },
  { "^[%w ]*%$[vsa]gpr.-=%s*(%u[%w_]+)", "this is LLVM's machine IR; info %1 gives the instruction's assembly" },
  { "^equiv%s.*%sif%s+(.+)", "a condition starts with where: ... where %1" },
  { "^shorten%s.*%sif%s+(.+)", "a condition starts with where: ... where %1" },
  { "^disas%a*", "list shows a program's code, and diagram an instruction's bits" },
  { "^wave%s*([36][24])$", "target wave%1 changes the wave size" },
  { "^(gfx%d%w+)$", "target %1 changes the processor" },
  { "^([%d.]+%s*[-+*/<>&|~^%%].*)", "for arithmetic, write = %1" },
  { "^sweep%s+[sv]_[%w_]+%s", "the instruction comes last: sweep AXIS... of INSTRUCTION" },
  { "^sweep%s.*>%s*([%w_/.-]*%.%a+)$", "the prompt has no redirection: write -o %1" },
}

---@param line string one that has failed
---@return string? note
function advice.on_failure(line)
  for _, habit in ipairs(HABITS) do
    local capture = line:match(habit[1])
    if capture then return (habit[2]:gsub("%%1", function() return capture end)) end
  end
end

local SYNTAX = {
  { "%s//%s", "in Lua, // divides; start a comment with ;" },
  { "%s#%s", "start a comment with ;" },
  { "!=", "Lua writes != as ~=" },
  { "&&", "Lua writes && as and" },
  { "||", "Lua writes || as or" },
  { "!", "Lua writes ! as not" },
  { "%?.*:", "Lua writes c ? a : b as c and a or b" },
  { "%*%*", "Lua writes ** as ^" },
  { "^%[", "Lua writes a list as {1, 2, 3}" },
  { "%f[%w_.][%d.]+[fFhH]%f[^%w_]", "a float takes its type from a call: f32(1.5), f16(1.5)" },
  { "^[va]%d+%b[]%s*=[^=]", 'from Lua, write wave:set("v0", VALUE, LANE)' },
}

---@param code string Lua that has failed
---@return string? note
function advice.on_expression(code)
  for _, habit in ipairs(SYNTAX) do
    if code:find(habit[1]) then return habit[2] end
  end
end

return advice
