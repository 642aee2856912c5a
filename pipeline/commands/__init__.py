"""One module for each command, with `run(request)`. Each checks its input before it loads anything heavy."""
