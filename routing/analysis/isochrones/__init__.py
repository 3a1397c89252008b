"""What can be reached within a limit, as streets or as areas."""
