"""A game in progress: its entries, the seats that this node holds, and the other players."""
