"""From command-line overrides to frozen, typed values. No Hydra object leaves this package."""
