from tablee_protocol import verify

from . import TRICKS, play_secretly

verdict = verify(play_secretly(["Léa", "Max", "Zoé"]), [TRICKS])
print(verdict.kind, verdict.totals)
