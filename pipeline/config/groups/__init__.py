"""The YAML files that can be named, ours and the user's."""
