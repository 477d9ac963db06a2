-- Loading and launching. The work is in wavesh.launch, which is read when it is first needed.
local wavesh = require "wavesh"

---@class wavesh.Module
local Module = wavesh.Module
---@class wavesh.Wave
local Wave = wavesh.Wave

local run_bytes = Wave.run

---Runs from the first byte to s_endpgm, the end of the bytes, or a function's return.
---@param code string
---@param options? { steps?: integer }
function Wave:run(code, options)
  local _ <close> = type(code) == "string" and wavesh.caller.lend(self, wavesh.caller.inputs(self, code, 0))
  run_bytes(self, code, options)
end

---Loads a code object, an offload bundle or an assembly file.
---@param path string
---@param options? wavesh.LoadOptions
---@return wavesh.Module module, wavesh.Diagnostic[] warnings
function wavesh.load(path, options) return wavesh.launch.load(wavesh.file.read(path), options, path) end

---As `wavesh.load`, from a string that holds what a file would.
---@param content string
---@param options? wavesh.LoadOptions
---@return wavesh.Module module, wavesh.Diagnostic[] warnings
function wavesh.load_string(content, options) return wavesh.launch.load(content, options) end

---Sets a launch up without running it.
---@param name? string a kernel; nothing for the only one, or for a snippet
---@param options? wavesh.LaunchOptions
---@return wavesh.Dispatch
function Module:dispatch(name, options) return wavesh.launch.dispatch(self, name, options or {}) end

---Runs a kernel to its end.
---@param name? string
---@param options? wavesh.LaunchOptions
---@return wavesh.LaunchResult
function Module:launch(name, options) return wavesh.launch.run(self, name, options or {}) end

---Checks every path of the code, and runs none of it.
---@param options? wavesh.CheckOptions
---@return wavesh.PathCheck
function Module:check(options) return wavesh.paths.check(self, options) end
