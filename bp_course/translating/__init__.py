"""Builds the course's other languages from the English and the catalogues. docs/translating.md shows how."""
