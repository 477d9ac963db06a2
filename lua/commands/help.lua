-- Help, from the commands' own records.
local arguments = require "shell.arguments"
local command = require "shell.command"
local wavesh = require "wavesh"

local TOPICS = {
  values = [[
The right side of an assignment is a Lua expression. It is evaluated for each lane, whatever EXEC holds, and can use
lane and other registers. An integer is raw bits; a type turns numbers into bits, rounding to nearest even.

  v1 = 0x3f800000         v1 = f16x2(1, 2)       v1.h = bf16(-0.5)
  v2 = f32(lane / 2)      v2[5] = f32(nan)       v3 = v1 ~ 0x8000
  s[2:3] = f64(0.1)       v[4:7] = f32x4(1)      v8 = fp8x4(1, 2, 3, 4)
  exec = 0b1111           exec = lane % 2 == 0   scc = 1

The types are f64, f32, f16, bf16, fp8, bf8, fp6, bf6, fp4, e8m0, and i, u or b with a width. x2, x4 and so on pack
several, the first in the lowest bits. fp8 and bf8 are the target's own; fp8_ocp and fp8_fnuz choose.]],
  code = [[
Machine code can be pasted as it is found. A token of eight digits is a dword; a shorter or longer one is bytes in
memory order.

  cc0f4800 10020501
  0xcc0f4800, 0x10020501
  [0x00,0x48,0x0f,0xcc,0x01,0x05,0x02,0x10]
  00480fcc01050210

A whole line from llvm-objdump or llvm-mc -show-encoding works too.]],
  keys = [[
  Tab        complete a command, mnemonic, register, modifier or file
  Up, Down   earlier lines, which are kept between runs
  Ctrl-R     search them, with a regular expression
  Ctrl-C     drop the line, or stop a long command; the registers stay
  Ctrl-D     leave

The other keys are Emacs's. ~/.editrc can change them: see editrc(5).]],
}

---@return string[]
local function subjects() return wavesh.list.join(command.names(), wavesh.text.sorted_keys(TOPICS)) end

---@param shell shell.Shell
---@param subject string
local function refuse(shell, subject)
  wavesh.fail(("there is no help on '%s'"):format(subject), shell.target:opcode(subject)
    and ("info %s describes that instruction"):format(subject)
    or wavesh.text.suggest(subject, subjects(), "help lists the commands"))
end

command {
  name = "help",
  group = "Scripts",
  summary = "List the commands, or explain one",
  args = { { name = "subject", optional = true, complete = subjects } },
  example = { "help print", "help values" },
  run = function(shell, args)
    if TOPICS[args.subject] then return { topic = args.subject, help = TOPICS[args.subject] } end
    if args.subject then return arguments.describe(command.find(args.subject) or refuse(shell, args.subject)) end
    local commands = {}
    for index, name in ipairs(command.names()) do commands[index] = arguments.describe(command.find(name)) end
    return { commands = commands, topics = wavesh.text.sorted_keys(TOPICS) }
  end,
  show = function(result)
    local views = require "views.help"
    if result.topic then return views.prose(result.help) end
    if result.commands then return views.overview(result) end
    views.command(result)
  end,
}
