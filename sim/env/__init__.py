"""Battleship as a Gymnasium environment: `gymnasium.make("sim.env:Battleship-v0")`, or `gymnasium.make_vec`.

The game for two is in `sim.env.duel`. It needs PettingZoo, which nothing else here does.
"""

try:
    import gymnasium
except ModuleNotFoundError:
    raise ModuleNotFoundError("The environment needs Gymnasium. In your clone, run: pip install '.[gym]'") from None

gymnasium.register(
    "Battleship-v0",
    # The pipeline reads the keys, so that rules and placements are named just as in a sweep.
    entry_point="pipeline.environments:one",
    vector_entry_point="pipeline.environments:many",
    # A wrapper would hide `action_masks`, and the environment checks its own use.
    order_enforce=False,
    disable_env_checker=True,
)
