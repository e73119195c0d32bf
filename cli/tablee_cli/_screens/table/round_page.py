"""What the page of a round has, whether or not a hand shows on it."""

from ..._ui.page import Page, Scene
from ..sitting import Sitting
from .viewpoint import Viewpoint


def round_page(sitting: Sitting, at: Viewpoint, scene: Scene, note: str = "") -> Page:
    """It has no buttons yet. The ``note`` ends its corner."""
    table = at.table
    corner = (at.t("table.round", n=table.progress.rounds + 1), scene.board.corner, note)
    return Page(
        name=f"round {table.id.hex()} {table.progress.rounds}",
        title=at.title,
        corner=" · ".join(filter(None, corner)),
        scene=scene,
        feed=sitting.feed.lines,
        ticks=bool(table.company.absent),
    )
