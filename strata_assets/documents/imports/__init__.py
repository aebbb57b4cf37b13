"""Content lists that MinerU, Docling or GLM-OCR wrote."""
