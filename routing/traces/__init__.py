"""GPS traces: the streets that they follow, and the speeds that they show."""
