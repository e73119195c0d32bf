"""What a node is doing: finding a table, hosting a lobby, playing or watching.

Each stage is a `stage.NodeStage`, and makes the snapshot that the console shows of it.
"""
