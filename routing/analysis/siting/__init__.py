"""Choosing sites among candidates."""
