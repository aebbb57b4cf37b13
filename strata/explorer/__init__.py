"""The web explorer: a JSON API over a KB, and the pages that use it."""
