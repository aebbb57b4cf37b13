"""Strata turns a folder of PDFs into the data model that their tables already contain."""
