"""Findings as files: CSV tables, figures and one self-contained page."""
