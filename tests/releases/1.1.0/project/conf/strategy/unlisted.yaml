description: Reads a file that it does not list
