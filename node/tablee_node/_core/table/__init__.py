"""What outlasts a game: this node's place at the table, and agreeing on who plays what next."""
