-- wavesh asm and wavesh dis beside llvm-mc, on the same mixed lines. Each figure is for the whole process with its
-- output discarded: the least CPU time of several runs, and peak resident memory.
local llvm = require "llvm"
local process = require "process"
local wavesh = require "wavesh"

local LINES, GROWTH, ATTEMPTS = 200000, 10, 3
local isa = wavesh.target "gfx1100"

if not (process.installed "llvm-mc-22" and process.installed "/usr/bin/time") then
  return print "Assembler: skipped, for it needs llvm-mc-22 and GNU time"
end

-- What compilers emit most, with random registers (V, S) and numbers (N).
local COMMON = {
  "v_add_f32 vV, vV, vV", "v_mul_f32 vV, 0x3fN, vV", "v_fma_f32 vV, -vV, |vV|, sS", "v_mov_b32 vV, N",
  "v_cndmask_b32 vV, vV, vV, vcc_lo", "v_cmp_lt_u32 sS, vV, vV", "v_add_co_u32 vV, vcc_lo, sS, vV",
  "v_pk_fma_f16 vV, vV, vV, vV op_sel_hi:[1,0,1]", "v_mov_b32 vV, vV row_shr:1 bound_ctrl:1",
  "v_dual_mul_f32 v0, v1, v2 :: v_dual_mov_b32 v3, sS", "s_add_i32 sS, sS, N", "s_cbranch_scc1 N",
  "s_waitcnt vmcnt(1) lgkmcnt(0)", "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)",
  "s_load_b32 sS, s[4:5], 0xN", "global_load_b32 vV, vV, s[2:3] offset:N", "ds_store_b32 vV, vV offset:N",
  "buffer_store_b32 vV, vV, s[8:11], sS offen",
}

local function common_line()
  local limits = { V = 255, S = 100, N = 999 }
  return (COMMON[math.random(#COMMON)]:gsub("([vsxf :])([VSN])%f[%W]", function(before, kind)
    return before .. math.random(0, limits[kind])
  end))
end

-- An example with its registers moved up, by steps that keep tuples aligned.
local function moved(example)
  local steps = { v = 4 * math.random(0, 23), s = 4 * math.random(0, 20) }
  return (example:gsub("%f[%w]([vs])(%[?%d[%d:]*)", function(file, numbers)
    local step = steps[file] + (file == "v" and math.random(0, 7) or 0)
    return file .. numbers:gsub("%d+", function(number) return number + step end)
  end))
end

-- Half the draws are common lines, and half any opcode of the target. No instruction comes twice, so nothing is
-- gained by remembering one.
local function mixed_source()
  math.randomseed(1)
  local examples, lines, seen = {}, {}, {}
  for index, mnemonic in ipairs(isa:mnemonics()) do examples[index] = isa:opcode(mnemonic).example end
  while #lines < LINES do
    local line = math.random(2) == 1 and common_line() or moved(examples[math.random(#examples)])
    local inst = isa:encode(line)
    if inst and not seen[inst.bytes] then lines[#lines + 1], seen[inst.bytes] = line, true end
  end
  return table.concat(lines, "\n") .. "\n"
end

-- A line for each instruction, as llvm-mc --disassemble takes them.
local function hex_text(path)
  return (process.output({ os.getenv "WAVESH", "asm", "-t", isa.name, path }):gsub("[^\n]*%[(0x[^]]*)%]", "%1"))
end

local rows = {}

local function add_row(task, unit, ours, other, ratio)
  rows[#rows + 1] = {
    task = task,
    wavesh = ("%.3g %s"):format(ours, unit),
    against = ("%.3g %s"):format(other, unit),
    ratio = ("%.1f"):format(ratio),
  }
end

local function compare(subcommand, flag, path)
  local function wavesh_on(file) return { os.getenv "WAVESH", subcommand, "-t", isa.name, file } end
  local ours = process.cost(wavesh_on(path), 2 * ATTEMPTS)
  local theirs = process.cost(llvm.mc(isa, flag, path), ATTEMPTS - 1)
  local large = process.cost(wavesh_on(process.write(path .. ".large", process.read(path):rep(GROWTH))), 1)
  for _, figure in ipairs { { "seconds", "time", "s" }, { "mebibytes", "memory", "MiB" } } do
    local key, name, unit = table.unpack(figure)
    local gain, growth = theirs[key] / ours[key], large[key] / ours[key]
    local task = subcommand .. " " .. name
    add_row(task .. ", llvm-mc", unit, ours[key], theirs[key], gain)
    add_row(task .. " at 10x, 1x", unit, large[key], ours[key], growth)
  end
end

local folder <close> = process.folder()
local source = process.write(folder / "mixed.s", mixed_source())
compare("asm", "-show-encoding", source)
compare("dis", "--disassemble", process.write(folder / "mixed.hex", hex_text(source)))

print(("Assembler, %s, %d different lines"):format(isa.name, LINES))
local function number(key) return { key = key, align = "right" } end
wavesh.tabular.write({ "task", number "wavesh", number "against", number "ratio" }, rows)
