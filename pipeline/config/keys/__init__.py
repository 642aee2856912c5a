"""What can be given: the commands, their keys, and how a value is typed and checked."""
