---@meta
-- src/lua/explore.c and workers.c. The methods that are built on these are annotated in lua/wavesh/explore.

---@class wavesh
local wavesh = {}

---@class wavesh.Wave
local Wave = {}

---An instruction, its text, or a list of up to 4096 of either. Only in a proof may it branch or store.
---@alias wavesh.Code wavesh.Inst|string|(wavesh.Inst|string)[]

---@class wavesh.Step
---@field stage "read"|"modify"|"compute"|"finish"|"write"|"warn"
---@field part integer results that one lane computes apart: packed halves, the two of a dual-issue pair
---@field subject string a register, a modifier, or the operation on a, b and c
---@field source? integer which source is read or modified, from 0
---@field lane? integer the lane that a value was read from, when it is another
---@field type? string
---@field bits? integer
---@field hex? string added by `explain`, as is the next
---@field value? string the bits in their type
---@field slice? wavesh.Slice the bits of a register that are read or written; added by `explain`
---@field reason? string

---What executing the instruction would do in one lane, as the emulator tells it. Nothing is changed.
---@param inst wavesh.Inst|string
---@param lane? integer
---@return wavesh.Step[]
function Wave:trace(inst, lane) end

---The first `lane` among the steps of that trace, without the cost of making them.
---@param inst wavesh.Inst|string
---@param lane integer
---@return integer?
function Wave:source_lane(inst, lane) end

---Runs the code from this state once for each point, without changing the wave.
---@param code wavesh.Code
---@param values string the dwords of all the inputs for one point after another, as string.pack's "I4"
---@param options { inputs?: string[], outputs?: string[], lane?: integer } inputs are set in all lanes
---@return string results the dwords of the outputs, likewise
function Wave:evaluate(code, values, options) end

---A new wave for code of any target to start from. It has this wave's float mode and memory, and the registers that the
---code names. A wider wave repeats the lanes of a narrower one.
---@param ... wavesh.Inst
---@return wavesh.Wave
function Wave:carry(...) end

---Copies a register from a wave of another target, if both have it.
---@param from wavesh.Wave
---@param name string
---@param type? string "mask" for a bit in each lane
function Wave:carry_register(from, name, type) end

---@class wavesh.SearchOptions
---@field outputs? string[] what to compare; otherwise every register that both sides write
---@field ignore_nan? boolean any NaN equals any other
---@field ignore_zero_sign? boolean -0 equals +0
---@field ulps? integer finite floats may be this many units in the last place apart
---@field where? string a condition that the inputs meet: "v1 < 256 and s0 & 3 == 0"
---@field time_limit? number in seconds; 10 unless given
---@field effects_only? boolean compare no register, but only memory and how the code ends
---@field aligned_loads? boolean assume that the registers of each scalar load's address are aligned
---@field active_lanes? boolean compare vector outputs only in the lanes that start on
---@field returned? boolean the outputs are a function's results, so a path that ends the wave has none
---@field smt? boolean ask for the verdict's `smt`
---@field every_mode? boolean compare in every float mode, not only the wave's
---@field samples? integer prove nothing: only try this many random inputs, or all if there are no more
---@field seed? integer
---@field jobs? integer threads; all cores unless given
---@field progress? fun(done: integer, total: integer)

---What a counterexample does beside setting registers. Each side has its `output`, or its text for `name`.
---@class wavesh.Effects
---@field loaded { space: string, lane?: integer, address: integer, bytes: string }[] what the sides load
---@field loads_more boolean than is listed
---@field name? string the first effect that differs
---@field in_scratch boolean
---@field is_misaligned boolean a scalar load ignores low bits that are set in its address
---@field [integer] { bits: integer, text: string }

---@class wavesh.Verdict
---@field assumptions string[] about memory
---@field effects? wavesh.Effects
---@field verdict "proved"|"refuted"|"unknown"
---@field method? string what settled it: "search", "simplification", "exhaustion" or a solver's name
---@field reason? string why it is unknown
---@field smt? string the query in SMT-LIB, if it was asked for and the code is modelled
---@field equal boolean no difference was found
---@field exhaustive boolean every input is covered; otherwise only edge and random ones
---@field reads_other_state boolean such as memory, which was left as it is; the search is then not exhaustive
---@field modes? integer with `every_mode`, how many the code can tell apart
---@field caveats? wavesh.Caveat[] with `every_mode`, those of any of them
---@field input_bits integer
---@field tried integer
---@field inputs wavesh.Use[]
---@field outputs wavesh.Use[]
---@field uncompared wavesh.Use[] written, but not compared
---@field wave? wavesh.Wave a state from which the sides differ
---@field output? wavesh.Use where they do
---@field lane? integer

---The search and the proof behind `equiv`.
---@param a wavesh.Code
---@param b wavesh.Code
---@param options wavesh.SearchOptions
---@return wavesh.Verdict
function Wave:search(a, b, options) end

---The search behind `shorten`, which adds the candidates' texts and the notes.
---@param code wavesh.Code
---@param options wavesh.SearchOptions
---@return wavesh.Shortening
function Wave:find_candidates(code, options) end

---The bits of the values at which behaviour tends to change, plainest first.
---@param type string an operand's: "f32", "i16", "f16x2"
---@return integer[]
function wavesh.edge_values(type) end

---Draw number `index` of a seeded sequence of 64 random bits.
---@param seed integer
---@param index integer
---@return integer
function wavesh.random_bits(seed, index) end

---For `for index, piece in wavesh.in_parallel(count, make) do`. Forked processes make the pieces, which arrive
---in order. What `make` changes is lost with its process.
---@param count integer
---@param make fun(index: integer): string from 1
---@param jobs? integer all cores unless given
---@return function, userdata, integer, userdata
function wavesh.in_parallel(count, make, jobs) end
