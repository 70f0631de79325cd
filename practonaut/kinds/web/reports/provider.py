"""What web apps provide for the pages of a report."""

from collections.abc import Mapping
from functools import lru_cache

from practonaut.client.owner import Owner
from practonaut.kinds.web.reports.presenter import RowPresenter
from practonaut.kinds.web.reports.words import say
from practonaut.kinds.web.rows.model import Snapshot
from practonaut.report.pages.gallery import Gallery
from practonaut.worlds.instances import Instance

_STARTS_REMEMBERED = 16
# The tasks of one app mostly share their start.
_snapshot_of = lru_cache(_STARTS_REMEMBERED)(Snapshot.from_bytes)


class WebReports:
    """The `KindReports` of web apps."""

    @property
    def error_meanings(self) -> Mapping[str, str]:
        return say.table("error")

    def presenter(self, instance: Instance, owner: Owner, gallery: Gallery) -> RowPresenter:
        return RowPresenter(_snapshot_of(instance.world.document))
