"""The games that come with the arena. Each is one file, which you can copy and change."""
