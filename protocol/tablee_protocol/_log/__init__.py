"""The signed log: its encoding, keys, charter, entries, certificates and file."""
