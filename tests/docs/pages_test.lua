-- Every transcript and Lua program in the README and the docs does what the page shows.
local process = require "process"
local test = require "test"
local transcript = require "transcript"

-- Programs that a page may use although wavesh does not need them.
local OPTIONAL_TOOLS = { "clang-22", "llvm-mc-22", "ld.lld-22", "parallel" }

local function needs_tools_of(text)
  for _, tool in ipairs(OPTIONAL_TOOLS) do
    if text:find("%f[%w]" .. tool:gsub("%p", "%%%0") .. " ") then test.needs(tool) end
  end
end

-- Whether a page has a heading to which GitHub gives this anchor.
local function has_anchor(markdown, anchor)
  for heading in ("\n" .. markdown):gmatch "\n#+ ([^\n]+)" do
    if heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-") == anchor then return true end
  end
  return false
end

local function check_links(page, markdown)
  for target, anchor in markdown:gsub("```.-```", ""):gsub("`.-`", ""):gmatch "%]%(([^)#:]*)#?([^):]*)%)" do
    local path = test.source .. "/" .. (target == "" and page or (page:match "^.*/" or "") .. target)
    assert(io.open(path), "there is no " .. target):close()
    assert(anchor == "" or has_anchor(process.read(path), anchor), ("there is no %s#%s"):format(target, anchor))
  end
end

local PAGES = "README.md docs/*.md docs/*/*.md src/isa/README.md"

local pages = process.output("cd " .. process.quote(test.source) .. " && ls " .. PAGES)
for page in pages:gmatch "[^\n]+" do
  local markdown = process.read(test.source .. "/" .. page)
  -- A page's blocks share a folder, so that one can use a file that another wrote.
  local folder <close> = process.folder()
  process.output { "ln", "-s", test.source .. "/examples", folder / "examples" }

  test(page .. " links to files and headings that exist", function() check_links(page, markdown) end)
  for _, block in ipairs(transcript.blocks(markdown)) do
    local name = ("%s:%d"):format(page, block.line)
    if block.language == "console" then
      test(name, function()
        needs_tools_of(block.text)
        if block.text:find ": by %.%.%." then test.needs "z3" end -- the dots stand for whichever solver is first
        for _, session in ipairs(transcript.sessions(block.text)) do transcript.check(session, folder.path) end
      end)
    elseif block.language == "lua" then
      test(name, function()
        needs_tools_of(block.text)
        process.write(folder / "block.lua", block.text)
        local result = transcript.run("wavesh block.lua", folder.path)
        test.equal(result.status, 0, result.out)
      end)
    end
  end
end
