import tablee_protocol as tp

from . import TRICKS, play_secretly

verdict = tp.verify(play_secretly(["Léa", "Max", "Zoé"]), [TRICKS])
print(verdict.kind, verdict.totals)
