"""The pipeline, a package for each stage."""
