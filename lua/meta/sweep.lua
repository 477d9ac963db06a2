---@meta
-- src/lua/sweep.c and sweep_passes.c, on which lua/wavesh/explore/sweep.lua builds wave:sweep.

---@class wavesh
local wavesh = {}

---@class wavesh.Wave
local Wave = {}

---The values of an axis, as wsh_series has them.
---@class wavesh.Values
---@field kind "integers"|"floats"|"list"|"random"|"subsets"
---@field count integer
---@field width? integer 64 unless given
---@field first? integer
---@field step? integer
---@field mask? integer
---@field seed? integer
---@field list? integer[]
---@field from? number
---@field by? number
---@field format? string
---@field elements? integer

---@class wavesh.Axis
---@field name string
---@field kind "target"|"mnemonic"|"field"|"mode"|"register"
---@field values wavesh.Values
---@field labels? string[] a word for each value of a target, a mnemonic or a mode
---@field settings? integer[] a modifier's bits for each value, where those differ
---@field targets? wavesh.Target[]
---@field use? wavesh.Use of a register
---@field type? string of a register

---The code for one target and mnemonic.
---@class wavesh.CodeVersion
---@field code? wavesh.Inst[]
---@field other? wavesh.Inst[] what a summary compares it with
---@field problem? string why there is no such code

---@class wavesh.SweepDescription
---@field axes wavesh.Axis[] registers come last
---@field versions wavesh.CodeVersion[]
---@field results? string[]
---@field lane? integer
---@field where? string

---@class wavesh.PassOptions
---@field first? integer the first row, from 1
---@field last? integer
---@field jobs? integer threads; all cores unless given
---@field progress? fun(done: integer, total: integer)

---@class wavesh.Pass
---@field done integer how many rows it went through
---@field kept integer how many of them met the condition
---@field total integer how many it was to go through
---@field notes string[] on results that are approximate or assumed
---@field caveats? wavesh.Caveat[] the same, before they are put into words
---@field rows? wavesh.SweepRow[]
---@field groups? wavesh.SweepGroup[]

---@class wavesh.SweepPlan
---@field count integer of rows
local SweepPlan = {}

---@param description wavesh.SweepDescription
---@return wavesh.SweepPlan
function Wave:plan_sweep(description) end

---@param axis integer from 1
---@param index integer from 1
---@return integer|string
function SweepPlan:value(axis, index) end

---@param options wavesh.PassOptions
---@return wavesh.Pass
function SweepPlan:rows(options) end

---@param options wavesh.WriteOptions
---@param take fun(bytes: string)
---@return wavesh.Pass
function SweepPlan:write(options, take) end

---@param records integer
---@return string
function SweepPlan:npy_header(records) end

---@param options wavesh.PassOptions
---@return wavesh.Pass
function SweepPlan:groups(options) end

---@param options wavesh.SummaryOptions
---@param call { reference?: integer, [integer]: integer } one of wavesh.references(), and the axes that it takes
---@return wavesh.Summary
function SweepPlan:summarize(options, call) end

---@param options wavesh.PassOptions
---@param goal wavesh.Wave
---@return wavesh.Pass pass its `rows` are the solutions, and `kept` counts the legal rows
function SweepPlan:solve(options, goal) end

---@class wavesh.Reference
---@field name string
---@field formula string over a, b and c
---@field arguments integer
---@field rounds_correctly boolean otherwise it may round the other way within 2^-26 ulp of a tie

---The functions that a summary can judge float results by.
---@return wavesh.Reference[]
function wavesh.references() end
