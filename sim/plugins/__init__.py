"""Turns a module, ours or a user's, into something that shoots or hides, and holds it to the rules."""
