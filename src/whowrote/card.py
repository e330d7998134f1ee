"""The model card."""

from whowrote.model import Model


def model_card(model: Model) -> str:
    """Describe a model in Markdown, from nothing but its own record."""
    calibration = model.calibration
    promise = calibration.caveat or (
        f"Thresholds were set on {calibration.human_texts:,} human texts that the scoring members "
        f"had not seen. They support false-alarm rates down to {calibration.lowest_rate:.2%}."
    )
    parts = [*model.members, model.combiner]
    lines = [
        f"# whowrote model `{model.name}`",
        "",
        f"Recipe `{model.recipe}`, content hash `{model.hash}`. It estimates which parts of an "
        "English text a language model wrote. A verdict is evidence for a conversation, not proof.",
        "",
        "## False alarms",
        "",
        promise,
        "",
        "## Parts",
        "",
        *(
            " ".join([f"- `{part.name}`.", *part.notes()])
            + "".join(f" `{key}={value}`" for key, value in part.settings().items())
            for part in parts
        ),
        "",
        "## Training data and terms",
        "",
        "whowrote's MIT licence covers its code, not this model. The weights are statistics "
        "learned from the sources below. Where a source is non-commercial or states no licence, "
        "check that your use is allowed.",
        "",
        "| Source | Texts | Credit | Licence |",
        "|---|---|---|---|",
    ]
    for name, source in model.sources.items():
        cells = name or "unnamed", source["texts"], source.get("credit"), source.get("licence")
        row = (" ".join(str(cell or "not given").split()).replace("|", "\\|") for cell in cells)
        lines.append(f"| {' | '.join(row)} |")
    return "\n".join(lines) + "\n"
