-- Files and other programs, for tests and benchmarks.
local process = {}

function process.quote(word) return "'" .. tostring(word):gsub("'", [['\'']]) .. "'" end

function process.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

function process.write(path, content)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(content))
  return path
end

-- Runs a list of words, or a shell command. Returns { out, err, status }.
function process.run(command, input)
  if type(command) == "table" then
    local words = {}
    for i, word in ipairs(command) do words[i] = process.quote(word) end
    command = table.concat(words, " ")
  end
  local stdin, stderr = process.write(os.tmpname(), input or ""), os.tmpname()
  local pipe = assert(io.popen(("(%s) <%s 2>%s"):format(command, stdin, stderr)))
  local out = pipe:read "a"
  local _, how, status = pipe:close()
  local result = { out = out, err = process.read(stderr), status = how == "exit" and status or 128 + status }
  os.remove(stdin)
  os.remove(stderr)
  return result
end

-- As `run`, for a command that must succeed. Returns its output.
function process.output(command, input)
  local result = process.run(command, input)
  if result.status ~= 0 then error(("exit status %d: %s"):format(result.status, result.err), 2) end
  return result.out
end

-- The least CPU time of several runs of a command whose output is discarded, and its peak resident memory.
function process.cost(command, attempts)
  local words, best = {}, { seconds = math.huge }
  for index, word in ipairs(command) do words[index] = process.quote(word) end
  -- GNU time counts in hundredths of a second, and bash in thousandths.
  local script = ("TIMEFORMAT='%%3U %%3S'; time /usr/bin/time -f %%M %s >/dev/null"):format(table.concat(words, " "))
  for _ = 1, attempts do
    local result = process.run { "env", "LC_ALL=C", "bash", "-c", script }
    assert(result.status == 0, result.err)
    local kibibytes, user, system = result.err:match "(%d+)\n(%S+) (%S+)\n$"
    best = { seconds = math.min(best.seconds, user + system), mebibytes = kibibytes / 1024 }
  end
  return best
end

function process.installed(program) return process.run("command -v " .. process.quote(program)).status == 0 end

-- A folder for `local folder <close> = process.folder()`. `folder / "name"` is a path in it.
function process.folder()
  return setmetatable({ path = process.output("mktemp -d"):match "[^\n]+" }, {
    __div = function(folder, name) return folder.path .. "/" .. name end,
    __close = function(folder) process.output { "rm", "-rf", folder.path } end,
  })
end

return process
