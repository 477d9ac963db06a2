---@meta
-- Monitors and sessions: what src/lua/debug.c and session.c provide.

---@class wavesh
---@field max_findings integer once a monitor has so many under one rule, it only counts their repeats
local wavesh = {}

---@alias wavesh.Severity "fault"|"advice"
---@alias wavesh.FindingKind "wait"|"wait_states"|"race"|"unwritten"|"allocation"|"lds_range"

---@class wavesh.CheckRule
---@field name string
---@field summary string
---@field kind wavesh.FindingKind
---@field severity wavesh.Severity

---@return wavesh.CheckRule[]
function wavesh.check_rules() end

---Raises an error if there is none of that name.
---@param name string
---@return wavesh.CheckRule
function wavesh.check_rule(name) end

---Called before each instruction, with `wave.pc` at it. Returning false stops the run there. In a launch it also
---gets the wave's number in its work-group, and the work-group's in the grid.
---@alias wavesh.Hook fun(wave: wavesh.Wave, inst: wavesh.Inst, number?: integer, group?: integer): boolean?

---Says whether a point stops the run. Going back calls it again, so it must change nothing.
---@alias wavesh.Condition fun(wave: wavesh.Wave, inst: wavesh.Inst, number: integer, group: integer): boolean

---@class wavesh.Culprit
---@field text string
---@field address integer
---@field wave integer

---@class wavesh.Finding
---@field rule string
---@field kind wavesh.FindingKind
---@field severity wavesh.Severity
---@field leader integer the index of the finding that it repeats, or else its own
---@field count integer the pairs of instructions that fold into it, its own among them; 0 in a repeat
---@field message string
---@field fix string
---@field first wavesh.Culprit
---@field second wavesh.Culprit
---@field group integer[] x, y and z

---@class wavesh.Counts
---@field instructions integer
---@field lanes integer of vector instructions
---@field active_lanes integer those that EXEC had on
---@field lds_passes integer
---@field lds_conflicts integer the passes that bank conflicts added

---@alias wavesh.InstructionClass "valu"|"matrix"|"salu"|"branch"|"smem"|"vmem"|"lds"|"control"

---@class wavesh.InstructionCounts: wavesh.Counts
---@field text string
---@field address integer
---@field class wavesh.InstructionClass

---@class wavesh.Statistics: wavesh.Counts
---@field classes table<wavesh.InstructionClass, wavesh.Counts>
---@field by_instruction wavesh.InstructionCounts[]

---@class wavesh.Wave
local Wave = {}

---Watches all that the wave executes from now on. Registers count as written if they are not zero, or once `set`
---has set them.
---@param options { checks?: boolean, disable?: string[], statistics?: boolean, hook?: wavesh.Hook }
---@return wavesh.Monitor
function Wave:monitor(options) end

---@class wavesh.Monitor
local Monitor = {}

---@return wavesh.Finding[] findings one for each pair of instructions, oldest first
function Monitor:findings() end

---@return wavesh.Statistics
function Monitor:statistics() end

---Stops watching, and keeps what has been found.
function Monitor:detach() end

---@return wavesh.MonitorState state all that it has learned, to go with a clone of the wave
function Monitor:save() end

---@param state wavesh.MonitorState
function Monitor:restore(state) end

---@class wavesh.MonitorState

---@class wavesh.SessionOptions
---@field checks? boolean
---@field disable? string[] rules that the checks leave out
---@field statistics? boolean
---@field hook? wavesh.Hook
---@field history? integer bytes for checkpoints: 256 MiB unless given, and 0 for no history
---@field steps? integer the step limit of each wave
---@field setup? wavesh.Monitor it saw a snippet's wave being set up, so it knows what is written

---@class wavesh.Dispatch
local Dispatch = {}

---@param options? wavesh.SessionOptions
---@return wavesh.Session
function Dispatch:debug(options) end

---@class wavesh.Place
---@field wave integer its number in the work-group
---@field group integer how many work-groups came before
---@field time integer instructions executed so far, by all waves
---@field pc integer
---@field steps integer the wave's own
---@field depth integer calls that have not returned
---@field state "ready"|"waiting"|"ended"

---@class wavesh.Stop: wavesh.Place where the focus now stands
---@field reason "arrived"|"point"|"wave_ended"|"wave_start"|"end"|"start"|"interrupted"|"fault"
---@field point? integer
---@field change? { offset: integer, lane: integer, old: integer, new: integer } the first dword that changed
---@field made? { place: wavesh.ValuePlace, lane: integer, type: string, bits: integer } the first NaN or infinity
---@field fault? wavesh.Diagnostic

---A register, or else bytes of memory.
---@class wavesh.Watched
---@field register? string
---@field lane? integer all, unless given; for scratch, 0
---@field space? "global"|"lds"|"scratch"
---@field address? integer
---@field size? integer 4 unless given

---@class wavesh.Event
---@field text? string
---@field address? integer
---@field assigned? boolean it was no instruction, but a change by hand
---@field time integer
---@field group integer
---@field wave integer

---At most 4 bytes of one register in one lane, or of memory.
---@class wavesh.ValuePlace
---@field register? string
---@field byte? integer the first in the register; 0 unless given
---@field lane? integer of a vector register or of scratch; 0 unless given
---@field space? "global"|"lds"|"scratch"
---@field address? integer
---@field size? integer 4 unless given

---@class wavesh.ValueWrite: wavesh.Event
---@field place wavesh.ValuePlace the bytes that are followed, which get fewer where they have different pasts
---@field bits integer

---The last of its writes made the value, or was by hand; or it was given in `source` from the start; or it cannot be
---followed further.
---@class wavesh.Trail
---@field writes wavesh.ValueWrite[] the latest first
---@field origin "made"|"assigned"|"given"|"lost"
---@field source wavesh.ValuePlace

---Stepping is about one wave of the resident work-group, the focus. A stop moves it to the wave that stopped.
---@class wavesh.Session
---@field dispatch wavesh.Dispatch
---@field wave_count integer in a work-group
local Session = {}

---@param number? integer the focus, unless given
---@return wavesh.Wave wave setting its registers forgets the future; writing to memory forgets all history
function Session:wave(number) end

---@param number? integer the focus, unless given
---@return wavesh.Place
function Session:place(number) end

---@param number? integer the focus, unless given
---@return integer[] addresses of the wave's calls that have not returned, the innermost first
function Session:calls(number) end

---@param number integer
function Session:focus(number) end

---@param hook? wavesh.Hook it hears the forward moves, and not the replays
function Session:hook(hook) end

---@return wavesh.Finding[] findings up to the present moment
function Session:findings() end

---@return wavesh.Statistics statistics up to the present moment
function Session:statistics() end

---@return { start: integer, checkpoints: integer, size: integer, original_size: integer }
function Session:history() end

---@param addresses integer[]
---@param condition? wavesh.Condition
---@return integer point
function Session:break_at_addresses(addresses, condition) end

---Stops after each instruction that the checks report.
---@param condition? wavesh.Condition
---@return integer point
function Session:break_on_finding(condition) end

---Stops after an instruction that makes a NaN: an element of its result is one, and no source of that element is.
---@param condition? wavesh.Condition
---@return integer point
function Session:break_on_nan(condition) end

---@param condition? wavesh.Condition
---@return integer point
function Session:break_on_infinity(condition) end

---Stops after an instruction of any wave has changed it.
---@param what wavesh.Watched
---@param condition? wavesh.Condition
---@return integer point
function Session:watch(what, condition) end

---@param point integer
function Session:delete(point) end

---@return wavesh.Stop
function Session:continue() end

---@param count? integer
---@return wavesh.Stop
function Session:step(count) end

---As `step`, with a call counted as one instruction.
---@param count? integer
---@return wavesh.Stop
function Session:next(count) end

---Runs until the focus returns from its function.
---@return wavesh.Stop
function Session:finish() end

---@param address integer
---@return wavesh.Stop
function Session:run_to_address(address) end

---@param count? integer
---@return wavesh.Stop
function Session:back(count) end

---Goes back to the last point. A watchpoint stops before the instruction that made the change.
---@return wavesh.Stop
function Session:reverse_continue() end

---Goes forward or back, past any point.
---@param time integer
---@return wavesh.Stop
function Session:go_to_time(time) end

---As `go_to_time`, and the focus turns to the wave whose instruction runs then.
---@param time integer
---@return wavesh.Stop
function Session:go_to_instruction(time) end

---Goes forward or back to the start of a work-group, past any point.
---@param group integer
---@return wavesh.Stop
function Session:go_to_group(group) end

---The last write, whether or not it changed the value. Registers and scratch are those of the focus.
---@param what wavesh.Watched
---@return wavesh.Event?
function Session:who(what) end

---Follows a value back through moves, other lanes, LDS and memory. Registers and scratch are at first the focus's.
---@param place wavesh.ValuePlace
---@return wavesh.Trail
function Session:follow(place) end

---The focus's last instruction, with a copy of the wave from just before it.
---@return { inst: wavesh.Inst, before: wavesh.Wave, text: string, address: integer, time: integer }?
function Session:previous() end

---@class wavesh.SessionState

---Its waves, focus, findings and history, but not its breakpoints or global memory.
---@return wavesh.SessionState
function Session:save() end

---Restore global memory first, from a wavesh.Moment that was taken together with the state.
---@param state wavesh.SessionState
function Session:restore(state) end
