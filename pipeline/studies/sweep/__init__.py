"""A sweep's stages: choose the pairs, play, measure, and put the findings into words and pictures."""
