---@meta
-- What the shell needs of the operating system: src/lua/system.c and interrupt.c.

---@class wavesh
local wavesh = {}

---Whether Ctrl-C was pressed. It then counts as answered.
---@return boolean
function wavesh.interrupted() end

---Calls a function that looks at `interrupted` itself. Elsewhere, Ctrl-C raises an error wherever Lua is.
---@param body function
---@return any ...
function wavesh.defer_interrupts(body, ...) end

---@class wavesh.system
wavesh.system = {}

---@param stream file*
---@return boolean
function wavesh.system.is_terminal(stream) end

---@param stream file*
---@return integer? columns, integer? rows
function wavesh.system.terminal_size(stream) end

---@param code_point integer
---@return integer columns that it takes on a terminal, in the program's locale
function wavesh.system.character_width(code_point) end

---As stream:read "l", but stops after `limit` bytes, and takes a lone CR for a line's end too.
---@param stream file*
---@param limit integer
---@return string?
function wavesh.system.read_line(stream, limit) end

---@return number seconds on a clock that never goes back
function wavesh.system.now() end

---@param path string
---@param of_link? boolean describe a symbolic link itself, not what it leads to
---@return "file"|"folder"|"link"|"other"|nil kind, integer? size
---@return string? identity its device and inode
function wavesh.system.kind(path, of_link) end

---@param path string
---@return string?
function wavesh.system.real_path(path) end

---@param folder string
---@return string[]?
function wavesh.system.list(folder) end

---@param path string
---@return boolean?
function wavesh.system.make_folder(path) end

---Opens a new file in the folder of `path`, with the permissions of `path` if that exists.
---@param path string
---@return file*? stream, string path_or_why
function wavesh.system.create_beside(path) end
