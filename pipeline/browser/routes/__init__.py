"""What the pages can ask for, a module for each page. Nothing here waits on a strategy: that goes to a worker."""
