"""What the words of a question say by themselves, before any model is consulted."""
