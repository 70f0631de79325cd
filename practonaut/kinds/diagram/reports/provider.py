"""What diagrams provide for the pages of a report."""

from collections.abc import Mapping

from practonaut.client.owner import Owner
from practonaut.kinds.diagram.reports.presenter import BoardPresenter
from practonaut.kinds.diagram.reports.words import say
from practonaut.report.pages.gallery import Gallery
from practonaut.worlds.instances import Instance


class DiagramReports:
    """The `KindReports` of diagrams."""

    @property
    def error_meanings(self) -> Mapping[str, str]:
        return say.table("error")

    def presenter(self, instance: Instance, owner: Owner, gallery: Gallery) -> BoardPresenter:
        return BoardPresenter(instance, owner, gallery)
