"""Reads a table from text or bytes, as `read_table` does from a file."""

from bp_course.own_data.cleaning.sources import from_file


def parse_table(data, **options):
    return from_file(data, **options).as_dataframe(options.get("missing"))


def parse(text, **options):
    return parse_table(text.encode(), **options)


def notes(table):
    return " ".join(table.attrs["notes"])
