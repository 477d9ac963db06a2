-- Sweeps on one core, against C's printf of the same rows and llvm-mc assembling the same lines. Each figure is the
-- least CPU time of a whole process, start-up included, whose output is discarded.
local llvm = require "llvm"
local process = require "process"
local wavesh = require "wavesh"

local ATTEMPTS, TEXT_ROWS, BULK_ROWS, ONE = 3, 1 << 20, 1 << 26, 0x3f800000
local MODIFIERS = "op_sel op_sel_hi neg neg_hi clamp src0=256..271 of v_pk_fma_f16 v0, v1, v2, v3"
local isa = wavesh.target "gfx1100"

if not (process.installed "llvm-mc-22" and process.installed "/usr/bin/time") then
  return print "Sweep: skipped, for it needs llvm-mc-22 and GNU time"
end

---@param command string[]
---@param rows integer
---@return number nanoseconds
local function per_row(command, rows) return process.cost(command, ATTEMPTS).seconds * 1e9 / rows end

---@param text string
---@return string[]
local function sweep(text) return { os.getenv "WAVESH", "-t", isa.name, "-c", "sweep --jobs 1 " .. text } end

---@param count integer
---@param options string
---@param code? string
---@return number nanoseconds for a row
local function values(count, options, code)
  code = code or "v_mul_f32 v0, v1, v1"
  local register = code:find "^s_" and "s1" or "v1"
  return per_row(sweep(("%s %s=0x%x..0x%x of %s"):format(options, register, ONE, ONE + count - 1, code)), count)
end

local folder <close> = process.folder()
local printf = per_row({ os.getenv "WAVESH_BUILD" .. "/tests/bench/sweep_printf", tostring(TEXT_ROWS) }, TEXT_ROWS)

local lines = {}
for text in process.output(sweep("--json " .. MODIFIERS)):gmatch '"text":"(.-)"' do lines[#lines + 1] = text end
local source = process.write(folder / "rows.s", table.concat(lines, "\n") .. "\n")
local llvm_mc = per_row(llvm.mc(isa, "-show-encoding", source), #lines)

local rows = {}
local function add(task, ns, peer, peer_ns)
  rows[#rows + 1] = { row = task, ns = ("%.1f"):format(ns), against = peer, ["its ns"] = ("%.0f"):format(peer_ns),
    ratio = ("%.3f"):format(ns / peer_ns) }
end
add("values as CSV", values(TEXT_ROWS, "--format csv"), "printf", printf)
add("values as JSON Lines", values(TEXT_ROWS, "--format jsonl"), "printf", printf)
add("values as .npy", values(BULK_ROWS, "--format npy"), "printf", printf)
add("scalar values as .npy", values(BULK_ROWS // 4, "--format npy", "s_mul_i32 s0, s1, s1"), "printf", printf)
add("values that a condition drops", values(BULK_ROWS, "", "v_mul_f32 v0, v1, v1 where v0 == 0"), "printf", printf)
add("modifiers as CSV", per_row(sweep("--format csv " .. MODIFIERS), #lines), "llvm-mc", llvm_mc)

print("Sweeps on one core, gfx1100")
local function number(key) return { key = key, align = "right" } end
wavesh.tabular.write({ "row", number "ns", "against", number "its ns", number "ratio" }, rows)

local small = process.cost(sweep "v1=0x0..0xfffff of v_rcp_f32 v0, v1 vs rcp", 1)
local whole = process.cost(sweep "v1=all of v_rcp_f32 v0, v1 vs rcp", 1)
print(("The summary of v_rcp_f32 over 2^32 inputs takes %.1f s, or %.3f of printf for a row."):format(whole.seconds,
  whole.seconds * 1e9 / 2 ^ 32 / printf))
print(("It needs %.1f MiB, which is %.2f times as much as for 2^20 inputs."):format(whole.mebibytes,
  whole.mebibytes / small.mebibytes))
