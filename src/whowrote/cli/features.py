"""`whowrote features`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whowrote.cli import options
from whowrote.errors import UsageError

if TYPE_CHECKING:
    from whowrote.arrays import Columns
    from whowrote.features.passages import Passages


def command(
    paths: Annotated[list[Path], typer.Argument(help="Documents, folders of them, or tables.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The table to write.")],
    families: Annotated[
        str | None, typer.Option(help="Comma-separated. Default: those that need no download.")
    ] = None,
    lexicons: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder of word lists.")
    ] = None,
    reference: Annotated[
        list[Path] | None, typer.Option(help="Human texts, for the frequency family.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="A fusion model, to write exactly its features.")
    ] = None,
    text_column: options.TextColumnOption = None,
    encoding: options.EncodingOption = None,
) -> None:
    """Write the linguistic features of each document or row as a table."""
    from whowrote.features.export import check_output, export

    check_output([*paths, *(reference or ())], output)
    if model and (families or lexicons or reference):
        raise UsageError("--model brings its own families, word lists and word frequencies.")
    if model:
        measure = _of_model(model)
    else:
        measure = _of_families(families, lexicons, reference, text_column)
    rows, failures = export(paths, output, measure, options.complain, text_column, encoding)
    options.complain(f"{rows:,}.", f"Rows in {output}")
    raise typer.Exit(1 if failures else 0)


def _of_model(name: str) -> Callable[["Passages"], "Columns"]:
    from whowrote import store
    from whowrote.members.linguistic import Linguistic
    from whowrote.members.preclassifier import PreClassifier

    match store.load(name).members:
        case [Linguistic() as linguistic, PreClassifier() as preclassifier]:
            transformer = linguistic.transformer_
            return lambda passages: transformer.measure(passages) | preclassifier.measure(passages)
    raise UsageError(f"{name} is not a fusion model. Leave --model out for the plain features.")


def _of_families(
    families: str | None,
    lexicons: Path | None,
    reference: list[Path] | None,
    text_column: str | None,
) -> Callable[["Passages"], "Columns"]:
    from whowrote.estimators import LinguisticFeatures
    from whowrote.features.families import LISTS_OF, SELF_CONTAINED, family_names
    from whowrote.reading.labelled import read_labelled

    at_hand = [*SELF_CONTAINED, *(LISTS_OF if lexicons else ()), "frequency" * bool(reference)]
    chosen = family_names(families or at_hand)
    if "frequency" in chosen and not reference:
        raise UsageError("The frequency family needs human texts to count: give --reference.")
    examples = []
    if reference:
        examples = read_labelled(reference, text_column=text_column, default_label="human").examples
    transformer = LinguisticFeatures(chosen, str(lexicons) if lexicons else None)
    return transformer.fit([e.text for e in examples], [e.label for e in examples]).measure
