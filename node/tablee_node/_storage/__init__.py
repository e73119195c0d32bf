"""What a node keeps on disk: its identities, and a folder for each seat that it has held."""
