"""The habits that `learner` looks for. Each is trusted as far as it has predicted the fleets that were revealed.

`squares` has the habits of where ships lie, `spacing` those of how near each other, and `fleets` that of using a fleet
again. They are weighed apart, because a person may have one of each. `lessons` puts them into words.
"""
