"""How an ordinary character plays Le Huit: each card gets a score, which its traits bend."""

from random import Random

from tablee_protocol import Move, View
from tablee_protocol.huit import Carte, Catch, HuitState, Play, Silence, penalty, points

from ...character_policy import Traits
from ._memory import EIGHT, JACK, TWO, circling, grudge, lacking, suits_kept

_FORGETS = 0.5
_RECOVERS = 0.3  # Having forgotten, says it late.


def choose(traits: Traits, view: View[HuitState], rng: Random) -> Move:
    """The move of a character with these traits."""
    if view.state.phase == "window":
        return _call(traits, view, rng)
    plays = plain_plays(view)
    if not plays:
        return view.moves[0]
    if len(plays) == 1:
        play = plays[0]
    elif circling(view.history):
        play = rng.choice(plays)
    else:
        foe = grudge(view.history, view.seat) if traits.vengeful else None
        play = max(plays, key=lambda p: _score(traits, view, p, foe) + rng.random() / 2)
    return play if traits.forgetful and rng.random() < _FORGETS else announced(play, view)


def plain_plays(view: View[HuitState]) -> list[Play]:
    """The legal plays, without their doubles that say « Carte ! »."""
    return [move for move in view.moves if isinstance(move, Play) and not move.carte]


def announced(play: Play, view: View[HuitState]) -> Play:
    """The play, with « Carte ! » if it is due."""
    said = Play(play.card, play.suit, carte=True)
    return said if said in view.moves else play


def _call(traits: Traits, view: View[HuitState], rng: Random) -> Move:
    """Never looks at the hand: a call, or the lack of one, must tell nothing about it."""
    slipped = view.state.turn
    if slipped == view.seat:
        return Silence() if traits.forgetful and rng.random() >= _RECOVERS else Carte()
    spiteful = traits.vengeful and grudge(view.history, view.seat) == slipped
    return Catch() if traits.vigilant or spiteful else Silence()


def _score(traits: Traits, view: View[HuitState], play: Play, foe: int | None) -> float:
    state, card = view.state, play.card
    suit = play.suit or card.suit
    score: float = suits_kept(view.hand, card).count(suit)
    follower = state.next_seat()
    if card.rank == EIGHT:
        score += _eight(traits, view)
    else:
        score += points(card) / 8
    if card.rank in (TWO, JACK):
        follower = state.next_seat(2)
        score += _attack(traits, view, play, foe)
    elif card in state.variants.reversers and len(state.hands) > 2:
        follower = state.next_seat(-1)
        score += _reversal(state, foe)
    if traits.remembers and follower != view.seat and suit in lacking(view.history, follower):
        score += 8 if len(state.hands[follower]) == 1 else 3
    return score


def _threatened(view: View[HuitState]) -> bool:
    return any(len(hand) == 1 for seat, hand in enumerate(view.state.hands) if seat != view.seat)


def _eight(traits: Traits, view: View[HuitState]) -> float:
    if not traits.keeps_eights:
        return 5
    # Even a keeper will not be left with 50 points when it cannot be the first out.
    return 5 if _threatened(view) and len(view.hand) > 2 else -20


def _attack(traits: Traits, view: View[HuitState], play: Play, foe: int | None) -> float:
    state = view.state
    victim, follower = state.next_seat(), state.next_seat(2)
    force = penalty(play.card) / 2
    if len(state.hands[victim]) == 1:
        return 25 + force
    if follower != view.seat and len(state.hands[follower]) == 1:
        return -8  # It would only hand the turn to someone who is about to go out.
    if victim == foe:
        return 18 + 2 * force
    if foe is not None and play.card.rank == TWO and state.variants.reversers:
        return -8  # The direction may yet turn towards the foe.
    return 10 + force if traits.attacks or _threatened(view) else -8 - force


def _reversal(state: HuitState, foe: int | None) -> float:
    """Turn away from a player who is about to go out, and towards a foe."""
    ahead, behind = state.next_seat(), state.next_seat(-1)
    escape = (len(state.hands[ahead]) == 1) - (len(state.hands[behind]) == 1)
    return 20 * escape + 14 * ((behind == foe) - (ahead == foe))
