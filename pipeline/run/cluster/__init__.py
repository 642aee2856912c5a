"""Ray: starting or joining it, feeding it tasks, and leaving nothing behind."""
