"""Source files, which are parsed and never run.

`languages` describes each grammar, and `syntax` parses a file with it. `definitions` finds what the files
name, `values` works out the literals, `declarations` makes a row of each, `cells` names its columns,
`choice` tells which are errors, and `reader` hands those on as tables.
"""
