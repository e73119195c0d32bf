"""A keyboard that several people share: showing one hand at a time, and passing it on.

The node gives the console one hand at most. These screens say whose turn it is to look, and see
that nothing of a hand is left once it is hidden.
"""
