"""`explain`: where each strategy's shots go, and where one gains on another."""
