"""Runs tasks, in this process or on Ray, with a bounded number in flight."""
