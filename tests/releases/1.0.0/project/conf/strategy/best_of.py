from sim.api import FINISHER, NO_SHOT, column_of, finishing_shot, position_count, random_open_cell, row_of


def state_fields(rules):
    return [("finisher", FINISHER)]


def choose(view, state, params):
    best = finishing_shot(view, state.finisher, True)
    if best != NO_SHOT:
        return best
    highest = -1
    for _ in range(params.looks):
        cell = random_open_cell(view)
        count = position_count(view, row_of(cell), column_of(cell))
        if count > highest:
            best, highest = cell, count
    return best
