---@meta
-- What lua/wavesh adds to the module in ways that a type checker cannot follow.

---@class wavesh
---@field Target wavesh.Target the table of a type's methods, to which Lua code may add
---@field Inst wavesh.Inst
---@field Wave wavesh.Wave
---@field Module wavesh.Module
---@field Session wavesh.Session
local wavesh = {}

wavesh.array = require "wavesh.array"
wavesh.caller = require "wavesh.kernel.caller"
wavesh.code = require "wavesh.debug.locations"
wavesh.csv = require "wavesh.array.csv"
wavesh.describe = require "wavesh.describe"
wavesh.diagnostic = require "wavesh.diagnostic"
wavesh.diagram = require "wavesh.diagram"
wavesh.equiv = require "wavesh.equiv"
wavesh.file = require "wavesh.util.file"
wavesh.findings = require "wavesh.check.findings"
wavesh.find = require "wavesh.lookup.find"
wavesh.float = require "wavesh.float"
wavesh.json = require "wavesh.util.json"
wavesh.launch = require "wavesh.kernel.launch"
wavesh.list = require "wavesh.util.list"
wavesh.listing = require "wavesh.listing"
wavesh.matrix = require "wavesh.matrix"
wavesh.npy = require "wavesh.array.npy"
wavesh.paths = require "wavesh.check.paths"
wavesh.progress = require "wavesh.util.progress"
wavesh.raw = require "wavesh.array.raw"
wavesh.registers = require "wavesh.registers"
wavesh.results = require "wavesh.explore.results"
wavesh.session = require "wavesh.debug.session"
wavesh.style = require "wavesh.util.style"
wavesh.summary = require "wavesh.explore.summary"
wavesh.svg = require "wavesh.util.svg"
wavesh.tabular = require "wavesh.util.tabular"
wavesh.text = require "wavesh.util.text"
wavesh.transplant = require "wavesh.explore.transplant"
wavesh.value = require "wavesh.value"

---@class wavesh.Wave
local Wave = {}

Wave.across = require "wavesh.explore.across"
Wave.caveat = require "wavesh.explore.caveat"
Wave.diff = require "wavesh.explore.diff"
Wave.equiv = require "wavesh.explore.equiv"
Wave.explain = require "wavesh.explore.explain"
Wave.shorten = require "wavesh.explore.shorten"
Wave.solve = require "wavesh.explore.solve"
Wave.sweep = require "wavesh.explore.sweep"
Wave.warnings = require "wavesh.explore.warnings"

---@class wavesh.Inst
local Inst = {}

Inst.edit = require "wavesh.explore.edit"
Inst.settings = require "wavesh.explore.settings"

---@class wavesh.Target
local Target = {}

Target.find = require "wavesh.lookup.find"
Target.info = require "wavesh.lookup.info"
