"""A language's gettext catalogues: reading them, keeping them in step with the English, and finding their faults."""

import io
from collections.abc import Iterator, Mapping
from pathlib import Path

from babel.messages import Catalog, Message, pofile

from bp_course.files import write_whole
from bp_course.language import LOCALES, locale_of

from .agreement import disagreements


def catalogue_path(language: str, name: str) -> Path:
    """The file of `language`'s catalogue called `name`, such as lessons/04_xor."""
    return LOCALES / language / f"{name}.po"


def read_catalogue(language: str, name: str) -> Catalog:
    """The catalogue called `name` of `language`. It is empty if there is no file yet."""
    path = catalogue_path(language, name)
    if path.exists():
        try:
            return pofile.read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)
        except pofile.PoFileError as problem:
            raise ValueError(f"{language}/{name}.po cannot be read: {problem}") from None
    return Catalog(
        locale_of(language),
        header_comment="# docs/translating.md explains this file.",
        project="bp-course",
        version="translations",
        msgid_bugs_address=" ",
        last_translator="none",
        language_team="none",
        fuzzy=False,
    )


def write_catalogue(language: str, name: str, catalogue: Catalog) -> None:
    """Stores `catalogue` as the one called `name` of `language`."""
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes a percentage or a formula for a format
        # It also reads the former English, "#| msgid", as a translator's comment, which would stay for ever.
        message.user_comments = [comment for comment in message.user_comments if not comment.startswith("|")]
    content = io.BytesIO()
    pofile.write_po(content, catalogue, width=0, ignore_obsolete=True, include_previous=True)
    write_whole(catalogue_path(language, name), content.getvalue().rstrip() + b"\n", overwrite=True)


def update_catalogue(language: str, name: str, template: Catalog) -> Catalog:
    """Gives `language`'s catalogue `name` the English of `template`. Where that changed, the entry is marked fuzzy."""
    catalogue = read_catalogue(language, name)
    catalogue.update(template, update_creation_date=False)
    write_catalogue(language, name, catalogue)
    return catalogue


def faults_of(message: Message | None, language: str) -> list[str]:
    """What is wrong with `message`, an entry of one of `language`'s catalogues or None for a missing one."""
    if message is None or not all(_forms(message.string)):
        return ["It has no translation."]
    if message.fuzzy:
        return ["The English has changed. Revise the translation, and delete its fuzzy mark."]
    # A language with one form for every count translates the plural, which shows the count.
    english, forms = _forms(message.id), _forms(message.string)
    pairs = zip([english[0] if len(forms) > 1 else english[-1], *[english[-1]] * len(forms)], forms, strict=False)
    return [fault for source, form in pairs for fault in disagreements(source, form, message.context, language)]


def catalogue_faults(language: str, name: str, template: Catalog) -> Iterator[str]:
    """Each way in which `language`'s catalogue `name` falls short of the English in `template`."""
    catalogue = read_catalogue(language, name)
    for english in _entries(template):
        message = catalogue.get(english.id, english.context)
        for fault in faults_of(message if message and message.id == english.id else None, language):
            yield _placed(name, english, fault)
    for message in _entries(catalogue):
        if template.get(message.id, message.context) is None:
            yield _placed(name, message, "The English no longer has it.")


def rival_translations(language: str, templates: Mapping[str, Catalog]) -> Iterator[str]:
    """The messages among `templates` that `language` translates in two ways. At run time there is one table of them."""
    first: dict[object, tuple[str, Message]] = {}
    for name in sorted(name for name in templates if name.startswith("messages/")):
        for message in _entries(read_catalogue(language, name)):
            other_name, other = first.setdefault((message.id, message.context), (name, message))
            if other.string != message.string:
                fault = f"It is {message.string!r} here, and {other.string!r} in {other_name}.po. Use one, or pgettext."
                yield _placed(name, message, fault)


def _entries(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id]  # not the header


def _forms(text: object) -> list[str]:
    return list(text) if isinstance(text, list | tuple) else [str(text or "")]


def _placed(name: str, message: Message, fault: str) -> str:
    return f"{name}.po, {_forms(message.id)[0][:60]!r}: {fault}"
