"""Turns files into text: documents for `check`, tables and labelled data for the rest."""
