"""Runs users' own strategies and placements, so that they can't see a fleet, corrupt a result, hang a run or end it.

Their code runs in a host. Outside it, `strategy` and `placement` stand in for that code, the `supervisor` passes their
`messages` and keeps the time limits, and `replays` makes sure that games come out the same again. Inside it, `serving`
takes the requests, and `hosted_strategy` and `hosted_placement` answer them with the other modules here.
"""
