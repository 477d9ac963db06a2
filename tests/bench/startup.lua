-- One line from start to exit, against llvm-mc assembling the same line.
local wavesh = require "wavesh"
local process = require "process"

local LINE, RUNS = "v_add_f32 v0, 1.0, v1", 200

local function milliseconds(command)
  local started = wavesh.system.now()
  process.output(("for run in $(seq %d); do %s >/dev/null || exit; done"):format(RUNS, command))
  return (wavesh.system.now() - started) * 1000 / RUNS
end

local folder <close> = process.folder()
local source = process.write(folder / "line.s", LINE .. "\n")
local peer = milliseconds("llvm-mc-22 -triple=amdgcn -mcpu=gfx1100 -show-encoding " .. source)
local own = milliseconds(("%s -t gfx1100 -c %s"):format(process.quote(os.getenv "WAVESH"), process.quote(LINE)))

print("start-up: " .. LINE)
wavesh.tabular.write({ "program", { key = "ms", align = "right" }, "ratio" }, {
  { program = "llvm-mc-22", ms = ("%.1f"):format(peer) },
  { program = "wavesh", ms = ("%.1f"):format(own), ratio = ("%.2f"):format(own / peer) },
})
