"""The characters that come with Tablée, and the traits of each."""

from msgspec import Struct

from ..character_policy import Traits


class Profile(Struct, frozen=True):
    """One of the cast: the name on its seat, and its traits. `random` and `expert` have none."""

    name: str
    traits: Traits | None = None


CAST: dict[str, Profile] = {
    "gaston": Profile("Gaston", Traits(attacks=True, forgetful=True, lays_at_once=True)),
    "odile": Profile(
        "Odile",
        Traits(keeps_eights=True, remembers=True, vigilant=True, vengeful=True, watches=True),
    ),
    "berenice": Profile(
        "Bérénice",
        Traits(remembers=True, vigilant=True, lays_at_once=True, sheds_high=True, watches=True),
    ),
    "firmin": Profile("Firmin", Traits(keeps_eights=True, hoards_joker=True)),
    "petronille": Profile(
        "Pétronille",
        Traits(keeps_eights=True, forgetful=True, lays_at_once=True, hoards_joker=True),
    ),
    "zephyr": Profile(
        "Zéphyr", Traits(attacks=True, vigilant=True, lays_at_once=True, sheds_high=True)
    ),
    "barnabe": Profile(
        "Barnabé", Traits(attacks=True, forgetful=True, vengeful=True, sheds_high=True)
    ),
    "mirabelle": Profile(
        "Mirabelle",
        Traits(attacks=True, keeps_eights=True, remembers=True, watches=True, hoards_joker=True),
    ),
    "expert": Profile("Expert"),
    "random": Profile("Random"),
}

ORDINARY = tuple(spec for spec, profile in CAST.items() if profile.traits)
"""The characters that have a style: neither the expert nor `random`."""
