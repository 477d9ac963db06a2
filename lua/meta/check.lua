---@meta
-- The check of all paths: what src/lua/check.c provides, as lua/wavesh/check/paths.lua completes it.

---@class wavesh
local wavesh = {}

---What `module:check` is built on. It has numbers where the result has the names of functions, and no places.
---@param module wavesh.Module
---@param options? wavesh.CheckOptions
---@return wavesh.PathCheck
function wavesh.check_paths(module, options) end

---@class wavesh.CheckOptions
---@field disable? string[] rules to leave out
---@field blocks? boolean give each function's graph

---@class wavesh.PathCheck
---@field findings wavesh.PathFinding[] one for each pair of instructions
---@field gaps wavesh.Gap[] what could not be followed
---@field functions wavesh.FunctionReport[] the kernels come first
---@field faults integer
---@field advice integer

---A place in the code.
---@class wavesh.Spot
---@field address integer
---@field offset integer the address in the file
---@field file? string
---@field line? integer
---@field place string "sum.s:12", or "sum+0x1c" without a line

---@class wavesh.PathCulprit: wavesh.Culprit, wavesh.Spot

---A branch, a call or a return.
---@class wavesh.Turn: wavesh.Spot
---@field text string
---@field taken boolean
---@field destination integer where the path goes on
---@field branch_target? integer the address that the instruction holds

---@class wavesh.PathFinding: wavesh.Finding
---@field first wavesh.PathCulprit
---@field second wavesh.PathCulprit
---@field within string the function whose check found it
---@field path? wavesh.Turn[] from the first instruction to the second; missing if the search gave up

---The first of its kind in a function.
---@class wavesh.Gap: wavesh.Spot
---@field kind "jump"|"call"|"outside"|"undecoded"|"index"|"mode"|"vskip"|"limit"
---@field message string
---@field text? string
---@field branch_target? integer
---@field count integer
---@field within string

---@class wavesh.Block: wavesh.Spot
---@field size integer in bytes
---@field instructions integer
---@field successors integer[] indexes of blocks
---@field callee? string the function that it calls at its end
---@field calls_unknown? boolean
---@field exit? "end"|"return"|"unknown"

---@class wavesh.RegisterCounts
---@field sgprs integer
---@field vgprs integer
---@field agprs integer

---@class wavesh.Peak: wavesh.Spot
---@field count integer

---@alias wavesh.OccupancyLimit "vgprs"|"sgprs"|"lds"|"group_size"

---In waves on each SIMD.
---@class wavesh.Occupancy
---@field waves integer
---@field most integer
---@field allowed_by table<wavesh.OccupancyLimit, integer>
---@field limited_by wavesh.OccupancyLimit[] empty if it has the most
---@field group_size integer in work-items

---@class wavesh.NeedlessWait: wavesh.Spot
---@field text string
---@field message string

---@class wavesh.FunctionReport: wavesh.Spot
---@field name string its symbol
---@field title string the name demangled
---@field is_kernel boolean
---@field wave_size integer
---@field instructions integer
---@field block_count integer
---@field blocks? wavesh.Block[] in address order
---@field used wavesh.RegisterCounts one more than the highest that it or a known callee names
---@field live_sgprs wavesh.Peak
---@field live_vectors wavesh.Peak VGPRs and AGPRs
---@field needless_waits wavesh.NeedlessWait[]
---@field allocated? wavesh.RegisterCounts this and the rest are a kernel's
---@field occupancy? wavesh.Occupancy
---@field lds_size? integer
---@field scratch_size? integer for each lane
