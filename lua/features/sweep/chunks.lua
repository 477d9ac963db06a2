-- Goes through a sweep's rows. Chunks of them are computed and rendered on all cores and taken in order, so the
-- output is the same for any number of cores.
local wavesh = require "wavesh"

local chunks = { ROWS = 512 }

---The rows from `first` to `last`, whose notes are added to a list on the way.
---@param sweep wavesh.Sweep
---@param first integer
---@param last integer
---@param notes string[]
---@return fun(): wavesh.SweepRow?
function chunks.noting_rows(sweep, first, last, notes)
  local rows = sweep:rows(first, last)
  return function()
    local row = rows()
    wavesh.list.add_once(notes, row and row.note)
    return row
  end
end

---Calls `take` with what `render` makes of each chunk, until done or interrupted.
---@param sweep wavesh.Sweep
---@param options views.SweepOptions
---@param render fun(rows: fun(): wavesh.SweepRow?, first: integer): string
---@param take fun(piece: string)
---@return integer done how many rows
function chunks.each(sweep, options, render, take)
  local count, done = options.last - options.first + 1, 0
  local bar <close> = wavesh.progress("sweep", count)
  -- A worker can only send text, so a chunk's notes go in front of it.
  local function make(chunk)
    local first, notes = options.first + (chunk - 1) * chunks.ROWS, {}
    local last = math.min(first + chunks.ROWS - 1, options.last)
    local piece = render(chunks.noting_rows(sweep, first, last, notes), first)
    return string.pack("z", table.concat(notes, "\n")) .. piece
  end
  local shares_screen = options.output == io.stdout and wavesh.system.is_terminal(io.stdout) and not options.group
  wavesh.defer_interrupts(function()
    for chunk, piece in wavesh.in_parallel((count + chunks.ROWS - 1) // chunks.ROWS, make, options.jobs) do
      if shares_screen then bar:clear() end
      local notes, start = string.unpack("z", piece)
      for note in notes:gmatch "[^\n]+" do wavesh.list.add_once(options.notes, note) end
      take(piece:sub(start))
      done = math.min(chunk * chunks.ROWS, count)
      if wavesh.interrupted() then break end
      bar:update(done)
    end
  end)
  return done
end

return chunks
