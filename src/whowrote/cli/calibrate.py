"""`whowrote calibrate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from whowrote.cli import options


def command(
    human_texts: Annotated[
        list[Path], typer.Argument(help="Documents, folders or tables that people surely wrote.")
    ],
    output: Annotated[Path, typer.Option("-o", "--output", help="The model folder to write.")],
    model: options.ModelOption = "default",
    false_positive_rate: options.RateOption = options.DEFAULT_RATE,
    text_column: options.TextColumnOption = None,
    encoding: options.EncodingOption = None,
) -> None:
    """Fit a model's false-alarm rate to your own writers."""
    import numpy as np

    from whowrote import store
    from whowrote.calibration import supported_rate, texts_needed
    from whowrote.detector import Detector
    from whowrote.reading.labelled import read_labelled
    from whowrote.result import FLAGGED

    store.check_destination(output)
    detector = Detector.load(model, false_positive_rate)
    data = read_labelled(
        human_texts,
        text_column=text_column,
        default_label="human",
        encoding=encoding,
        on_skip=options.complain,
    )
    # A second copy of a text is no further evidence.
    texts = dict.fromkeys(example.text for example in data.examples if example.label == "human")
    judged = [result for result in detector.check_many(texts) if result.words]
    calibration = detector.model.calibration.refitted(
        np.array([result.score for result in judged]),
        np.array([result.words for result in judged]),
        false_positive_rate,
    )
    store.save(replace(detector.model, calibration=calibration), output)

    lowest, flagged = supported_rate(len(judged)), sum(r.verdict in FLAGGED for r in judged)
    typer.echo(
        f"{len(judged):,} of {len(data):,} texts are distinct, human and long enough to judge; "
        f"{detector.info.name} flagged {flagged:,} of them.\n"
        f"That many texts support a false-positive rate as low as {lowest:.2%}."
    )
    if lowest <= false_positive_rate:
        typer.echo(f"The thresholds now hold {false_positive_rate:.2%} for writers like these.")
    else:
        typer.echo(
            f"A rate of {false_positive_rate:.2%} takes {texts_needed(false_positive_rate):,} "
            "texts, so the thresholds were tightened where these texts called for it, and "
            "loosened nowhere."
        )
    typer.echo(f"Saved in {output}.")
