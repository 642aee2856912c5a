"""Reads layouts, logs of shots and patterns as people save them, all by one path.

1. `opening` makes sheets of cells from a file, through `texts`, `workbooks` or `json_files`.
2. `tables` and `boards` take their blocks off a sheet. What is left is a title, a note or a fault.
3. `layouts`, `logs` and `patterns` say what the blocks mean. `hand_ins` gathers the layouts of many files.

A new kind of file belongs in step 1, and a new shape in step 2. A new word belongs in `columns`, `ships` or `shots`.
"""
