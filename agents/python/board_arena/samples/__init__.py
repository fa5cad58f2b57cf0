"""Sample agents that you can run, read and copy. Try `python -m board_arena.samples.random_agent --help`."""
