"""Advice on a game in progress, and grades for one that is over."""
