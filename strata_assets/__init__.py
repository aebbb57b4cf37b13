"""The pipeline, a package for each stage."""

import strata_resources  # noqa: F401  (it must come before any library)
