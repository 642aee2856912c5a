"""The nightly regression sweep: fresh games, fingerprints and speed, against a committed baseline."""
