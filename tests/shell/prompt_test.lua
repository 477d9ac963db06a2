-- The real prompt, on a pseudo-terminal that tmux provides.
local process = require "process"
local test = require "test"

local PATIENCE_SECONDS = 60

local Terminal = {}
Terminal.__index = Terminal

function Terminal:tmux(...) return process.output { "tmux", "-u", "-S", self.socket, "-f", "/dev/null", ... } end

function Terminal:screen(...) return self:tmux("capture-pane", "-p", ...):match "^(.-)%s*$" end

function Terminal:press(...) self:tmux("send-keys", ...) end

function Terminal:type(text) self:tmux("send-keys", "-l", "--", text) end

-- Waits until the screen has this text.
function Terminal:shows(text, at_end)
  local deadline = os.time() + PATIENCE_SECONDS
  repeat
    local screen = self:screen()
    if at_end and screen:sub(-#text) == text or not at_end and screen:find(text, 1, true) then return end
    os.execute "sleep 0.02"
  until os.time() > deadline
  error(("no %q on the screen:\n%s"):format(text, self:screen()), 2)
end

function Terminal:ends_with(text) self:shows(text, true) end

function Terminal:enter(line, answer)
  self:type(line .. "\r")
  self:shows(answer)
  self:ends_with ">"
end

function Terminal:__close() process.run { "tmux", "-S", self.socket, "kill-server" } end

local opened = 0

-- A shell that keeps its history in `folder`. `setting` is one more environment variable.
local function open(folder, setting)
  test.needs "tmux"
  opened = opened + 1
  local terminal = setmetatable({ socket = folder / ("socket" .. opened) }, Terminal)
  local command = 'env -u NO_COLOR HOME=%s XDG_STATE_HOME= LC_ALL=C.UTF-8 %s "$WAVESH"; echo "status $?"; sleep 600'
  command = "trap : INT; " .. command:format(folder.path, setting or "")
  terminal:tmux("new-session", "-d", "-x", "80", "-y", "60", "sh", "-c", command)
  terminal:ends_with "gfx1100>"
  return terminal
end

local function at_prompt(name, body, setting)
  test(name, function()
    local folder <close> = process.folder()
    local terminal <close> = open(folder, setting)
    body(terminal, folder)
  end)
end

at_prompt("an instruction is drawn in colour, and Ctrl-D leaves", function(terminal)
  terminal:enter("v_add_f32 v0, 1.0, v1", "v0 = 0x3f800000")
  test.contains(terminal:screen(), "│")
  test.contains(terminal:screen "-e", "\27[")
  terminal:press "C-d"
  terminal:shows "status 0"
end)

at_prompt("colours in info's table are not printed as text", function(terminal)
  terminal:enter("info v_nop", "example")
  test.contains(terminal:screen(), "encodings  VOP1 VOP3\n")
end)

at_prompt("the course starts from the ordinary prompt, as help says", function(terminal)
  terminal:enter("lesson", "To go on: learn 1")
  terminal:enter("lesson 1", "Exercise 1 of 2: add-lanes")
  terminal:enter("answer v_add_nc_u32 v0, v1, v2", "Right.")
  terminal:enter("learn scalar", "Exercise 1 of 2: scale")
  terminal:ends_with "gfx1100 scalar>"
  terminal:enter("lessons", "1/2")
end)

at_prompt("NO_COLOR is honoured", function(terminal)
  terminal:enter("v_add_f32 v0, 1.0, v1", "v0 = 0x3f800000")
  assert(not terminal:screen "-e":find "\27")
end, "NO_COLOR=1")

at_prompt("the C locale gets ASCII", function(terminal)
  terminal:enter("v_add_f32 v0, 1.0, v1", "v0 = 0x3f800000")
  assert(not terminal:screen():find "[^\n -~]")
end, "LC_ALL=C")

at_prompt("Tab completes commands, mnemonics, registers and this instruction's modifiers", function(terminal)
  for typed, completed in pairs {
    ["expl"] = "explain",
    ["v_pk_fmac"] = "v_pk_fmac_f16",
    ["s_mov_b32 s0, exec_l"] = "s_mov_b32 s0, exec_lo",
    ["v_pk_add_f16 v0, v1, v2 neg_h"] = "v_pk_add_f16 v0, v1, v2 neg_hi:",
  } do
    terminal:type(typed .. "\t")
    terminal:ends_with("> " .. completed)
    terminal:press "C-u"
  end
  terminal:type "v_add_f32 v0, v1, v2 \t\t"
  terminal:shows "clamp"
  assert(not terminal:screen():find "neg_lo")
end)

at_prompt("Ctrl-C drops a line or stops a command, and keeps the state", function(terminal)
  terminal:enter("s0 = 77", "0x0000004d")
  terminal:type "s0 = 1"
  terminal:ends_with "s0 = 1"
  terminal:press "C-c"
  terminal:ends_with ">"
  for line, started in pairs {
    ["lua print(6 * 111) while true do end"] = "666",
    ["equiv --samples 0x100000000 s_mul_i32 s0, s1, 1 vs s_mov_b32 s0, s1"] = " left",
  } do
    terminal:type(line .. "\r")
    terminal:shows(started)
    terminal:press "C-c"
    terminal:ends_with ">"
  end
  terminal:enter("= s0 + 1", "78")
end)

at_prompt("a paste of several lines runs them, tabs and all", function(terminal, folder)
  process.write(folder / "paste", "s1 = 3\nloop:\n\ts_add_u32\ts0, s0, 5\n\ts_sub_u32\ts1, s1, 1\n"
    .. "\ts_cmp_lg_u32\ts1, 0\n\ts_cbranch_scc1\tloop\n")
  terminal:tmux("load-buffer", folder / "paste")
  terminal:tmux("paste-buffer", "-p")
  terminal:shows "s0 = 0x0000000f"
end)

at_prompt("a slip in a mnemonic is told at once, and the program stays open", function(terminal)
  terminal:enter("program", "This starts a program")
  terminal:type "s_mov_b32 s0, 5\r"
  terminal:enter("s_add_u33 s0, s0, 1", "did you mean")
  terminal:type "s_add_u32 s0, s0, 1\r"
  terminal:enter("end", "s0 = 0x00000006")
end)

at_prompt("a line of an LLVM test runs", function(terminal)
  terminal:enter("; GFX11-NEXT:    s_mov_b32 s0, 9", "s0 = 0x00000009")
end)

at_prompt("a pasted block of an LLVM test runs as one function", function(terminal, folder)
  process.write(folder / "paste", "; GFX11-LABEL: f:\n; GFX11:       ; %bb.0:\n; GFX11-NEXT:    s_mov_b32 s0, 9\n"
    .. "; GFX11-NEXT:    s_setpc_b64 s[30:31]\n")
  terminal:tmux("load-buffer", folder / "paste")
  terminal:tmux("paste-buffer", "-p")
  terminal:shows "took 2 steps"
  terminal:shows "s0 = 0x00000009"
end)

at_prompt("help and find fit the screen", function(terminal)
  terminal:enter("help", "help commands says")
  test.contains(terminal:screen(), "A line is one of these")
  terminal:press "C-l"
  terminal:enter("find add", "in brief: add a word")
  test.contains(terminal:screen(), "> find add")
end)

at_prompt("two shells keep each other's history, and Ctrl-R searches it", function(first, folder)
  local second <close> = open(folder)
  first:enter("s1 = 111", "0x0000006f")
  second:enter("s2 = 222", "0x000000de")
  first:enter("s3 = 333", "0x0000014d")
  local third <close> = open(folder)
  third:press "Up"
  third:ends_with "> s3 = 333"
  third:press("C-u", "C-r")
  third:type "s2 ="
  third:shows "s2 = 222"
  test.equal(process.read(folder / ".local/state/wavesh/history"), "s1 = 111\ns2 = 222\ns3 = 333\n")
end)

at_prompt("keys that follow Ctrl-C at once start a new line", function(terminal)
  for number = 1, 5 do
    terminal:type "= 9"
    terminal:ends_with "= 9"
    terminal:type(("\3= %d * 1111\r"):format(number))
    terminal:shows(("\n%d  0x"):format(number * 1111))
    terminal:ends_with ">"
  end
end)
