"""Scores of predictions against labels and reference summaries."""
