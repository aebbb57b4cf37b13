"""Where on a page the tables may be."""
