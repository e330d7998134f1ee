"""Figures and plots of how well a model does on labelled data."""
