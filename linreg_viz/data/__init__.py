"""Formulas and tables to a Dataset."""
