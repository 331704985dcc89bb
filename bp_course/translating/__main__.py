"""`python3 start.py translate`: brings the catalogues up to date, then rebuilds each language's lessons and pages."""

import argparse
import io
import sys

from babel import localedata

from bp_course.language import ENGLISH, language_code, languages

from .catalogues import catalogue_faults, rival_translations, update_catalogue
from .documents import documents, templates
from .editions import write_edition

FAULTS_SHOWN = 30


def main() -> None:
    """Does what the command line asks for."""
    parser = argparse.ArgumentParser(prog="start.py translate", description=__doc__)
    parser.add_argument("only", metavar="NAME", nargs="*", help="build only these lessons or pages, such as 04 install")
    parser.add_argument("--language", metavar="CODE", help="build only this language")
    parser.add_argument("--add", metavar="CODE", help="write empty catalogues for a new language, such as fr")
    parser.add_argument("--keep-outputs", action="store_true", help="do not run a lesson whose code is unchanged")
    options = parser.parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        if options.add:
            _add(options.add)
        else:
            for language in [language_code(options.language)] if options.language else languages()[1:]:
                _build(language, options.only, options.keep_outputs)
    except (ValueError, OSError) as problem:
        sys.exit(str(problem))


def _add(language: str) -> None:
    if language == ENGLISH or language not in localedata.locale_identifiers():
        raise ValueError(f"{language!r} is not the code of a language to translate into. Examples: fr, ja, pt_BR.")
    for name, template in templates().items():
        update_catalogue(language, name, template)
    print(f"Translate the catalogues in bp_course/locales/{language}, then run this again without --add.")


def _build(language: str, only: list[str], keep_outputs: bool) -> None:
    if language == ENGLISH:
        raise ValueError("English is the source, so it is not built. Name another language.")
    chosen = [document for document in documents() if not only or document.place.stem.startswith(tuple(only))]
    if not chosen:
        raise ValueError(f"No lesson or page has a name that begins with {' or '.join(only)}.")
    english = {document.catalogue_name: document.template() for document in chosen} if only else templates()
    for name, template in english.items():
        update_catalogue(language, name, template)
    faults = [fault for name, template in english.items() for fault in catalogue_faults(language, name, template)]
    if faults := [*faults, *rival_translations(language, english)]:
        ending = f"Nothing was built. Faults to mend in bp_course/locales/{language}: {len(faults)}."
        raise ValueError("\n".join([*faults[:FAULTS_SHOWN], ending]))
    for document in chosen:
        write_edition(document, language, keep_outputs)
        print(f"Wrote {document.place_in(language)}")


if __name__ == "__main__":
    main()
