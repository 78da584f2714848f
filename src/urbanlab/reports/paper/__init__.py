"""Tables for a paper, in Word and LaTeX."""
