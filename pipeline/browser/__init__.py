"""The game in a browser. `pages/` draws, `routes/` referees and keeps the games, and `jobs/` is what may be slow."""
