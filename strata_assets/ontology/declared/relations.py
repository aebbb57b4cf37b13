"""The warehouse tables that declared schemas add. They are empty where none is declared."""

import pyarrow as pa

from strata_assets.ontology.model import COUNT, TEXT

PENDING = pa.schema(dict.fromkeys(("family", "title", "reason", "document", "table_id"), TEXT))
INVALID = pa.schema(dict.fromkeys(("object_type", "record", "error", "document", "table_id"), TEXT) | {"page": COUNT})
