"""What `lookahead` adds to the shooter in `belief`.

Before each shot, `pairs` sharpens the chances, `shortlist` picks the best few cells, `cases` lists the ways in which
the ships in hand may lie, `playouts` plays those out from each listed cell, and `network` gives the last word.
"""
