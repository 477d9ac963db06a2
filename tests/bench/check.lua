-- The check of all paths on code of several shapes and two sizes, against disassembling the same bytes. With
-- WAVESH_CORPUS, a folder of code objects, it also times `wavesh check` on those.
local process = require "process"
local wavesh = require "wavesh"

local INSTRUCTIONS, GROWTH, ATTEMPTS = 20000, 10, 3
local isa = wavesh.target "gfx942"

-- The inner steps of a GEMM, on registers that change from one to the next.
local function step(number)
  local a, d = 8 + number % 24 * 4, number % 61 * 4
  return ([[
    buffer_load_dwordx4 v[%d:%d], v0, s[4:7], 0 offen offset:%d
    ds_read_b128 v[%d:%d], v1 offset:%d
    s_add_u32 s8, s8, %d
    v_add_u32 v2, %d, v2
    s_waitcnt vmcnt(2) lgkmcnt(0)
    v_mfma_f32_16x16x16_f16 a[%d:%d], v[%d:%d], v[%d:%d], a[%d:%d]
  ]]):format(a + 128, a + 131, number % 251 * 16, a, a + 3, number % 4093 * 16, number, number % 64, d, d + 3, a, a + 1,
    a + 2, a + 3, d, d + 3)
end

local SHAPES = {
  { "straight", step },
  { "branches", function(n) return ("s_cbranch_scc1 l%d\n%sl%d:\n"):format(n, step(n), n) end },
  { "loops", function(n) return ("l%d:\n%ss_cbranch_scc1 l%d\n"):format(n, step(n), n) end },
  { "overlapping loops", function(n)
    return ("l%d:\n%ss_cbranch_scc1 l%d\n"):format(n, step(n), math.max(n - 3, 1))
  end },
  -- What the first rung reads, and what the last one loads, must be carried through all the others.
  { "a ladder of loops", function(n, last)
    local body = ("s_add_u32 s8, s8, %d\n"):format(n):rep(5)
    if n == 1 then body = "v_mov_b32 v6, v5\n" end
    if n == last then body = "ds_read_b32 v4, v1\n" end
    return ("l%d:\n%ss_cbranch_scc1 l%d\n"):format(n, body, math.max(n - 1, 1))
  end },
  { "calls", function(n)
    return ("s_call_b64 s[30:31], f%d\ns_branch l%d\nf%d:\n%ss_setpc_b64 s[30:31]\nl%d:\n"):format(n, n, n, step(n), n)
  end },
  { "a fault in each step", function(n)
    return ("%ss_cbranch_scc1 l%d\nl%d: v_mov_b32 v3, v%d\n"):format(step(n), n, n, 136 + n % 24 * 4)
  end },
}

local function least_time(action)
  local least = math.huge
  for _ = 1, ATTEMPTS do
    collectgarbage()
    local start = os.clock()
    action()
    least = math.min(least, os.clock() - start)
  end
  return least
end

-- In ns for each instruction.
local function measure(piece, instructions)
  local pieces = {}
  for number = 1, instructions // 6 do pieces[number] = piece(number, instructions // 6) end
  local module <close> = wavesh.load_string(table.concat(pieces) .. "s_endpgm\n", { target = isa })
  local count, bytes = 0, module:image()
  for _, report in ipairs(module:check().functions) do count = count + report.instructions end
  return 1e9 / count * least_time(function() module:check() end),
    1e9 / count * least_time(function() isa:disassemble(bytes) end)
end

print(("Checking all paths, gfx942, in ns for each of about %d instructions"):format(INSTRUCTIONS))
print(("%-21s %6s %6s %6s %7s %6s"):format("code", "check", "dis", "ratio", "at 10x", "ratio"))
for _, shape in ipairs(SHAPES) do
  local checking, disassembling = measure(shape[2], INSTRUCTIONS)
  local larger = measure(shape[2], GROWTH * INSTRUCTIONS)
  print(("%-21s %6.0f %6.0f %6.1f %7.0f %6.1f"):format(shape[1], checking, disassembling, checking / disassembling,
    larger, larger / checking))
end

local corpus = os.getenv "WAVESH_CORPUS"
if corpus then
  local script = [[TIMEFORMAT='%U %S'; shopt -s globstar; time "$0" check "$1"/**/*.co 2>/dev/null]]
  local result = process.run { "env", "LC_ALL=C", "bash", "-c", script, os.getenv "WAVESH", corpus }
  local user, system = result.err:match "(%S+) (%S+)\n$"
  local size = result.out:match "Checked (%d+ instructions)"
  print(("The corpus, %s, takes %.1f s on one core."):format(size, user + system))
end
