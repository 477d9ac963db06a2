-- The examples in Markdown pages, and a way to replay them.
--
-- In a `console` block, a line that starts with "$ " is a shell command. Lines that start with a wavesh prompt are
-- typed into it; the others are what it prints, on either stream. A line "..." stands for any lines, and " ..." at the
-- end of a line for the rest of that line.
local process = require "process"

local transcript = {}

local PROMPT = "^gfx[%w-]+[^>]*> ?(.*)"

-- Each fenced block as { language, line, text }.
function transcript.blocks(markdown)
  local blocks = {}
  for position, language, text in markdown:gmatch "()```(%a+)\n(.-)```" do
    local _, newlines = markdown:sub(1, position):gsub("\n", "")
    blocks[#blocks + 1] = { language = language, line = newlines + 1, text = text }
  end
  return blocks
end

-- Each command of a console block as { command, typed, expected }.
function transcript.sessions(text)
  local sessions = {}
  for line in text:gmatch "(.-)\n" do
    local session = sessions[#sessions]
    if session and session.command:find "\\$" then
      session.command = session.command .. "\n" .. line
    elseif line:find "^%$ " then
      sessions[#sessions + 1] = { command = line:sub(3), typed = {}, expected = {} }
    else
      assert(session, "a console block must start with a command")
      local typed = line:match(PROMPT)
      table.insert(typed and session.typed or session.expected, typed or line)
    end
  end
  return sessions
end

local function lines_of(text)
  local lines = {}
  for line in text:gmatch "[^\n]+" do lines[#lines + 1] = line:match ".*%S" end
  return lines
end

local function line_matches(want, line)
  local start = want:match "^(.* )%.%.%.$"
  return want == line or start and line and line:sub(1, #start) == start
end

-- Returns nothing when the lines match, else the number of the first expected line that could not be placed.
local function mismatch(expected, got, want_at, got_at)
  if want_at > #expected then return got_at <= #got and want_at or nil end
  if not expected[want_at]:find "^%s*%.%.%.$" then
    if not line_matches(expected[want_at], got[got_at]) then return want_at end
    return mismatch(expected, got, want_at + 1, got_at + 1)
  end
  local furthest = want_at
  for resume = got_at, #got + 1 do
    local failed = mismatch(expected, got, want_at + 1, resume)
    if not failed then return nil end
    furthest = math.max(furthest, failed)
  end
  return furthest
end

-- Runs a shell command in `folder` as a reader would: with wavesh on the path, in UTF-8, 80 columns wide.
function transcript.run(command, folder, input)
  local setting = 'export PATH="$WAVESH_BUILD:$PATH" LC_ALL=C.UTF-8 COLUMNS=80 XDG_STATE_HOME="$PWD/state"'
  return process.run(("cd %s && %s && { %s\n} 2>&1"):format(process.quote(folder), setting, command), input)
end

-- Raises an error unless the session prints what it shows. Blank lines and trailing spaces do not count.
function transcript.check(session, folder)
  local output = transcript.run(session.command, folder, table.concat(session.typed, "\n") .. "\n").out
  local expected = lines_of(table.concat(session.expected, "\n"))
  local failed = mismatch(expected, lines_of(output), 1, 1)
  if failed then
    local missing = expected[failed] or "only that"
    error(("$ %s\ndoes not print %q. It prints:\n%s"):format(session.command, missing, output), 0)
  end
end

return transcript
