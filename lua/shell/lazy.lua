-- `require` for a file that most runs never use. Loading files is a third of the time to start, and a command's record
-- is loaded, for a look-up or for help, far more often than its view.

---@param name string
---@return any module a stand-in, which loads the file when it is first called or indexed
return function(name)
  return setmetatable({}, {
    __index = function(_, key) return require(name)[key] end,
    __call = function(_, ...) return require(name)(...) end,
  })
end
