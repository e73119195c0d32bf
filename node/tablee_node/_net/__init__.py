"""The real network: TLS links, the listening socket, and tables advertised by zeroconf."""
