-- The result of an instruction or a program tells what it changed in the buffers and in LDS.
local lazy = require "shell.lazy"

local read_changes = lazy "features.buffers.changes"

---@param shell shell.Shell
return function(shell)
  shell:on("executed", function(_, result, changes)
    -- Most lines store nothing, and need not wait for this file.
    if #changes > 0 then result.memory = read_changes(shell, changes) end
  end)
end
