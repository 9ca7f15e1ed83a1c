"""A small network, learned from other languages' gold tags, that corrects a projected CRF.

It reads what projection found out about each word, ending, beginning and shape, and gives the change
to that feature's weights. So the saved tagger is still a plain CRF, with nothing lost in distilling.
"""
