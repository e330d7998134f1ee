"""How well scores rank machine texts above people's."""

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve

from whowrote.curation.weights import cells


def ranking(scores, data):
    """Return AUROC and recall at 1% false positives, with each source and label counting alike."""
    labels = data.column("label")
    kept = np.isin(labels, ["human", "machine"]) & (data.batch.screening.judged_words > 0)
    cell = cells(data.column("source")[kept], labels[kept])
    truth, weights = labels[kept] == "machine", 1 / np.bincount(cell)[cell]
    scores = np.asarray(scores)[kept]
    false_rate, recall, _ = roc_curve(truth, scores, sample_weight=weights)
    area = roc_auc_score(truth, scores, sample_weight=weights)
    return f"AUROC {area:.3f}, recall at 1% {recall[false_rate <= 0.01].max():.3f}"
