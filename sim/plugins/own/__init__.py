"""Runs users' own strategies and placements, so that they can't corrupt a result, hang a run or end it.

Their code runs in a process of its own, the `enclosure`. Outside it, `players` stands in for that code, `scoring` works
out every result from the shots alone, and `replays` makes sure that games come out the same again. Inside it, `child`
takes requests, and `hosting` answers them with the other modules here. `dependencies` watches what the code imports
and reads.
"""
