"""What tags mean to a traveller: access, speed and delay."""
