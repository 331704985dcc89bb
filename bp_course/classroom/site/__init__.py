"""The lessons and the manual as a web site. `python3 start.py site` builds it; see docs/site.md."""
