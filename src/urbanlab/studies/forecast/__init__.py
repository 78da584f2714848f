"""Where will each place be some periods on, and how well could that be said before?"""
