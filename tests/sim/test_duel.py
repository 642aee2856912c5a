import numpy as np

from sim.engine.games import Games
from sim.fast.duel import decided, volley
from sim.rules import Rules, Turns


def scripted(*sinkings):
    return Games(np.array([max(sinkings)], np.uint16), np.zeros((1, 0)), np.array([sinkings], np.uint16))


def a_wins(a, b, starts, salvo):
    return decided(Rules(), (None, a), (None, b), starts, Turns(salvo))[0].won


def test_a_salvo_shrinks_as_ships_are_lost():
    enemy = scripted(4, 7, 20, 9, 17).sunk_at[0]
    assert [volley(enemy, shots) for shots in (0, 3, 4, 8, 9, 17, 20)] == [5, 5, 4, 3, 2, 1, 0]


def test_early_sinkings_win_a_salvo_that_a_classic_duel_would_lose():
    # With a first, its volleys are 5, 5, 5, 5, 5, and b's are 4, 2, 1, 1: b never gets its 17 shots.
    a, b = scripted(2, 6, 9, 13, 25), scripted(5, 9, 12, 15, 17)
    starts = np.array([True])
    assert a_wins(a, b, starts, True).item()
    assert not a_wins(a, b, starts, False).item()
