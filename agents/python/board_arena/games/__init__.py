"""The games that come with the arena. You can copy a game's file and change it. Maze and Wumpus share some modules."""
