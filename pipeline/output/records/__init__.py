"""An output folder as a record: writing it, reading it back, and judging a rerun against it."""
