"""Talking to other nodes: the messages, who is let in, presence and chat, and whom to dial."""
