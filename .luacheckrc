std = "lua54"
max_line_length = 120
exclude_files = { "build*" }

-- Annotations declare functions that have no body, on tables that nothing reads.
files["lua/meta"] = { unused_args = false, ignore = { "241" } }
