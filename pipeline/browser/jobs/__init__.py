"""What runs in a worker's process. A job follows from its arguments alone, so a page can ask again, or elsewhere."""
