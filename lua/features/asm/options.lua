-- The options of every command that assembles a source file.
return {
  INCLUDE = {
    name = "include", short = "I", type = "file", value = "FOLDER", many = true, summary = "Look here for .include",
  },
  DEFSYM = { name = "defsym", type = "word", value = "NAME=VALUE", many = true, summary = "Define a symbol" },
}
