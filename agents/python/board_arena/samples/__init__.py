"""Agents to run, read and copy: `python -m board_arena.samples.random_agent --help`."""
