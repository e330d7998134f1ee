"""Small data, word lists and encoders for the tests of the two papers' systems."""

import json
import re
from collections import Counter

from samples import MACHINE_PARAGRAPHS, human_paragraphs, human_text, machine_text

LEXICONS = {
    "cefrj-vocabulary-profile-1.5.csv": "headword,pos,CEFR\ncat,noun,A1\nrun,verb,A1\n"
    "colour/color,noun,A2\nvalue,noun,B1\nobject,noun,B1\nessential,adjective,B2\n",
    "octanove-vocabulary-profile-c1c2-1.0.csv": "headword,pos,CEFR\nfoster,verb,C1\n"
    "holistic,adjective,C2\n",
    "negative-words.txt": "; a comment about a cat\n\nerror\nfail\n",
    "contemporary-fiction.txt": "cats\nlife\n",
    "wikipedia-2016.txt": "class function name",
}


def write_lexicons(folder):
    folder.mkdir(exist_ok=True)
    for name, content in LEXICONS.items():
        (folder / name).write_text(content)
    return folder


def write_encoder(folder, labels=("Fake", "Real"), *, head=True):
    """Save a tiny, randomly initialised BERT that reads 62 tokens at a time."""
    import torch
    import transformers

    text = " ".join([*MACHINE_PARAGRAPHS, *human_paragraphs()[:80]]).lower()
    words = [word for word, _ in Counter(re.findall(r"\w+|\S", text)).most_common(400)]
    vocabulary = {
        word: n for n, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    }
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=64,
        id2label=dict(enumerate(labels)),
    )
    torch.manual_seed(0)
    kind = transformers.BertForSequenceClassification if head else transformers.BertModel
    kind(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return folder


def articles(count=30, start=0):
    """Return mixed articles in ALTA's format: a run of each kind of sentence, in either order."""
    made = []
    for number in range(start, start + count):
        runs = [
            [[sentence, label] for sentence in re.split(r"(?<=\.)\s+(?=[A-Z])", text)]
            for label, text in (
                ("human", human_text(30, 2 * number)),
                ("machine", machine_text(40, number)),
            )
        ]
        pairs = runs[number % 2] + runs[1 - number % 2]
        made.append({"id": number, "sent_and_label": pairs, "domain": "news"})
    return made


def write_json(path, content):
    path.write_text(json.dumps(content))
    return path


def tables_of(output):
    """Return the paper's tables in `evaluate --json`, as rows of named cells by first word."""
    return {
        re.match(r"\w+ ?(?:that|among)?", table["title"])[0].strip(): [
            dict(zip(table["header"], row, strict=True)) for row in table["rows"]
        ]
        for table in json.loads(output)["tables"]
    }


def call(*arguments):
    """Run a command that must succeed, where the `run` fixture is out of scope."""
    from whowrote.cli import main

    try:
        main([str(argument) for argument in arguments])
    except SystemExit as stopped:
        assert not stopped.code
