-- The prompt on a terminal: history and completion, around src/cli's line editor.
local complete = require "shell.complete"
local history = require "shell.history"
local new_editor = require "shell.editor"
local new_prompt = require "shell.prompt"
local wavesh = require "wavesh"
local style = wavesh.style

---Reads and runs one entry.
---@param prompt shell.Prompt
---@param editor shell.Editor
local function turn(prompt, editor)
  io.stdout:flush()
  local text, why = editor:read(prompt:text(), prompt.unfinished)
  if why == "interrupted" then return prompt:cancel() end
  if text then return prompt:take(text) end
  prompt.reader:flush()
  prompt.shell.finished = true
end

---@param shell shell.Shell
return function(shell)
  local editor <close> = new_editor(history.SIZE, function(text) return complete.press(shell, text) end)
  local prompt = new_prompt(shell, function(text)
    editor:remember(text)
    history.append(text)
  end)
  for _, text in ipairs(history.load()) do editor:remember(text) end
  if not shell.label then
    local target = shell.target
    print(style.dim(("wavesh %s on %s (%s, wave%d). Type an instruction, or help."):format(wavesh.version, target.name,
      target.family, target.wave_size)))
  end
  shell.interactive = true
  while not shell.finished do
    -- Ctrl-C can strike between two lines, where nothing else would catch it.
    local ran, why = pcall(turn, prompt, editor)
    if not ran and wavesh.diagnostic.from(why).status ~= "interrupted" then error(why) end
  end
end
