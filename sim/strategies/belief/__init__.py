"""The shooter behind `posterior` and `robust`, which differ only in their `Policy`.

Before each shot, `hidden` works out where the ships not yet hit may lie, `wounded` where the others may, and
`features` turns both into a score for each cell.
"""
