"""A KB with row models, filled from tables written as text."""

import textwrap

from strata_resources.store import KnowledgeBase
from tests.profiled import document, table
from tests.release.building import Nightly

HEAD = "from datetime import date\nfrom decimal import Decimal\nfrom typing import *\nfrom pydantic import *\n"
TOPIC = "Gross domestic product by economic sector"
SECTORS = """@Code | @Sector | year | GDP [EUR]
    A | Farming | 2022 | 10.5
    B | Mining | 2022 | 20
    K9 | Banking | 2022 | 40
    * | Total | 2022 | 70.5"""


def model(*fields, name="GdpBySector", topic=TOPIC):
    return f"class {name}(BaseModel):\n" + textwrap.indent("\n".join([f"topics: ClassVar = {topic!r}", *fields]), "  ")


def accounts(text=SECTORS, title=TOPIC, name="accounts.pdf", cluster="accounts", **options):
    return document(name, table(text, title, cluster=cluster, **options))


class Declaring(Nightly):
    def declare(self, *sources, settings=""):
        (self.root / "schemas.py").write_text("\n".join([HEAD, *sources]), encoding="utf-8")
        self.configure(f'[ontology]\nschemas = "schemas.py"\n{settings}')
        return self

    def configure(self, settings):
        self.kb.settings_file.write_text(settings, encoding="utf-8")
        self.kb = KnowledgeBase.open(self.root)

    def pending(self):
        return [reason for (reason,) in self("SELECT reason FROM catalog.pending_schemas")]
