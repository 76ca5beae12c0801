"""Scores of predictions against labels and reference summaries."""

ROUGE_COLUMNS = {
    "ROUGE-1": "rouge1",
    "ROUGE-2": "rouge2",
    "ROUGE-L": "rougeL",
    "ROUGE-W-1.2": "rougeW",
    "ROUGE-SU4": "rougeSU4",
}
_MEASURES = {"recall": "recall", "precision": "precision", "f": "F"}

# Each task's columns in results.csv, with the name that readers see.
METRIC_NAMES = {
    "clustering": {"purity": "Purity", "nmi": "NMI", "ami": "AMI", "ari": "ARI", "accuracy": "Accuracy"},
    "summarization": {
        f"{column}_{measure}": f"{name.removesuffix('-1.2')} {shown}"
        for name, column in ROUGE_COLUMNS.items()
        for measure, shown in _MEASURES.items()
    },
}


def metric_column(metric: str, ranked_by: str) -> str:
    """A ROUGE score with no measure, such as "rouge1", takes that of the column ``ranked_by``."""
    return f"{metric}_{ranked_by.rpartition('_')[2]}" if metric in ROUGE_COLUMNS.values() else metric
