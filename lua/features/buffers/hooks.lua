-- The result of an instruction or a program tells what it changed in the buffers and in LDS.

---@param shell shell.Shell
return function(shell)
  shell:on("executed", function(_, result, changes)
    -- Most lines store nothing, and need not wait for this file.
    if #changes > 0 then result.memory = require "features.buffers.changes"(shell, changes) end
  end)
end
