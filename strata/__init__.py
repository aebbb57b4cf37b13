"""Strata turns a folder of PDFs into the data model that their tables already contain.

>>> import strata
>>> strata.run("reports/", kb="kb")
>>> strata.sql("from catalog.types", kb="kb").rows
"""

import lazy_loader

import strata_resources  # noqa: F401  (it must come before any library)

# __init__.pyi lists the API. Each name is imported when it is first used, so that light commands start fast.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
